//! Extracts from a game what scoring needs: its players, their difference in strength, the winner.

use std::f64::consts::LN_10;

use moveweave_rules::{GameHeaders, GoRank, Winner};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{GameView, StoredGame};

/// The number of a game's last moves that are hashed into its `lot`.
const MOVES_HASHED: usize = 4;
/// The log odds of one Elo point: by definition, 400 points make the odds ten to one.
pub(super) const LOG_ODDS_PER_POINT: f64 = LN_10 / 400.0;
/// The worth of one stone in Elo points. The manual says how it was measured.
const POINTS_PER_STONE: f64 = 0.45 / LOG_ODDS_PER_POINT;
/// The komi of an even game, which is worth half a stone.
const FAIR_KOMI: f64 = 6.5;

/// A hash of a player's name, which is the same on every machine.
pub(crate) type PlayerKey = u32;

#[inline]
pub(crate) fn player_key(name: &str) -> PlayerKey {
    xxh3_64(name.as_bytes()) as PlayerKey
}

/// The players of a game, who was favoured, and who won.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct GamePairingAndWinner {
    /// The hashes of the players' names, Black first.
    pub(crate) players: [Option<PlayerKey>; 2],
    /// The lead in Elo points of the player who had Black in the game, if both players are rated.
    pub(crate) black_lead: Option<f32>,
    /// Whether the colours of the players and of the winner have been exchanged.
    pub(crate) is_swapped: bool,
    pub winner: Option<Winner>,
    /// A pseudo-random number for the game, which depends on no selection and no file name.
    pub lot: u32,
}

impl GamePairingAndWinner {
    #[inline]
    pub fn of(game: &impl GameView) -> Self {
        let (play, facts) = (game.play(), game.facts());
        let players = game.player_names().map(|name| name.map(player_key));
        let [black, white] = players.map(|key| u128::from(key.unwrap_or(0)));
        let last_moves = play.moves.iter().rev().take(MOVES_HASHED);
        let content =
            last_moves.fold(black << 32 | white, |bits, mv| bits << 16 | u128::from(mv.0));
        let seed = game.game_index() << 16 ^ play.moves.len() as u64;
        Self {
            players,
            black_lead: black_lead(&facts).map(|lead| lead as f32),
            is_swapped: false,
            winner: facts.winner,
            lot: xxh3_64_with_seed(&content.to_le_bytes(), seed) as u32,
        }
    }

    /// Returns the pairing with the colours exchanged if `is_swapped`, as a line of Go may have it.
    #[must_use]
    pub fn swapped_if(self, is_swapped: bool) -> Self {
        if !is_swapped {
            return self;
        }
        let [black, white] = self.players;
        Self {
            players: [white, black],
            is_swapped: !self.is_swapped,
            winner: self.winner.map(Winner::opposite),
            ..self
        }
    }
}

/// Returns the [`black_lead`] of a stored game. In chess it needs only the packed headers.
#[inline(always)]
pub(super) fn black_lead_in(game: StoredGame<'_>) -> Option<f32> {
    #[inline(never)]
    fn with_go_headers(game: StoredGame<'_>) -> Option<f32> {
        black_lead(&game.facts()).map(|lead| lead as f32)
    }

    let headers = game.packed_headers();
    let [black, white] = headers.elos();
    if headers.has_go_headers() {
        with_go_headers(game)
    } else {
        Some(f32::from(black?) - f32::from(white?))
    }
}

/// Returns Black's lead in Elo points, if both players have a rating or an amateur rank.
/// Professional ranks are titles, and predict little.
#[inline]
fn black_lead(facts: &GameHeaders) -> Option<f64> {
    let lead = lead_in_elo(facts).or_else(|| lead_in_ranks(facts))?;
    Some(lead + POINTS_PER_STONE * stones_given(facts))
}

#[inline]
fn lead_in_elo(facts: &GameHeaders) -> Option<f64> {
    let [black, white] = facts.elos;
    Some(f64::from(black?) - f64::from(white?))
}

fn lead_in_ranks(facts: &GameHeaders) -> Option<f64> {
    let first_professional = GoRank::professional(1)?;
    let [black, white] = facts.ranks.map(|rank| rank.filter(|&rank| rank < first_professional));
    Some(POINTS_PER_STONE * (f64::from(black?.steps()) - f64::from(white?.steps())))
}

/// Returns the stones that Black gets over an even game. A handicap of 1 is only the first move.
#[inline]
fn stones_given(facts: &GameHeaders) -> f64 {
    let usual_komi = if facts.handicap > 0 { 0.0 } else { FAIR_KOMI };
    let komi = facts.komi.map_or(usual_komi, f64::from);
    let by_komi = ((FAIR_KOMI - komi) / (2.0 * FAIR_KOMI)).clamp(-1.0, 1.0);
    f64::from(facts.handicap.saturating_sub(1)) + by_komi
}

#[test]
fn a_handicap_that_fits_the_ranks_makes_the_game_even() {
    let rated = GameHeaders { elos: [Some(2000), Some(1600)], ..GameHeaders::default() };
    assert_eq!(black_lead(&rated), Some(400.0));

    let ranks = [GoRank::kyu(2), GoRank::dan(2)];
    let fitting = GameHeaders { ranks, handicap: 3, komi: Some(-6.5), ..GameHeaders::default() };
    assert_eq!(black_lead(&fitting), Some(0.0));
    assert!(black_lead(&GameHeaders { ranks, ..GameHeaders::default() }) < Some(-200.0));

    let professionals =
        GameHeaders { ranks: [GoRank::professional(1); 2], ..GameHeaders::default() };
    assert_eq!(black_lead(&professionals), None);
}
