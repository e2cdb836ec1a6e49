//! Searches chess games for a [`ChessPositionPattern`] of pieces, material and rights, and names
//! openings.

mod material;
mod names;
mod openings;
mod pattern;
mod summary;
mod summary_filter;
mod whole_position;

pub use openings::{NamedOpening, all as all_openings, opening_in, opening_of};
pub(crate) use openings::{NamedOpeningPly, last_named};
pub use pattern::ChessPositionPattern;
pub(crate) use summary::{ChessPrefilterColumns, ChessPrefilterRow, pawns_at_home};
