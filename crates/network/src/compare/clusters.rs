//! The units of a pool that are not independent of each other: those of one game, or of one player.

use std::collections::BTreeMap;

use moveweave_numerics::effective_number;
use moveweave_store::{GameOwners, Selection};

use super::{GameGroup, GroupSide};

/// Units that move together, by the group that they are in.
#[derive(Debug, Clone, Default)]
pub struct Cluster {
    pub in_a: Vec<usize>,
    pub in_b: Vec<usize>,
}

impl Cluster {
    /// Takes each unit's key, and gives the clusters by rising key. The first `size` units are A's.
    pub fn by_key<K: Ord>(keys: impl Iterator<Item = K>, size: usize) -> Vec<Self> {
        let mut clusters = BTreeMap::<K, Self>::new();
        for (unit, key) in keys.enumerate() {
            let cluster = clusters.entry(key).or_default();
            if unit < size {
                cluster.in_a.push(unit);
            } else {
                cluster.in_b.push(unit);
            }
        }
        clusters.into_values().collect()
    }

    fn units(&self, side: GroupSide) -> &[usize] {
        match side {
            GroupSide::A => &self.in_a,
            GroupSide::B => &self.in_b,
        }
    }

    pub fn is_in(&self, side: GroupSide) -> bool {
        !self.units(side).is_empty()
    }
}

pub fn count_in(side: GroupSide, clusters: &[Cluster]) -> usize {
    clusters.iter().filter(|cluster| cluster.is_in(side)).count()
}

/// How many clusters of one size would weigh as a group's do.
pub fn effective_count(side: GroupSide, clusters: &[Cluster]) -> f64 {
    effective_number(clusters.iter().map(|cluster| cluster.units(side).len() as f64))
}

pub fn of_games([a, b]: &[GameGroup; 2]) -> Vec<Cluster> {
    Cluster::by_key(a.games.iter().chain(&b.games), a.games.len())
}

/// Each game of the samples goes to the one of its players who has more games in the whole groups.
/// The games without a named player make one cluster.
pub fn of_players(
    selection: &Selection,
    groups: &[GameGroup; 2],
    [a, b]: &[GameGroup; 2],
) -> Vec<Cluster> {
    let in_groups = groups.iter().flat_map(|group| &group.games);
    let owners = GameOwners::new(selection.iter(), in_groups.map(|&game| selection.game(game)));
    let games = a.games.iter().chain(&b.games);
    Cluster::by_key(games.map(|&game| owners.of(selection.game(game))), a.games.len())
}
