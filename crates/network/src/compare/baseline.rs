//! Each node's r between groups that differ by chance alone, drawn several times over.

use moveweave_numerics::random::generator;
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use rand::seq::{SliceRandom, index};
use rayon::prelude::*;

use super::clusters::Cluster;
use super::pool::{Counts, Pool, RByNode};
use super::shuffle::deal_group_a;
use super::{Baseline, GameGroup, GroupSide};
use crate::Node;

const DRAWS: u64 = 30;
/// This many samples' worth of games is variety enough, and bounds the work.
const SAMPLES_POOLED: usize = 8;

/// Two samples of `size` games from one group, if either has that many.
pub fn choose(groups: &[GameGroup; 2], size: usize) -> Baseline {
    let large_enough =
        GroupSide::BOTH.into_iter().find(|side| side.of(groups).games.len() >= 2 * size);
    large_enough.map_or(Baseline::Shuffled, Baseline::Within)
}

/// The paper's baseline.
pub fn within_group(
    selection: &Selection,
    group: &GameGroup,
    size: usize,
    top: &[Node],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<RByNode>, Cancelled> {
    let mut games = group.games.clone();
    games.shuffle(&mut generator(seed, u64::MAX - 2));
    games.truncate(SAMPLES_POOLED * size);

    let pooled = GameGroup { definition: group.definition.clone(), games };
    let pool = Pool::new(selection, &[pooled], top, progress)?;

    let draws = (0..DRAWS).into_par_iter().map(|draw| {
        let mut rng = generator(seed, draw);
        let chosen = index::sample(&mut rng, pool.units.len(), 2 * size).into_vec();
        let (a, b) = chosen.split_at(size);
        pool.r(&Counts { a: pool.count(a), b: pool.count(b) })
    });
    Ok(draws.collect())
}

pub fn shuffled(pool: &Pool, games: &[Cluster], seed: u64) -> Vec<RByNode> {
    let draws = (0..DRAWS).map(|draw| {
        let group_a = deal_group_a(games, &mut generator(seed, draw));
        pool.r(&pool.split(&group_a))
    });
    draws.collect()
}
