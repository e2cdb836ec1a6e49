//! Writes games as PGN or SGF text.

mod pgn;
mod property;
mod sgf;

pub(crate) use pgn::{is_standard_start, pgn_date, push_wrapped, standard_tags};
pub use pgn::{pgn, pgn_tag, wrap};
pub use sgf::{sgf, sgf_move, sgf_property};
