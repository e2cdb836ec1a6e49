//! Dealing games, or all of a player's games, to the two groups again at random.

use moveweave_numerics::random::{Generator, generator};
use moveweave_progress::{Cancelled, Progress};
use rand::prelude::*;
use rayon::prelude::*;

use super::clusters::Cluster;
use super::pool::Pool;
use super::{ComparisonPlan, GroupSide, PermutationTest};

/// Divergences that differ by less than this differ by rounding.
const TIE: f64 = 1e-12;

/// What the permutation tests share.
pub struct Shuffles<'a> {
    pub pool: &'a Pool,
    /// The divergence of the real groups.
    pub observed: f64,
    pub plan: &'a ComparisonPlan,
    pub progress: &'a Progress,
}

impl Shuffles<'_> {
    /// `salt` is mixed into the plan's seed.
    pub fn test(&self, clusters: &[Cluster], salt: u64) -> Result<PermutationTest, Cancelled> {
        let draws = (0..self.plan.permutations).into_par_iter().map(|draw| {
            self.progress.step("shuffling", draw.into(), None)?;
            let mut rng = generator(self.plan.seed ^ salt, draw.into());
            let group_a = deal_group_a(clusters, &mut rng);
            Ok(self.pool.divergence(&self.pool.split(&group_a)))
        });
        let mut null: Vec<f64> = draws.collect::<Result<_, Cancelled>>()?;

        // Groups with no node in common have no divergence, and count as at least as far apart.
        let as_far = null.iter().filter(|&&null| null.is_nan() || null >= self.observed - TIE);
        let p_value = (as_far.count() + 1) as f64 / f64::from(self.plan.permutations + 1);

        null.retain(|divergence| !divergence.is_nan());
        Ok(PermutationTest { null, p_value })
    }
}

/// The units of a shuffled group A, which keeps its size, since divergence depends on size.
pub fn deal_group_a(clusters: &[Cluster], rng: &mut Generator) -> Vec<usize> {
    let size: usize = clusters.iter().map(|cluster| cluster.in_a.len()).sum();
    let mut group = Vec::with_capacity(size);

    // A cluster that is in both groups has its two parts swapped or not.
    let mut in_one_group = Vec::new();
    for cluster in clusters {
        if cluster.is_in(GroupSide::A) && cluster.is_in(GroupSide::B) {
            let is_swapped: bool = rng.random();
            group.extend(if is_swapped { &cluster.in_b } else { &cluster.in_a });
        } else {
            in_one_group.push(if cluster.is_in(GroupSide::A) {
                &cluster.in_a
            } else {
                &cluster.in_b
            });
        }
    }

    // The others are dealt in random order. One that does not fit is passed over: to cut it would
    // make the groups more alike than chance.
    in_one_group.shuffle(rng);
    let mut too_large = Vec::new();
    for units in in_one_group {
        if group.len() + units.len() <= size {
            group.extend(units);
        } else {
            too_large.push(units);
        }
    }

    // Only where no whole one is left to fill the group is the smallest cut.
    if let Some(smallest) = too_large.into_iter().min_by_key(|units| units.len()) {
        let missing = size.saturating_sub(group.len());
        group.extend(smallest.iter().take(missing));
    }
    group
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_player_with_most_of_a_group_stays_whole() {
        let players = (0..200).map(|unit| if unit < 60 { 0 } else { unit });
        let clusters = Cluster::by_key(players, 100);

        let mut games_of_the_player = BTreeSet::new();
        for draw in 0..100 {
            let group = deal_group_a(&clusters, &mut generator(0, draw));
            assert_eq!(group.len(), 100);
            games_of_the_player.insert(group.iter().filter(|&&unit| unit < 60).count());
        }
        assert_eq!(games_of_the_player, [0, 60].into());
    }
}
