//! Chess: a [`Pattern`] of pieces, material and rights, and the names of openings.

mod fen;
mod man;
mod material;
mod names;
mod openings;
mod pattern;
mod summary;

pub use man::Man;
pub(crate) use openings::{NamedPly, last_named};
pub use openings::{Opening, opening_of};
pub use pattern::Pattern;
pub(crate) use summary::{Screen, Summaries, Summary};
