//! Positions in place of sequences, so that transpositions count as one.
//!
//! [`Replay`] defines when two are the same, and [`Plays`] are the games to look in. A
//! [`PositionIndex`] answers for any position; [`Sought`] finds some known ones in one pass.

mod by_depth;
mod index;
mod key;
mod plays;
mod sought;

pub(crate) use by_depth::Positions;
pub use index::{Arrival, PositionIndex};
pub use key::{Replay, Station, Symmetries, position_keys};
pub use plays::{Place, Plays};
pub(crate) use sought::Sought;
