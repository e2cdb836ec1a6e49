//! Clusters the rows of a link table that are not independent: those of one game or one player.

use std::collections::BTreeMap;

use moveweave_numerics::effective_number;
use moveweave_store::{BusierPlayerOfGame, Selection};

use super::{ComparedGameGroup, GroupAOrB};

/// Rows of a link table that are shuffled together, first those in group A and then those in B.
pub type RowCluster = [Vec<usize>; 2];

/// Clusters the rows by their keys, in the order of the keys. The first `size` rows are in group A.
pub fn by_key<K: Ord>(keys: impl Iterator<Item = K>, size: usize) -> Vec<RowCluster> {
    let mut clusters = BTreeMap::<K, RowCluster>::new();
    for (row, key) in keys.enumerate() {
        clusters.entry(key).or_default()[usize::from(row >= size)].push(row);
    }
    clusters.into_values().collect()
}

pub fn count_in(side: GroupAOrB, clusters: &[RowCluster]) -> usize {
    clusters.iter().filter(|cluster| !side.of(cluster).is_empty()).count()
}

/// Returns the number of equal clusters that would carry as much information as a group's do.
pub fn effective_count(side: GroupAOrB, clusters: &[RowCluster]) -> f64 {
    effective_number(clusters.iter().map(|cluster| side.of(cluster).len() as f64))
}

pub fn of_games([a, b]: &[ComparedGameGroup; 2]) -> Vec<RowCluster> {
    by_key(a.games.iter().chain(&b.games), a.games.len())
}

/// Clusters the sampled games by player. A game goes to whichever of its players has more games in
/// the whole groups. The games without a named player make one cluster.
pub fn of_players(
    selection: &Selection,
    groups: &[ComparedGameGroup; 2],
    [a, b]: &[ComparedGameGroup; 2],
) -> Vec<RowCluster> {
    let in_groups = groups.iter().flat_map(|group| &group.games);
    let owners =
        BusierPlayerOfGame::new(selection.iter(), in_groups.map(|&game| selection.game(game)));
    let games = a.games.iter().chain(&b.games);
    by_key(games.map(|&game| owners.of(selection.game(game))), a.games.len())
}
