//! Results against what ratings and colour predict, and errors that allow for the players.
//!
//! Each game gives a [`Pairing`]. The [`ScoringCounts`] of all selected games give a [`Scoring`],
//! which turns a pairing into a [`ScoredGame`]. That has the game's expected score, for a [`Gain`],
//! and the clusters and halves of the players that it belongs to, for any interval or error.

mod expectation;
mod gain;
mod pairing;
mod players;
mod scoring;

pub use gain::{Gain, GainSums};
pub use pairing::Pairing;
pub use players::FEWEST_EFFECTIVE_PLAYERS;
pub use scoring::{ScoredGame, ScoredGames, Scoring, ScoringCounts, half_of_players};
