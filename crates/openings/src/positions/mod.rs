//! Looks up lines by position instead of by move sequence, so that transpositions count as one.
//!
//! A [`PositionKeySet`] finds given positions in one pass.

mod by_depth;
mod key_set;

pub(crate) use by_depth::OpeningLinesByPosition;
pub(crate) use key_set::PositionKeySet;
