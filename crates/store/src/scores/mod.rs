//! Compares results with what ratings and colour predict, with errors clustered by player.
//!
//! Each game gives a [`GamePairingAndWinner`]. The [`ScoreModelFitCounts`] of all selected games
//! give a [`ScoreModelAndPlayerRanks`], which turns a pairing into a [`ResultAndExpectation`]. That
//! holds the game's expected score, for a [`Gain`], and the clusters and random halves of its
//! players, for any interval or error.

mod expectation;
mod gain;
mod pairing;
mod players;
mod scorer;
mod scoring;

pub use gain::{Gain, ScoreGainSums};
pub use pairing::GamePairingAndWinner;
pub(crate) use pairing::{PlayerKey, player_key};
pub use scorer::{GameScorer, ScoredSide};
pub use scoring::{
    ResultAndExpectation, ScoreModelAndPlayerRanks, ScoreModelFitCounts, ScoredGames,
    half_of_players,
};
