//! Finds positions, shapes and corner lines in games.
//!
//! Start at [`SearchQuery`], which gives the hits of one game. A condition asks a query whether
//! there is a hit, and [`Hits`](crate::hits::Hits) gathers the hits of many games. The matching is
//! in [`go`] and [`chess`]. A [`Prefilter`] makes it faster on stored games.

pub mod chess;
pub mod go;
mod hit;
mod prefilter;
mod query;

pub use hit::{MoveAfterHit, QueryHit, QueryOrientation, QueryOrientedNextMove};
pub use prefilter::Prefilter;
pub(crate) use prefilter::PrefilterColumns;
pub use query::{GoSearchTarget, PlyRange, QueryAlternative, SearchQuery};
