//! Looks up lines by position instead of by move sequence, so that transpositions count as one.
//!
//! A [`PositionIndex`] finds any position. A [`PositionKeySet`] finds given positions in one pass.

mod by_depth;
mod index;
mod key_set;

pub(crate) use by_depth::OpeningLinesByPosition;
pub use index::{FirstVisitToPosition, PositionIndex};
pub(crate) use key_set::PositionKeySet;
