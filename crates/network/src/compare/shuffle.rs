//! Dealing games, or all of a player's games, to the two groups again at random.

use std::collections::BTreeMap;

use moveweave_numerics::random::Generator;
use rand::prelude::*;

/// Units that move together: those of one game, or of one player.
#[derive(Debug, Clone, Default)]
pub struct Cluster {
    /// Its units in each group.
    pub units: [Vec<usize>; 2],
}

impl Cluster {
    /// Takes each unit's key. The first `size` units are in the first group.
    pub fn all<K: Ord>(keys: impl Iterator<Item = Option<K>>, size: usize) -> Vec<Self> {
        let mut clusters = BTreeMap::<Option<K>, Self>::new();
        keys.enumerate().for_each(|(unit, key)| {
            clusters.entry(key).or_default().units[usize::from(unit >= size)].push(unit)
        });
        clusters.into_values().collect()
    }
}

pub struct Shuffle<'a>(pub &'a [Cluster]);

impl Shuffle<'_> {
    /// A cluster that is in both groups has its two parts swapped or not. The others are dealt in
    /// random order until the first group has half the units, since divergence depends on size.
    pub fn first_group(&self, rng: &mut Generator) -> Vec<usize> {
        let (in_both, mut in_one): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|cluster| cluster.units.iter().all(|units| !units.is_empty()));
        let mut first: Vec<usize> = in_both
            .iter()
            .flat_map(|cluster| &cluster.units[usize::from(rng.random::<bool>())])
            .copied()
            .collect();
        let half = self.0.iter().map(|cluster| cluster.units[0].len()).sum::<usize>();
        in_one.shuffle(rng);
        first.extend(
            in_one
                .iter()
                .flat_map(|cluster| cluster.units.iter().flatten())
                .take(half.saturating_sub(first.len())),
        );
        first
    }
}
