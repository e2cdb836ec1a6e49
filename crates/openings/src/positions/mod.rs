//! Positions in place of sequences, so that transpositions count as one.
//!
//! [`KeyedReplay`] defines when two are the same, and [`Lines`] are the games to look in. A
//! [`PositionIndex`] answers for any position; [`Sought`] finds some known ones in one pass.

mod by_depth;
mod index;
mod sought;

pub(crate) use by_depth::Positions;
pub use index::{PositionIndex, PositionVisit};
pub(crate) use sought::Sought;
