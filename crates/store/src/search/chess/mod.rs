//! Chess: a [`ChessPattern`] of pieces, material and rights, and the names of openings.

mod fen;
mod man;
mod material;
mod names;
mod openings;
mod pattern;
mod screen;
mod summary;

pub use man::ColoredPiece;
pub use openings::{NamedOpening, all as all_openings, opening_of};
pub(crate) use openings::{NamedPly, last_named};
pub use pattern::ChessPattern;
pub(crate) use screen::Screen;
pub(crate) use summary::{Summaries, Summary};
