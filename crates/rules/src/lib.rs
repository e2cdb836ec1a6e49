//! The game model, the Go board and chess replay. No I/O.

pub mod chess;
mod facts;
mod game;
pub mod go;
mod overview;
mod store;
mod tactics;
mod tags;
mod text_form;
mod text_pattern;

pub use facts::{Date, Facts, Rank, Speed, Time, Winner};
pub use game::{Color, Game, Kind, Move, Play};
pub use overview::{Level, Overview};
pub use store::{GameStore, NameId, StoredGame};
pub use tactics::{Tactic, Tactics};
pub use tags::Tags;
pub use text_form::ParseError;
pub use text_pattern::TextPattern;
