//! Which games are alike for having the same player.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_numerics::ClusterId;
use moveweave_numerics::random::mix;
use serde::{Deserialize, Serialize};

use crate::scores::Pairing;
use crate::scores::pairing::PlayerKey;

/// Halves of fewer effective players give no sound error.
pub const FEWEST_EFFECTIVE_PLAYERS: f64 = 10.0;
/// So many of the busiest players are ranked. The others have too few games to unbalance a half.
const MOST_RANKED: usize = 4096;

/// How many games there are, and how many of them each player has.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct GamesByPlayer {
    games: u64,
    by_player: HashMap<PlayerKey, u64>,
}

/// The busiest players of a selection.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Players {
    /// The busiest has rank 0.
    ranks: HashMap<PlayerKey, u32>,
    /// So many of the busiest are each in most of the games. Figures are then about those players,
    /// and so each of their games counts as independent.
    subjects: u32,
    /// How many equally busy players would weigh as the real ones do.
    pub effective: f64,
}

/// The player, or else the single game, that decides which halves a game is in. Two owners whose
/// numbers differ only in the last bit are never in the same half.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Owner(u32);

impl GamesByPlayer {
    #[inline]
    pub fn add(&mut self, pairing: &Pairing) {
        let [black, white] = pairing.players;
        self.games += 1;
        for player in black.into_iter().chain(white.filter(|_| white != black)) {
            *self.by_player.entry(player).or_default() += 1;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.games += other.games;
        for (&player, games) in &other.by_player {
            *self.by_player.entry(player).or_default() += games;
        }
    }
}

impl Players {
    pub fn new(counts: &GamesByPlayer) -> Self {
        let mut busiest = Vec::from_iter(counts.by_player.iter().map(|(&key, &all)| (key, all)));
        busiest.sort_unstable_by_key(|&(key, games)| (Reverse(games), key));
        let subjects = busiest.partition_point(|&(_, games)| 2 * games > counts.games);

        // Each side that is a subject's, or has no name, weighs as a player with one game.
        let sides = 2.0 * counts.games as f64;
        let others = busiest[subjects..].iter().map(|&(_, games)| games as f64);
        let squares = sides + others.map(|games| games * (games - 1.0)).sum::<f64>();
        let has_only_subjects = subjects > 0 && busiest[0].1 == counts.games;
        Self {
            ranks: busiest.iter().take(MOST_RANKED).map(|&(key, _)| key).zip(0..).collect(),
            subjects: subjects as u32,
            effective: if has_only_subjects {
                counts.games as f64
            } else {
                sides * sides / squares
            },
        }
    }

    /// Returns the cluster of each side, and the owner: the busier of the two players.
    #[inline]
    pub fn place(&self, pairing: &Pairing) -> ([ClusterId; 2], Owner) {
        let ranked = pairing.players.map(|player| {
            player.map(|key| (self.ranks.get(&key).copied().unwrap_or(u32::MAX), key))
        });
        let unless_subject =
            |player: Option<(u32, PlayerKey)>| player.filter(|&(rank, _)| rank >= self.subjects);
        let clusters = ranked.map(|player| match unless_subject(player) {
            Some((rank, key)) => Self::cluster(rank, key),
            None => cluster_of_game(pairing.lot),
        });
        let owner = match unless_subject(ranked.into_iter().flatten().min()) {
            Some((u32::MAX, key)) => Owner::unranked(key),
            Some((rank, _)) => Owner(rank),
            None => Owner::unranked(pairing.lot),
        };
        (clusters, owner)
    }

    /// The 1,024 busiest players have a cluster each, so no two of them can be joined by chance.
    #[inline]
    fn cluster(rank: u32, key: PlayerKey) -> ClusterId {
        ClusterId::numbered(rank).unwrap_or_else(|| ClusterId::of_hash(mix(key.into())))
    }
}

/// Returns the cluster of a side that has nothing in common with other games.
#[inline]
pub(crate) fn cluster_of_game(lot: u32) -> ClusterId {
    ClusterId::of_hash(mix(lot.into()))
}

impl Owner {
    #[inline]
    pub fn unranked(hash: u32) -> Self {
        Self(hash | 1 << 31)
    }

    /// Returns a bit for each of 64 random halves: whether the owner's games are in it.
    #[inline]
    pub fn halves(self, seed: u64) -> u64 {
        let of_pair = mix(mix(seed) ^ u64::from(self.0 >> 1));
        if self.0 & 1 == 0 { of_pair } else { !of_pair }
    }
}
