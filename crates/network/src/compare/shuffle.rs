//! Permutation tests, which reassign games, or all of a player's games, to the groups at random.

use moveweave_numerics::random::{RandomGenerator, generator};
use moveweave_progress::{Cancelled, Progress};
use rand::prelude::*;
use rayon::prelude::*;

use super::PermutationTest;
use super::clusters::RowCluster;
use super::table::GameLinkTable;

/// The largest difference between two divergences that counts as rounding error.
const TIE: f64 = 1e-12;

/// Tests the `observed` divergence of the real groups by shuffles that keep each cluster together.
pub fn permutation_test(
    table: &GameLinkTable,
    observed: f64,
    clusters: &[RowCluster],
    permutations: u32,
    seed: u64,
    progress: &Progress,
) -> Result<PermutationTest, Cancelled> {
    let draws = (0..permutations).into_par_iter().map(|draw| {
        progress.step("shuffling", draw.into(), None)?;
        let group_a = shuffled_group_a(clusters, &mut generator(seed, draw.into()));
        Ok(table.divergence(&table.split(&group_a)))
    });
    let mut null: Vec<f64> = draws.collect::<Result<_, Cancelled>>()?;

    // Groups with no node in common have no divergence, and count as at least as far apart.
    let as_far = null.iter().filter(|&&null| null.is_nan() || null >= observed - TIE);
    let p_value = (as_far.count() + 1) as f64 / f64::from(permutations + 1);

    null.retain(|divergence| !divergence.is_nan());
    Ok(PermutationTest { null, p_value })
}

/// Returns the rows of a shuffled group A. The size is kept, because divergence depends on size.
pub fn shuffled_group_a(clusters: &[RowCluster], rng: &mut RandomGenerator) -> Vec<usize> {
    let size: usize = clusters.iter().map(|[in_a, _]| in_a.len()).sum();
    let mut group = Vec::with_capacity(size);

    // A cluster that is in both groups has its two parts swapped or not.
    let mut in_one_group = Vec::new();
    for [in_a, in_b] in clusters {
        if !in_a.is_empty() && !in_b.is_empty() {
            let is_swapped: bool = rng.random();
            group.extend(if is_swapped { in_b } else { in_a });
        } else {
            in_one_group.push(if in_a.is_empty() { in_b } else { in_a });
        }
    }

    // The other clusters are assigned in random order. A cluster that does not fit is skipped,
    // because splitting it would make the groups more alike than chance does.
    in_one_group.shuffle(rng);
    let mut too_large = Vec::new();
    for rows in in_one_group {
        if group.len() + rows.len() <= size {
            group.extend(rows);
        } else {
            too_large.push(rows);
        }
    }

    // If whole clusters have not filled the group, the smallest remaining cluster is split.
    if let Some(smallest) = too_large.into_iter().min_by_key(|rows| rows.len()) {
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
        let players = (0..200).map(|row| if row < 60 { 0 } else { row });
        let clusters = crate::compare::clusters::by_key(players, 100);

        let mut games_of_the_player = BTreeSet::new();
        for draw in 0..100 {
            let group = shuffled_group_a(&clusters, &mut generator(0, draw));
            assert_eq!(group.len(), 100);
            games_of_the_player.insert(group.iter().filter(|&&row| row < 60).count());
        }
        assert_eq!(games_of_the_player, [0, 60].into());
    }
}
