//! The rules of both games, and games as values. No I/O.
//!
//! Start with [`Game`], which a reader makes, and [`Position`], which replays it. Many games
//! lie on a [`Shelf`], and an analysis sees some of them as a [`GameStore`].

pub mod chess;
mod facts;
mod game;
pub mod go;
mod identity;
pub mod names;
mod overview;
mod owners;
mod position;
mod results;
mod shelf;
mod store;
mod tactics;
mod tags;
mod text_form;
mod text_pattern;
mod texts;
mod view;

pub use facts::{Date, Facts, Moment, Rank, Speed, Time, Winner};
pub use game::{Color, Game, Kind, Move, Play};
pub use identity::{Address, Annotation, Identity, Round};
pub use overview::{Level, Overview, OverviewCounter};
pub use owners::Owners;
pub use position::{Board, Position, line_text, line_words};
pub use results::Results;
pub use shelf::{KeepTags, Shelf, ShelvedGame, Shelver};
pub use store::{Activity, GameStore};
pub use tactics::{Tactic, Tactics};
pub use tags::Tags;
pub use text_form::ParseError;
pub use text_pattern::TextPattern;
pub use texts::NameId;
pub use view::{GameView, StreamedGame, TagPlace, Text};
