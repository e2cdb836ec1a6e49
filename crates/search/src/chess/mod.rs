//! Chess: a [`Pattern`] of pieces, material and rights, and the names of openings.

mod fen;
mod man;
mod material;
mod names;
mod openings;
mod pattern;
mod screen;
mod summary;

pub use man::Man;
pub(crate) use openings::{NamedPly, last_named};
pub use openings::{Opening, all as all_openings, opening_of};
pub use pattern::Pattern;
pub(crate) use screen::Screen;
pub(crate) use summary::{Summaries, Summary};
