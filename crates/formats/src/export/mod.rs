//! Writes games as PGN or SGF text.

mod pgn;
mod property;
mod sgf;

pub(crate) use pgn::{has_standard_start_tags, pgn_date, pgn_moves, standard_tags};
pub use pgn::{pgn, pgn_tag, wrap};
pub use sgf::{sgf, sgf_move, sgf_property};

/// Returns a game with its notes, as PGN if it is chess and as SGF if it is Go.
pub fn record(game: &moveweave_rules::Game) -> String {
    if game.kind.is_chess() { pgn(game) } else { sgf(game) }
}
