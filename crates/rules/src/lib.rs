//! The rules of both games, and games as values. No I/O.
//!
//! Start with [`Game`], which a reader makes, and [`Position`], which replays it.

pub mod chess;
mod facts;
mod game;
pub mod go;
mod identity;
mod key;
pub mod names;
mod position;
mod results;
mod tactics;
mod tags;
mod text_form;
mod text_pattern;

pub use facts::{Date, GameHeaders, Rank, SortableTime, Speed, Time, Winner};
pub use game::{Color, Game, GameKind, GameMoves, Move};
pub use identity::{AnnotationLevel, RecordIdentity, Round, ServerAddress};
pub use key::{CanonicalPosition, KeyedReplay, PositionKey, Symmetries, position_keys};
pub use position::{Board, Position, line_text, line_words};
pub use results::ResultCounts;
pub use tactics::{Tactic, Tactics};
pub use tags::Tags;
pub use text_form::{ParseError, number_or_word};
pub use text_pattern::TextPattern;
