//! The analyses that need each game only once, so that the games need not fit in memory.
//!
//! The commonest kind of game is known only at the end, so each kind is analysed on its own.

mod hits;
mod lines;
mod networks;

pub use hits::{AccumulatedSearchHits, GameSearchFold, PartialSearchHits};
pub use lines::{gather_lines, spill_lines};
pub use networks::count_each_kind;
