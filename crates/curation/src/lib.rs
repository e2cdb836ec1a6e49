//! What a curator asks of a database: who is in it, and which records are copies.
//!
//! A [`Census`] counts the players and suggests which names are one. A [`Cleaning`] decides which
//! records to keep, and writes their text. Both see each game once, as it streams by.

mod clean;
mod names;
mod players;

pub use clean::{Cleaning, Conflict, Disagreement, DropReason, Dropped, Listing, Place, Witness};
pub use players::{Census, Evidence, Player, Suggestion};
