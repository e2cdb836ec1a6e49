//! Finds positions, shapes and corner lines in games. No files, options or prose.
//!
//! Start at [`Query`], which gives the hits of one game. A condition asks it whether there is one,
//! and [`Hits`] gathers those of many games, with what was played next. The matching itself is in
//! [`go`] and [`chess`]. An [`Index`] makes it faster on a shelf, and never changes its answers.

pub mod chess;
mod game_set;
pub mod go;
mod hit;
mod lists;
mod notation;
mod prefilter;
mod query;

pub(crate) use game_set::{BLOCK_GAMES, GameSet};
pub use hit::{Continuation, Hit, Next, Orientation};
pub use prefilter::Prefilter;
pub(crate) use prefilter::SegmentPrefilter;
pub use query::{GoTarget, PlyRange, Query, QueryAlternative};
