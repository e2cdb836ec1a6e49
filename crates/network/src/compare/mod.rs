//! Do two groups of games play differently? Start at [`compare`].

mod baseline;
mod clusters;
mod comparison;
mod pool;
mod shuffle;

pub use comparison::{Baseline, Comparison, GroupSide, NodeDifference, PermutationTest};
use moveweave_numerics::SolveError;
use moveweave_numerics::random::generator;
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::{GameId, Selection};
use rand::seq::SliceRandom;

use self::comparison::mean;
use self::pool::{Pool, RByNode};
use self::shuffle::Shuffles;
use crate::{
    LinkGraph, Network, NetworkDefinition, Node, RandomSurfer, count_selection, places,
    rank_correlation,
};

/// With fewer players in a group there are too few ways to shuffle them.
pub const FEWEST_PLAYERS: usize = 10;
/// The length of the heads of the two rankings whose overlap is counted.
const HEAD: usize = 30;
/// Mixed into the seed, so that the two tests draw apart.
const GAMES_SALT: u64 = 1 << 32;
const PLAYERS_SALT: u64 = 2 << 32;

/// Some games of a store, and which of their moves count.
#[derive(Debug, Clone)]
pub struct GameGroup {
    pub definition: NetworkDefinition,
    /// Rising.
    pub games: Vec<GameId>,
}

#[derive(Debug, Clone, Copy)]
pub struct ComparisonPlan {
    /// How many of the highest nodes are compared.
    pub nodes: usize,
    pub permutations: u32,
    pub seed: u64,
}

/// `None` if no compared node has links in both groups.
pub fn compare(
    selection: &Selection,
    groups: &[GameGroup; 2],
    plan: &ComparisonPlan,
    progress: &Progress,
) -> Result<Option<Comparison>, SolveError> {
    let samples = equal_samples(groups, plan.seed);
    let size = GroupSide::A.of(&samples).games.len();
    let networks = count_networks(selection, &samples, progress)?;
    let top = compared_nodes(&networks, plan.nodes, progress)?;

    // The pool has A's games first, and then B's.
    let pool = Pool::new(selection, &samples, &top, progress)?;
    let observed = pool.split(&Vec::from_iter(0..size));
    let divergence = pool.divergence(&observed);
    if divergence.is_nan() {
        return Ok(None);
    }

    let games = clusters::of_games(&samples);
    let players = clusters::of_players(selection, groups, &samples);
    let player_counts = GroupSide::BOTH.map(|side| clusters::count_in(side, &players));
    let has_players = player_counts.iter().all(|&count| count >= FEWEST_PLAYERS);

    let shuffles = Shuffles { pool: &pool, observed: divergence, plan, progress };
    let by_games = shuffles.test(&games, GAMES_SALT)?;
    let by_players = if has_players { Some(shuffles.test(&players, PLAYERS_SALT)?) } else { None };

    let baseline = baseline::choose(groups, size);
    let draws = match baseline {
        Baseline::Within(side) => {
            baseline::within_group(selection, side.of(groups), size, &top, plan.seed, progress)?
        }
        Baseline::Shuffled => baseline::shuffled(&pool, &games, plan.seed),
    };
    let r = pool.r(&observed);

    let [network_a, network_b] = &networks;
    let pagerank_a = pagerank(network_a, progress)?;
    let pagerank_b = pagerank(network_b, progress)?;

    Ok(Some(Comparison {
        games_per_group: size,
        players: player_counts,
        effective_players: GroupSide::BOTH.map(|side| clusters::effective_count(side, &players)),
        nodes: node_differences(&top, &r, &draws[0]),
        r: mean_r(&r),
        r_null: draws.iter().map(mean_r).filter(|r| r.is_finite()).collect(),
        baseline,
        divergence,
        by_games,
        by_players,
        rank_correlation: rank_correlation(&top, &pagerank_a, &pagerank_b),
        top_overlap: head_overlap(&networks, &pagerank_a, &pagerank_b),
    }))
}

/// Samples the larger group down to the smaller, keeping the games that are in both.
fn equal_samples(groups: &[GameGroup; 2], seed: u64) -> [GameGroup; 2] {
    let [a, b] = groups;
    [sample(a, b, seed, u64::MAX), sample(b, a, seed, u64::MAX - 1)]
}

fn sample(group: &GameGroup, other: &GameGroup, seed: u64, stream: u64) -> GameGroup {
    let mut games = group.games.clone();
    games.shuffle(&mut generator(seed, stream));

    // The sort is stable, and brings the games that the other group has too to the front.
    games.sort_by_key(|game| other.games.binary_search(game).is_err());
    games.truncate(other.games.len());

    games.sort_unstable();
    GameGroup { definition: group.definition.clone(), games }
}

fn count_networks(
    selection: &Selection,
    [a, b]: &[GameGroup; 2],
    progress: &Progress,
) -> Result<[Network; 2], Cancelled> {
    Ok([
        count_selection(&a.definition, selection, &a.games, progress)?,
        count_selection(&b.definition, selection, &b.games, progress)?,
    ])
}

/// The highest nodes with an outgoing link, by the PageRank of both networks together.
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
        LinkGraph::new(network, &[]).pagerank(&RandomSurfer::default(), false, progress)?;
    Ok(ranking)
}

/// How many nodes lie in the heads of both rankings, and were played in both groups.
fn head_overlap(networks: &[Network; 2], pagerank_a: &[f64], pagerank_b: &[f64]) -> usize {
    let head_a = &places(pagerank_a)[..HEAD];
    let head_b = &places(pagerank_b)[..HEAD];

    let shared = head_a.iter().filter(|node| head_b.contains(node));
    shared.filter(|&&node| networks.iter().all(|network| network.counts[node as usize] > 0)).count()
}

fn node_differences(nodes: &[Node], r: &RByNode, r_null: &RByNode) -> Vec<NodeDifference> {
    let rows = nodes.iter().zip(r).zip(r_null);
    rows.map(|((&node, &r), &r_null)| NodeDifference { node, r, r_null }).collect()
}

fn mean_r(r: &RByNode) -> f64 {
    let known: Vec<f64> = r.iter().flatten().copied().collect();
    mean(&known)
}
