//! Clusters games by player, since the games of one player are not independent.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_numerics::ObservationClusterId;
use moveweave_numerics::random::mix;
use serde::{Deserialize, Serialize};

use super::pairing::{GamePairingAndWinner, PlayerKey};
use crate::SelectedSegment;

/// The number of the busiest players that are ranked. The rest are too rare to unbalance a half.
const MAX_RANKED_PLAYERS: usize = 4096;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct GameCountsByPlayer {
    games: u64,
    by_player: HashMap<PlayerKey, u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PlayersByGameCount {
    /// The rank of each of the busiest players, where 0 has the most games.
    ranks: HashMap<PlayerKey, u32>,
    /// The number of players who are each in more than half of the games. The statistics are then
    /// about those players, so each of their games counts as independent.
    subjects: u32,
    /// The effective number of players: how many equally busy ones would weigh as the real ones do.
    pub effective: f64,
}

/// The player, or else the single game, that decides which random halves a game is in. Two keys
/// that differ only in the last bit are never in the same half.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RandomHalfSplitKey(u32);

impl GameCountsByPlayer {
    #[inline]
    pub fn add(&mut self, pairing: &GamePairingAndWinner) {
        let [black, white] = pairing.players;
        self.games += 1;
        for player in black.into_iter().chain(white.filter(|_| white != black)) {
            *self.by_player.entry(player).or_default() += 1;
        }
    }

    /// Adds the selected games of a segment, and looks up each of its names only once.
    pub fn add_segment(&mut self, selected: SelectedSegment<'_>) {
        let table = &selected.store.players;
        let mut games_by_name = selected.games_by_name();
        let key = |name| table.key(table.id(selected.number, name));
        let names = games_by_name.iter().enumerate();
        let keys = Vec::from_iter(names.map(|(name, &games)| (games > 0).then(|| key(name))));

        let outlines = selected.segment().outlines.all();
        selected.rows.iter().for_each(|row| {
            let [black, white] = outlines[row].names.map(usize::from);
            self.games += 1;
            if keys.get(white).is_some() && keys.get(white) == keys.get(black) {
                games_by_name[white] -= 1;
            }
        });
        for (key, games) in keys.into_iter().zip(games_by_name) {
            key.inspect(|&key| *self.by_player.entry(key).or_default() += u64::from(games));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.games += other.games;
        for (&player, games) in &other.by_player {
            *self.by_player.entry(player).or_default() += games;
        }
    }
}

impl PlayersByGameCount {
    pub fn new(counts: &GameCountsByPlayer) -> Self {
        let mut busiest = Vec::from_iter(counts.by_player.iter().map(|(&key, &all)| (key, all)));
        busiest.sort_unstable_by_key(|&(key, games)| (Reverse(games), key));
        let subjects = busiest.partition_point(|&(_, games)| 2 * games > counts.games);

        // Each side that is a subject's, or has no name, weighs as a player with one game.
        let sides = 2.0 * counts.games as f64;
        let others = busiest[subjects..].iter().map(|&(_, games)| games as f64);
        let squares = sides + others.map(|games| games * (games - 1.0)).sum::<f64>();
        let has_only_subjects = subjects > 0 && busiest[0].1 == counts.games;
        Self {
            ranks: busiest.iter().take(MAX_RANKED_PLAYERS).map(|&(key, _)| key).zip(0..).collect(),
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
    pub fn clusters_and_owner(
        &self,
        pairing: &GamePairingAndWinner,
    ) -> ([ObservationClusterId; 2], RandomHalfSplitKey) {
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
            Some((u32::MAX, key)) => RandomHalfSplitKey::unranked(key),
            Some((rank, _)) => RandomHalfSplitKey(rank),
            None => RandomHalfSplitKey::unranked(pairing.lot),
        };
        (clusters, owner)
    }

    /// Returns a player's cluster, or `None` for a subject, whose games are independent.
    pub fn cluster_of_player(&self, key: PlayerKey) -> Option<ObservationClusterId> {
        let rank = self.ranks.get(&key).copied().unwrap_or(u32::MAX);
        (rank >= self.subjects).then(|| Self::cluster(rank, key))
    }

    /// Returns a player's cluster. The 1,024 busiest have one each, so chance never joins two.
    #[inline]
    fn cluster(rank: u32, key: PlayerKey) -> ObservationClusterId {
        ObservationClusterId::numbered(rank)
            .unwrap_or_else(|| ObservationClusterId::of_hash(mix(key.into())))
    }
}

/// Returns the cluster of a side that has nothing in common with other games.
#[inline]
pub(crate) fn cluster_of_game(lot: u32) -> ObservationClusterId {
    ObservationClusterId::of_hash(mix(lot.into()))
}

impl RandomHalfSplitKey {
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
