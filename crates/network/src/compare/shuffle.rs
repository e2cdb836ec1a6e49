//! Permutation tests, which reassign games, or all of a player's games, to the groups at random.

use std::ops::Range;

use moveweave_numerics::random::{RandomGenerator, generator};
use moveweave_progress::{Cancelled, Progress};
use rand::prelude::*;
use rayon::prelude::*;

use super::PermutationTest;
use super::clusters::RowCluster;
use super::divergence::{RowsByLink, SPLITS, bit_of};

/// The largest difference between two divergences that counts as rounding error.
const TIE: f64 = 1e-12;

/// Tests the `observed` divergence of the real groups by shuffles that keep each cluster together.
pub fn permutation_test(
    links: &RowsByLink,
    observed: f64,
    clusters: &[RowCluster],
    permutations: u32,
    seed: u64,
    progress: &Progress,
) -> Result<PermutationTest, Cancelled> {
    let shuffler = ClusterShuffler::new(clusters);
    let batches = (0..permutations).into_par_iter().step_by(SPLITS).map(|first| {
        progress.step("shuffling", first.into(), None)?;
        let draws = (first..permutations).take(SPLITS);
        let mut splits = vec![0; shuffler.rows.len()];
        for (split, draw) in draws.clone().enumerate() {
            let add = |row: u32| splits[row as usize] |= bit_of(split);
            shuffler.draw_group_a(&mut generator(seed, draw.into()), add);
        }
        Ok(links.divergences(&splits)[..draws.len()].to_vec())
    });
    let mut null = batches.collect::<Result<Vec<_>, Cancelled>>()?.concat();

    // Groups with no node in common have no divergence, and count as at least as far apart.
    let as_far = null.iter().filter(|&&null| null.is_nan() || null >= observed - TIE);
    let p_value = (as_far.count() + 1) as f64 / f64::from(permutations + 1);

    null.retain(|divergence| !divergence.is_nan());
    Ok(PermutationTest { null, p_value })
}

/// Clusters of rows, laid out for drawing many shuffled groups.
pub struct ClusterShuffler {
    /// The rows of all clusters. The ranges below refer to this list.
    rows: Vec<u32>,
    in_both_groups: Vec<[Range<u32>; 2]>,
    in_one_group: Vec<Range<u32>>,
    /// The number of rows in group A.
    size: usize,
}

impl ClusterShuffler {
    pub fn new(clusters: &[RowCluster]) -> Self {
        let (mut rows, mut in_both_groups, mut in_one_group) = (vec![], vec![], vec![]);
        for cluster in clusters {
            let [in_a, in_b] = cluster.each_ref().map(|own| {
                rows.extend(own.iter().map(|&row| row as u32));
                (rows.len() - own.len()) as u32..rows.len() as u32
            });
            if in_a.is_empty() || in_b.is_empty() {
                in_one_group.push(in_a.start..in_b.end);
            } else {
                in_both_groups.push([in_a, in_b]);
            }
        }
        let size = clusters.iter().map(|[in_a, _]| in_a.len()).sum();
        Self { rows, in_both_groups, in_one_group, size }
    }

    /// Returns the rows of a shuffled group A.
    pub fn group_a(&self, rng: &mut RandomGenerator) -> Vec<usize> {
        let mut group = Vec::with_capacity(self.size);
        self.draw_group_a(rng, |row| group.push(row as usize));
        group
    }

    /// Gives `add` each row of a shuffled group A. The size is kept, as divergence depends on size.
    fn draw_group_a(&self, rng: &mut RandomGenerator, mut add: impl FnMut(u32)) {
        let mut add_all = |range: Range<u32>| range.for_each(|at| add(self.rows[at as usize]));

        // A cluster that is in both groups has its two parts swapped or not.
        let mut taken = 0;
        for parts in &self.in_both_groups {
            let part = &parts[usize::from(rng.random::<bool>())];
            taken += part.len();
            add_all(part.clone());
        }

        // The other clusters are assigned in random order. A cluster that does not fit is skipped,
        // because splitting it would make the groups more alike than chance does.
        let mut clusters = self.in_one_group.clone();
        clusters.shuffle(rng);
        let mut smallest_skipped: Option<Range<u32>> = None;
        for cluster in clusters {
            if taken >= self.size {
                return;
            } else if taken + cluster.len() <= self.size {
                taken += cluster.len();
                add_all(cluster);
            } else if smallest_skipped.as_ref().is_none_or(|it| cluster.len() < it.len()) {
                smallest_skipped = Some(cluster);
            }
        }

        // If whole clusters have not filled the group, the smallest remaining cluster is split.
        if let Some(Range { start, .. }) = smallest_skipped {
            add_all(start..start + (self.size - taken) as u32);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_player_with_most_of_a_group_stays_whole() {
        let players = (0..200).map(|row| if row < 60 { 0 } else { row });
        let clusters = crate::compare::clusters::by_key(players, 100);

        let mut games_of_the_player = BTreeSet::new();
        for draw in 0..100 {
            let group = ClusterShuffler::new(&clusters).group_a(&mut generator(0, draw));
            assert_eq!(group.len(), 100);
            games_of_the_player.insert(group.iter().filter(|&&row| row < 60).count());
        }
        assert_eq!(games_of_the_player, [0, 60].into());
    }
}
