//! Games back out as text.

mod pgn;
mod property;
mod sgf;

pub(crate) use pgn::{PGN_LINE_WIDTH, is_standard_start, pgn_date, standard_tags};
pub use pgn::{pgn, pgn_tag, wrap};
pub use sgf::{sgf, sgf_move, sgf_property};
