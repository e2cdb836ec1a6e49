//! What a score needs to know of one game.

use moveweave_rules::Winner;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::GameView;
use crate::scores::expectation::black_lead;

/// So many of a game's last moves go into its `lot`.
const MOVES_HASHED: usize = 4;

/// A hash of a player's name, which is the same on every machine.
pub(crate) type PlayerKey = u32;

/// The players of a game, who was favoured, and who won.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Pairing {
    /// In the order of [`Color`](moveweave_rules::Color).
    pub(crate) players: [Option<PlayerKey>; 2],
    /// The lead in Elo points of the player who had Black in the game, if both players are rated.
    pub(crate) black_lead: Option<f32>,
    /// Whether the players and the winner have each other's colours.
    pub(crate) is_swapped: bool,
    pub winner: Option<Winner>,
    /// A random number that the game keeps in any selection, and whatever its file is called.
    pub lot: u32,
}

impl Pairing {
    #[inline]
    pub fn of(game: &impl GameView) -> Self {
        let (play, facts) = (game.play(), game.facts());
        let players = game.player_names().map(|name| Some(xxh3_64(name?.as_bytes()) as PlayerKey));
        let [black, white] = players.map(|key| u128::from(key.unwrap_or(0)));
        let last_moves = play.moves.iter().rev().take(MOVES_HASHED);
        let content =
            last_moves.fold(black << 32 | white, |bits, mv| bits << 16 | u128::from(mv.0));
        let place = game.game_index() << 16 ^ play.moves.len() as u64;
        Self {
            players,
            black_lead: black_lead(&facts).map(|lead| lead as f32),
            is_swapped: false,
            winner: facts.winner,
            lot: xxh3_64_with_seed(&content.to_le_bytes(), place) as u32,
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
