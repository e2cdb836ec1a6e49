//! From all selected games to what is expected of each, and whose it is.

use std::ops::Index;

use moveweave_numerics::ClusterId;
use moveweave_rules::{Color, GameKind, Winner};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::scores::expectation::{Expectation, ResultsByLead};
use crate::scores::players::{GamesByPlayer, Owner, Players, cluster_of_game};
use crate::scores::{FEWEST_EFFECTIVE_PLAYERS, Pairing};
use crate::{GameId, LEAST_GAMES_A_THREAD, PerGame, Selection, SelectionPlan};

/// What a [`Scoring`] is made from. The counts of parts add up exactly.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ScoringCounts {
    results: ResultsByLead,
    players: GamesByPlayer,
}

/// The expected scores and the players of one selection.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scoring {
    expectation: Expectation,
    players: Players,
}

/// A game as a [`Scoring`] sees it.
#[derive(Debug, Clone, Copy)]
pub struct ScoredGame {
    pub winner: Option<Winner>,
    /// The cluster of each side's player, in the order of [`Color`].
    pub clusters: [ClusterId; 2],
    /// NaN unless both players are rated.
    black_expected: f32,
    owner: Owner,
    pub lot: u32,
}

/// Each game of a store, by its number there.
#[derive(Debug, Clone)]
pub struct ScoredGames {
    pub scoring: Scoring,
    games: PerGame<ScoredGame>,
}

impl ScoringCounts {
    #[inline]
    pub fn add(&mut self, pairing: &Pairing) {
        self.results.add(pairing);
        self.players.add(pairing);
    }

    pub fn merge(&mut self, other: &Self) {
        self.results.merge(&other.results);
        self.players.merge(&other.players);
    }

    pub fn finish(&self, kind: GameKind) -> Scoring {
        Scoring {
            expectation: Expectation::new(kind, &self.results),
            players: Players::new(&self.players),
        }
    }
}

impl Scoring {
    #[inline]
    pub fn score(&self, pairing: &Pairing) -> ScoredGame {
        let (clusters, owner) = self.players.place(pairing);
        let black_expected = self.expectation.of_black(pairing).unwrap_or(f64::NAN) as f32;
        ScoredGame { winner: pairing.winner, clusters, black_expected, owner, lot: pairing.lot }
    }

    pub fn effective_players(&self) -> f64 {
        self.players.effective
    }

    /// Whether the scatter between halves of the players is a sound error.
    pub fn has_enough_players(&self) -> bool {
        self.players.effective >= FEWEST_EFFECTIVE_PLAYERS
    }

    /// Returns a bit for each of 64 halves that has the game. With too few players those are halves
    /// of the games, which show whether a fit is stable but give no error.
    #[inline]
    pub fn halves(&self, game: &ScoredGame, seed: u64) -> u64 {
        let owner = if self.has_enough_players() { game.owner } else { Owner::unranked(game.lot) };
        owner.halves(seed)
    }
}

impl ScoredGame {
    /// Returns the points that a side should get, if both players are rated.
    #[inline]
    pub fn expected(&self, side: Color) -> Option<f64> {
        let blacks = f64::from(self.black_expected);
        (!blacks.is_nan()).then_some(if side == Color::Black { blacks } else { 1.0 - blacks })
    }

    /// Returns the game for a figure that is about the player of `side`. That player's games then
    /// count as independent.
    #[must_use]
    pub fn with_subject(mut self, side: Color) -> Self {
        self.clusters[side as usize] = cluster_of_game(self.lot);
        self
    }

    /// Whether the half of the players that this seed draws has the game.
    pub fn is_in_half(&self, seed: u64) -> bool {
        self.owner.halves(seed) & 1 == 0
    }
}

impl ScoredGames {
    /// Scores the games of a store as a selection of their own.
    pub fn of(selection: &Selection) -> Self {
        let pairings = Self::pairings(selection);
        let mut counts = ScoringCounts::default();
        pairings.iter().for_each(|pairing| counts.add(pairing));
        Self::of_pairings(selection, &pairings, counts.finish(selection.kind()))
    }

    /// Scores the games of a store as a part of the selection that `scoring` is of.
    pub fn by(selection: &Selection, scoring: Scoring) -> Self {
        Self::of_pairings(selection, &Self::pairings(selection), scoring)
    }

    fn pairings(selection: &Selection) -> Vec<Pairing> {
        let games = selection.ids().par_iter().with_min_len(LEAST_GAMES_A_THREAD);
        games.map(|&game| Pairing::of(&selection.game(game))).collect()
    }

    fn of_pairings(selection: &Selection, pairings: &[Pairing], scoring: Scoring) -> Self {
        let pairings = pairings.par_iter().with_min_len(LEAST_GAMES_A_THREAD);
        let games = pairings.map(|pairing| scoring.score(pairing)).collect();
        Self { games: selection.per_game(games), scoring }
    }
}

/// Returns the games of the half of the players that `seed` draws, after dropping the copies unless
/// they are kept.
pub fn half_of_players(selection: &Selection, seed: u64, keep_repeats: bool) -> Selection {
    let (chosen, _) = selection.choose(SelectionPlan { keep_repeats, ..SelectionPlan::default() });
    let scored = ScoredGames::of(&chosen);
    chosen.retain(|game| scored[game.id()].is_in_half(seed))
}

impl Index<GameId> for ScoredGames {
    type Output = ScoredGame;

    #[inline]
    fn index(&self, game: GameId) -> &ScoredGame {
        &self.games[game]
    }
}
