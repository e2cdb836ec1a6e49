//! Do two groups of games play differently?

mod comparison;
mod distinctive;
mod pool;
mod shuffle;

pub use comparison::{Baseline, Comparison, NodeDifference, Side, Test};
pub use distinctive::{Difference, Feature};
use foldhash::HashMap;
use moveweave_numerics::random::generator;
use moveweave_numerics::{SolveError, mean_and_deviation};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameStore, NameId};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use self::pool::Pool;
use self::shuffle::{Cluster, Shuffle};
use crate::{Definition, Graph, Network, Node, Surfer, count_store, places, rank_correlation};

/// With fewer players in a group there are too few ways to shuffle them.
pub const FEWEST_PLAYERS: usize = 10;
const BASELINE_DRAWS: u64 = 30;

/// Some games of a store, and which of their moves count.
#[derive(Debug, Clone)]
pub struct Group {
    pub definition: Definition,
    pub games: Vec<u32>,
}

#[derive(Debug, Clone, Copy)]
pub struct Plan {
    /// How many of the highest nodes are compared.
    pub nodes: usize,
    pub permutations: u32,
    pub seed: u64,
}

/// `None` if no compared node has links in both groups.
pub fn compare(
    store: &GameStore,
    groups: &[Group; 2],
    plan: &Plan,
    progress: &Progress,
) -> Result<Option<Comparison>, SolveError> {
    let sampled = equal_samples(groups, plan.seed);
    let [a, b] = [0, 1]
        .map(|side| count_store(&sampled[side].definition, store, &sampled[side].games, progress));
    let networks = [a?, b?];
    let mut pooled = Network { definition: networks[0].definition.clone(), ..networks[1].clone() };
    pooled.add(networks[0].clone());
    let pagerank = |network: &Network| {
        Graph::new(network, &[])
            .pagerank(&Surfer::default(), false, progress)
            .map(|ranking| ranking.0)
    };
    let mut top = places(&pagerank(&pooled)?);
    top.retain(|&node| pooled.links.from(node).len() > 0);
    top.truncate(plan.nodes);

    // Units 0..n are the first group's games and n..2n the second's.
    let pool = Pool::new(store, &sampled, &top, progress)?;
    let size = sampled[0].games.len();
    let units: Vec<usize> = (0..2 * size).collect();
    let observed = pool.split(&units[..size]);
    let divergence = pool.divergence(&observed);
    if divergence.is_nan() {
        return Ok(None);
    }
    let unit_games = || sampled.iter().flat_map(|group| group.games.iter().copied());
    let (games, players) = (
        Cluster::all(unit_games().map(Some), size),
        Cluster::all(busier_players(store, groups, unit_games()), size),
    );
    let player_counts =
        [0, 1].map(|side| players.iter().filter(|player| !player.units[side].is_empty()).count());
    let has_players = player_counts.iter().all(|&players| players >= FEWEST_PLAYERS);
    let test = |clusters: &[Cluster], salt: u64| {
        let draw = |draw: u32| {
            progress.step("shuffling", draw.into(), None)?;
            Ok(pool.divergence(&pool.split(
                &Shuffle(clusters).first_group(&mut generator(plan.seed ^ salt, draw.into())),
            )))
        };
        let mut null: Vec<f64> =
            (0..plan.permutations).into_par_iter().map(draw).collect::<Result<_, Cancelled>>()?;
        let as_large =
            null.iter().filter(|&&null| null.is_nan() || null >= divergence - 1e-12).count();
        null.retain(|null| !null.is_nan());
        Ok::<_, Cancelled>(Test {
            p_value: (as_large + 1) as f64 / f64::from(plan.permutations + 1),
            null,
        })
    };
    let (by_games, by_players) =
        (test(&games, 1 << 32)?, has_players.then(|| test(&players, 2 << 32)).transpose()?);

    let baseline_group = (0..2).find(|&side| groups[side].games.len() >= 2 * size);
    let baseline = match baseline_group {
        Some(side) => samples_of_one_group(store, &groups[side], size, &top, plan.seed, progress)?,
        None => (0..BASELINE_DRAWS)
            .map(|draw| {
                pool.r(&pool.split(&Shuffle(&games).first_group(&mut generator(plan.seed, draw))))
            })
            .collect(),
    };
    let r = pool.r(&observed);
    let rankings = [pagerank(&networks[0])?, pagerank(&networks[1])?];
    let [first, second] = [0, 1].map(|side| places(&rankings[side]));
    let (features_tested, distinctive) =
        distinctive::find(&pool, &networks, if has_players { &players } else { &games });
    Ok(Some(Comparison {
        games_per_group: size,
        players: player_counts,
        nodes: top
            .iter()
            .zip(&r)
            .zip(&baseline[0])
            .map(|((&node, &r), &null)| NodeDifference { node, r, r_null: null })
            .collect(),
        r: mean_r(&r),
        r_null: baseline.iter().map(|r| mean_r(r)).filter(|r| r.is_finite()).collect(),
        baseline: baseline_group
            .map_or(Baseline::Shuffled, |side| Baseline::Within(Side::BOTH[side])),
        divergence,
        by_games,
        by_players,
        rank_correlation: rank_correlation(&top, &rankings[0], &rankings[1]),
        top_overlap: first[..30]
            .iter()
            .filter(|&&node| {
                second[..30].contains(&node)
                    && networks.iter().all(|network| network.counts[node as usize] > 0)
            })
            .count(),
        features_tested,
        distinctive,
    }))
}

