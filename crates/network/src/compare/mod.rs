//! Tests whether two groups of games play differently. Start at [`compare`].
//!
//! The statistic r of a node is the sum of the absolute differences between the two groups' counts
//! of its outgoing links, divided by the number of its outgoing links in group A.

mod baseline;
mod clusters;
mod comparison;
mod divergence;
mod shuffle;
mod table;

pub use comparison::{
    ComparedGameGroup, ComparisonSettings, GameGroupComparison, GroupAOrB, NullSamplingMethod,
    OutLinkDifference, PermutationTest,
};
use moveweave_numerics::random::generator;
use moveweave_numerics::{SolveError, mean_and_deviation};
use moveweave_progress::Progress;
use moveweave_store::Selection;
use rand::seq::SliceRandom;

use self::divergence::{RowsByLink, bit_of};
use self::shuffle::permutation_test;
use self::table::{GameLinkTable, NodeDistances};
use crate::{
    LinkMatrices, Network, Node, SurferSettings, count_selection, places, rank_correlation,
};

/// The fewest players that a group needs for a test that shuffles players.
pub const FEWEST_PLAYERS: usize = 10;
/// The number of top nodes of each group's ranking whose overlap is counted.
const TOP_NODES: usize = 30;
/// The salts that are mixed into the seed, so that the two tests draw different numbers.
const GAMES_SALT: u64 = 1 << 32;
const PLAYERS_SALT: u64 = 2 << 32;

/// Compares two groups of games. Returns `None` if no compared node has links in both groups.
pub fn compare(
    selection: &Selection,
    groups: &[ComparedGameGroup; 2],
    settings: &ComparisonSettings,
    progress: &Progress,
) -> Result<Option<GameGroupComparison>, SolveError> {
    let &ComparisonSettings { permutations, seed, .. } = settings;
    let [a, b] = groups;
    let samples = [sample(a, b, seed, u64::MAX), sample(b, a, seed, u64::MAX - 1)];
    let size = samples[0].games.len();
    let count =
        |it: &ComparedGameGroup| count_selection(&it.definition, selection, &it.games, progress);
    let networks = [count(&samples[0])?, count(&samples[1])?];
    let top = compared_nodes(&networks, settings.nodes, progress)?;

    // The table has the games of group A first, and then those of group B.
    let table = GameLinkTable::new(selection, &samples, &top, progress)?;
    let observed = table.split(&Vec::from_iter(0..size));
    let links = RowsByLink::new(&table);
    let as_observed = Vec::from_iter((0..2 * size).map(|row| u64::from(row < size) * bit_of(0)));
    let [divergence, ..] = links.divergences(&as_observed);
    if divergence.is_nan() {
        return Ok(None);
    }

    let games = clusters::of_games(&samples);
    let players = clusters::of_players(selection, groups, &samples);
    let player_counts = GroupAOrB::BOTH.map(|side| clusters::count_in(side, &players));
    let has_players = player_counts.iter().all(|&count| count >= FEWEST_PLAYERS);

    let test = |clusters, salt| {
        permutation_test(&links, divergence, clusters, permutations, seed ^ salt, progress)
    };
    let by_games = test(&games, GAMES_SALT)?;
    let by_players = if has_players { Some(test(&players, PLAYERS_SALT)?) } else { None };

    let baseline = baseline::choose(groups, size);
    let draws = match baseline {
        NullSamplingMethod::Within(side) => {
            baseline::within_group(selection, side.of(groups), size, &top, seed, progress)?
        }
        NullSamplingMethod::Shuffled => baseline::shuffled(&table, &games, seed),
    };
    let r = table.r(&observed);
    let nodes = top.iter().zip(&r).zip(&draws[0]);

    let pagerank_a = pagerank(&networks[0], progress)?;
    let pagerank_b = pagerank(&networks[1], progress)?;

    Ok(Some(GameGroupComparison {
        games_per_group: size,
        players: player_counts,
        effective_players: GroupAOrB::BOTH.map(|side| clusters::effective_count(side, &players)),
        nodes: nodes.map(|((&node, &r), &r_null)| OutLinkDifference { node, r, r_null }).collect(),
        r: mean_r(&r),
        r_null: draws.iter().map(mean_r).filter(|r| r.is_finite()).collect(),
        baseline,
        divergence,
        by_games,
        by_players,
        rank_correlation: rank_correlation(&top, &pagerank_a, &pagerank_b),
        top_overlap: top_overlap(&networks, &pagerank_a, &pagerank_b),
    }))
}

/// Samples `group` down to the size of `other`, and keeps the games that are in both.
fn sample(
    group: &ComparedGameGroup,
    other: &ComparedGameGroup,
    seed: u64,
    stream: u64,
) -> ComparedGameGroup {
    let mut games = group.games.clone();
    games.shuffle(&mut generator(seed, stream));

    // The sort is stable, and brings the games that the other group has too to the front.
    games.sort_by_key(|game| other.games.binary_search(game).is_err());
    games.truncate(other.games.len());

    games.sort_unstable();
    ComparedGameGroup { definition: group.definition.clone(), games }
}

/// Returns the top nodes with an outgoing link, by the PageRank of both networks together.
fn compared_nodes(
    [a, b]: &[Network; 2],
    most: usize,
    progress: &Progress,
) -> Result<Vec<Node>, SolveError> {
    // Only networks of one definition add up, and the groups may differ in phase or side.
    let mut pooled = Network { definition: a.definition.clone(), ..b.clone() };
    pooled.add(a.clone());

    let mut nodes = places(&pagerank(&pooled, progress)?);
    nodes.retain(|&node| pooled.links.from(node).len() > 0);
    nodes.truncate(most);
    Ok(nodes)
}

fn pagerank(network: &Network, progress: &Progress) -> Result<Vec<f64>, SolveError> {
    let (ranking, _) =
        LinkMatrices::new(network, &[]).pagerank(&SurferSettings::default(), false, progress)?;
    Ok(ranking)
}

/// Counts the nodes that are at the top of both rankings, and were played in both groups.
fn top_overlap(networks: &[Network; 2], pagerank_a: &[f64], pagerank_b: &[f64]) -> usize {
    let top = TOP_NODES.min(pagerank_a.len());
    let (top_a, top_b) = (&places(pagerank_a)[..top], &places(pagerank_b)[..top]);

    let shared = top_a.iter().filter(|node| top_b.contains(node));
    shared.filter(|&&node| networks.iter().all(|network| network.counts[node as usize] > 0)).count()
}

fn mean_r(r: &NodeDistances) -> f64 {
    let known: Vec<f64> = r.iter().flatten().copied().collect();
    mean_and_deviation(&known).0
}
