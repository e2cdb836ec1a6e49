//! Games back out as text.

mod pgn;
mod property;
mod sgf;

pub(crate) use pgn::{PGN_LINE_WIDTH, pgn_date, tag_name};
pub use pgn::{pgn, pgn_tag, wrap};
pub use sgf::{sgf, sgf_move, sgf_property};
