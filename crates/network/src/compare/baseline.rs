//! Draws pairs of groups that differ only by chance, to show how large r is without a real effect.

use moveweave_numerics::random::generator;
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use rand::seq::{SliceRandom, index};
use rayon::prelude::*;

use super::clusters::RowCluster;
use super::shuffle::ClusterShuffler;
use super::table::{GameLinkTable, NodeDistances, TwoGroupLinkCounts};
use super::{ComparedGameGroup, GroupAOrB, NullSamplingMethod};
use crate::Node;

const DRAWS: u64 = 30;
/// The most games to draw from, in sample sizes. This gives enough variety, and bounds the work.
const SAMPLES_POOLED: usize = 8;

/// Chooses to draw two samples of `size` games from one group, if either group is large enough.
pub fn choose(groups: &[ComparedGameGroup; 2], size: usize) -> NullSamplingMethod {
    let large_enough =
        GroupAOrB::BOTH.into_iter().find(|side| side.of(groups).games.len() >= 2 * size);
    large_enough.map_or(NullSamplingMethod::Shuffled, NullSamplingMethod::Within)
}

/// Returns r for each draw of two disjoint samples from one group, which is the published method.
pub fn within_group(
    selection: &Selection,
    group: &ComparedGameGroup,
    size: usize,
    top: &[Node],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<NodeDistances>, Cancelled> {
    let mut games = group.games.clone();
    games.shuffle(&mut generator(seed, u64::MAX - 2));
    games.truncate(SAMPLES_POOLED * size);

    let pooled = ComparedGameGroup { definition: group.definition.clone(), games };
    let table = GameLinkTable::new(selection, &[pooled], top, progress)?;

    let draws = (0..DRAWS).into_par_iter().map(|draw| {
        let mut rng = generator(seed, draw);
        let chosen = index::sample(&mut rng, table.rows.len(), 2 * size).into_vec();
        let (a, b) = chosen.split_at(size);
        table.r(&TwoGroupLinkCounts { a: table.count(a), b: table.count(b) })
    });
    Ok(draws.collect())
}

/// Returns r for each of several random splits of both groups' games.
pub fn shuffled(table: &GameLinkTable, games: &[RowCluster], seed: u64) -> Vec<NodeDistances> {
    let shuffler = ClusterShuffler::new(games);
    let draws = (0..DRAWS).into_par_iter();
    draws.map(|draw| table.r(&table.split(&shuffler.group_a(&mut generator(seed, draw))))).collect()
}
