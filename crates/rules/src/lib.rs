//! The rules of both games, and games as values. No I/O.
//!
//! Start with [`Game`], which a reader makes, and [`Position`], which replays it.

pub mod chess;
mod facts;
mod game;
pub mod go;
mod overview;
mod position;
mod store;
mod tactics;
mod tags;
mod text_form;
mod text_pattern;

pub use facts::{Date, Facts, Rank, Speed, Time, Winner};
pub use game::{Color, Game, Kind, Move, Play};
pub use overview::{Level, Overview};
pub use position::{Board, Position, line_text};
pub use store::{GameStore, NameId, StoredGame};
pub use tactics::{Tactic, Tactics};
pub use tags::Tags;
pub use text_form::ParseError;
pub use text_pattern::TextPattern;