fn mean_r(r: &[Option<f64>]) -> f64 {
    mean_and_deviation(&r.iter().flatten().copied().collect::<Vec<_>>()).0
}

/// Samples the larger group down to the smaller, keeping the games that are in both.
fn equal_samples(groups: &[Group; 2], seed: u64) -> [Group; 2] {
    let size = groups[0].games.len().min(groups[1].games.len());
    [0, 1].map(|side| {
        let mut games = groups[side].games.clone();
        games.shuffle(&mut generator(seed, u64::MAX - side as u64));
        games.sort_by_key(|game| groups[1 - side].games.binary_search(game).is_err());
        games.truncate(size);
        games.sort_unstable();
        Group { games, ..groups[side].clone() }
    })
}

/// For each of `games`, the one of its players who has more games in the two groups.
fn busier_players(
    store: &GameStore,
    groups: &[Group; 2],
    games: impl Iterator<Item = u32>,
) -> impl Iterator<Item = Option<NameId>> {
    let mut played = HashMap::<NameId, u32>::default();
    groups
        .iter()
        .flat_map(|group| &group.games)
        .flat_map(|&game| store.game(game).players)
        .flatten()
        .for_each(|player| *played.entry(player).or_default() += 1);
    games.map(move |game| {
        store
            .game(game)
            .players
            .into_iter()
            .flatten()
            .max_by_key(|player| (played[player], *player))
    })
}

/// The paper's baseline: each node's r between two samples of one group, several times over.
fn samples_of_one_group(
    store: &GameStore,
    group: &Group,
    size: usize,
    top: &[Node],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Vec<Option<f64>>>, Cancelled> {
    let mut games = group.games.clone();
    games.shuffle(&mut generator(seed, u64::MAX - 2));
    // Eight samples' worth is variety enough, and bounds the work.
    games.truncate(8 * size);
    let units = games.len();
    let pool = Pool::new(store, &[Group { games, ..group.clone() }], top, progress)?;
    let draw = |draw| {
        let chosen =
            rand::seq::index::sample(&mut generator(seed, draw), units, 2 * size).into_vec();
        pool.r(&[&chosen[..size], &chosen[size..]].map(|units| pool.count(units)))
    };
    Ok((0..BASELINE_DRAWS).into_par_iter().map(draw).collect())
}
