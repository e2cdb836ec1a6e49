//! The units of a pool that are not independent of each other: those of one game, or of one player.

use std::collections::BTreeMap;

use foldhash::HashMap;
use moveweave_rules::{GameStore, NameId};

use super::{Group, Side};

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

    pub fn units(&self, side: Side) -> &[usize] {
        match side {
            Side::A => &self.in_a,
            Side::B => &self.in_b,
        }
    }

    pub fn is_in(&self, side: Side) -> bool {
        !self.units(side).is_empty()
    }
}

pub fn count_in(side: Side, clusters: &[Cluster]) -> usize {
    clusters.iter().filter(|cluster| cluster.is_in(side)).count()
}

pub fn of_games([a, b]: &[Group; 2]) -> Vec<Cluster> {
    Cluster::by_key(a.games.iter().chain(&b.games), a.games.len())
}

/// Each game of the samples goes to the one of its players who has more games in the whole groups.
/// The games without a named player make one cluster.
pub fn of_players(store: &GameStore, groups: &[Group; 2], [a, b]: &[Group; 2]) -> Vec<Cluster> {
    let players = count_players(store, groups);
    let games = a.games.iter().chain(&b.games);
    Cluster::by_key(games.map(|&game| busier_player(store, &players, game)), a.games.len())
}

struct Player {
    /// By first appearance in the store. It breaks ties and orders the clusters, which a `NameId`
    /// must not do: a store may share its names with other games.
    number: usize,
    /// In the two groups.
    games: u32,
}

fn count_players(store: &GameStore, groups: &[Group; 2]) -> HashMap<NameId, Player> {
    let mut players = HashMap::default();
    for game in store.all() {
        for name in names_in(store, game) {
            let number = players.len();
            players.entry(name).or_insert(Player { number, games: 0 });
        }
    }

    for &game in groups.iter().flat_map(|group| &group.games) {
        for name in names_in(store, game) {
            players.entry(name).and_modify(|player| player.games += 1);
        }
    }
    players
}

/// That player's number.
fn busier_player(store: &GameStore, players: &HashMap<NameId, Player>, game: u32) -> Option<usize> {
    let both = names_in(store, game).map(|name| &players[&name]);
    let busier = both.max_by_key(|player| (player.games, player.number))?;
    Some(busier.number)
}

/// Black before White.
fn names_in(store: &GameStore, game: u32) -> impl Iterator<Item = NameId> {
    store.view(game).player_ids().into_iter().flatten()
}
