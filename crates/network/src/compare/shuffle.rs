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
    /// One that does not fit is passed over: to cut it would make the groups more alike than chance.
    /// Only where no whole one is left to fill the group is the smallest cut.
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
        let mut too_large = Vec::new();
        for units in in_one.iter().flat_map(|cluster| &cluster.units).filter(|all| !all.is_empty())
        {
            if first.len() + units.len() <= half {
                first.extend(units);
            } else {
                too_large.push(units);
            }
        }
        let smallest = too_large.into_iter().min_by_key(|units| units.len());
        first.extend(smallest.into_iter().flatten().take(half.saturating_sub(first.len())));
        first
    }
}

#[cfg(test)]
mod tests {
    use moveweave_numerics::random::generator;

    use super::*;

    #[test]
    fn a_player_with_most_of_a_group_stays_whole() {
        let players = (0..200).map(|unit| Some(if unit < 60 { 0 } else { unit }));
        let clusters = Cluster::all(players, 100);
        let of_the_player = |draw| {
            let first = Shuffle(&clusters).first_group(&mut generator(0, draw));
            assert_eq!(first.len(), 100);
            first.iter().filter(|&&unit| unit < 60).count()
        };
        let seen: std::collections::BTreeSet<_> = (0..100).map(of_the_player).collect();
        assert_eq!(seen, [0, 60].into());
    }
}
