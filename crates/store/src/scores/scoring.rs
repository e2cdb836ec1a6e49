//! Gives each game of a selection its expected score and its players' clusters.

use std::ops::Index;

use moveweave_numerics::ObservationClusterId;
use moveweave_rules::{Color, GameKind, Winner};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::expectation::{ExpectedScoreModel, ResultsByEloLead};
use super::pairing::{GamePairingAndWinner, PlayerKey, black_lead_in};
use super::players::{GameCountsByPlayer, PlayersByGameCount, RandomHalfSplitKey, cluster_of_game};
use crate::selection::MIN_GAMES_PER_THREAD;
use crate::{DedupAndSampling, GameId, SelectedSegment, Selection, ValuesByGame};

/// With fewer effective players than this, random halves give no reliable error.
const MIN_EFFECTIVE_PLAYERS: f64 = 10.0;

/// The results and players from which a [`ScoreModelAndPlayerRanks`] is fitted. The counts of
/// parts add up exactly.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ScoreModelFitCounts {
    results: ResultsByEloLead,
    players: GameCountsByPlayer,
}

/// The model of expected scores and the ranking of players, both fitted to one selection.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ScoreModelAndPlayerRanks {
    expectation: ExpectedScoreModel,
    players: PlayersByGameCount,
}

/// A game's winner, its expected score, and the clusters of its players.
#[derive(Debug, Clone, Copy)]
pub struct ResultAndExpectation {
    pub winner: Option<Winner>,
    /// The cluster of each side's player, in the order of [`Color`].
    pub clusters: [ObservationClusterId; 2],
    /// Black's expected score, which is NaN unless both players are rated.
    black_expected: f32,
    owner: RandomHalfSplitKey,
    pub lot: u32,
}

/// The [`ResultAndExpectation`] of each game in a selection, indexed by [`GameId`].
#[derive(Debug, Clone)]
pub struct ScoredGames {
    pub scoring: ScoreModelAndPlayerRanks,
    games: ValuesByGame<ResultAndExpectation>,
}

impl ScoreModelFitCounts {
    /// Adds a game. The pairing must not have its colours swapped.
    #[inline]
    pub fn add(&mut self, pairing: &GamePairingAndWinner) {
        self.results.add(pairing.black_lead, pairing.winner);
        self.players.add(pairing);
    }

    /// Adds the selected games of a segment, without reading their moves.
    pub(crate) fn add_segment(&mut self, segment: SelectedSegment<'_>) {
        segment.games().for_each(|game| {
            self.results.add(black_lead_in(game), game.packed_headers().winner());
        });
        self.players.add_segment(segment);
    }

    pub fn merge(&mut self, other: &Self) {
        self.results.merge(&other.results);
        self.players.merge(&other.players);
    }

    pub fn finish(&self, kind: GameKind) -> ScoreModelAndPlayerRanks {
        ScoreModelAndPlayerRanks {
            expectation: ExpectedScoreModel::new(kind, &self.results),
            players: PlayersByGameCount::new(&self.players),
        }
    }
}

impl ScoreModelAndPlayerRanks {
    #[inline]
    pub fn score(&self, pairing: &GamePairingAndWinner) -> ResultAndExpectation {
        let (clusters, owner) = self.players.clusters_and_owner(pairing);
        let black_expected = self.expectation.of_black(pairing).unwrap_or(f64::NAN) as f32;
        ResultAndExpectation {
            winner: pairing.winner,
            clusters,
            black_expected,
            owner,
            lot: pairing.lot,
        }
    }

    pub(super) fn black_expected(&self, black_lead: f32) -> f32 {
        self.expectation.at_lead(black_lead) as f32
    }

    pub(super) fn cluster_of_player(&self, key: PlayerKey) -> Option<ObservationClusterId> {
        self.players.cluster_of_player(key)
    }

    /// Returns whether there are enough players for random halves to give a reliable error.
    pub fn has_enough_players(&self) -> bool {
        self.players.effective >= MIN_EFFECTIVE_PLAYERS
    }

    /// Returns a bit for each of 64 random halves that has the game. With too few players, games
    /// are split in place of players, which shows whether a fit is stable but gives no error.
    #[inline]
    pub fn halves(&self, game: &ResultAndExpectation, seed: u64) -> u64 {
        let owner = if self.has_enough_players() {
            game.owner
        } else {
            RandomHalfSplitKey::unranked(game.lot)
        };
        owner.halves(seed)
    }
}

impl ResultAndExpectation {
    /// Returns the points that a side should get, if both players are rated.
    #[inline]
    pub fn expected(&self, side: Color) -> Option<f64> {
        let blacks = f64::from(self.black_expected);
        (!blacks.is_nan()).then_some(if side == Color::Black { blacks } else { 1.0 - blacks })
    }

    /// Returns the game for a statistic about the player of `side`, whose games are independent.
    #[must_use]
    pub fn with_subject(mut self, side: Color) -> Self {
        self.clusters[side as usize] = cluster_of_game(self.lot);
        self
    }

    /// Returns whether the game is in the half of the players that this seed draws.
    pub fn is_in_half(&self, seed: u64) -> bool {
        self.owner.halves(seed) & 1 == 0
    }
}

impl ScoredGames {
    /// Scores the games of a selection with a model that is fitted to that selection.
    pub fn of(selection: &Selection) -> Self {
        let scoring = ScoreModelAndPlayerRanks::clone(&selection.totals().scoring);
        let games = selection.ids().par_iter().with_min_len(MIN_GAMES_PER_THREAD);
        let games =
            games.map(|&game| scoring.score(&GamePairingAndWinner::of(&selection.game(game))));
        Self { games: selection.per_game(games.collect()), scoring }
    }
}

/// Returns the games of a random half of the players, without the copies unless they are kept.
pub fn half_of_players(selection: &Selection, seed: u64, keep_repeats: bool) -> Selection {
    let (chosen, _) =
        selection.choose(DedupAndSampling { keep_repeats, ..DedupAndSampling::default() });
    let scored = ScoredGames::of(&chosen);
    chosen.retain(|game| scored[game.id()].is_in_half(seed))
}

impl Index<GameId> for ScoredGames {
    type Output = ResultAndExpectation;

    #[inline]
    fn index(&self, game: GameId) -> &ResultAndExpectation {
        &self.games[game]
    }
}
