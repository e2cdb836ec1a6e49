//! Writes games as PGN or SGF text.

mod pgn;
mod property;
mod sgf;

pub(crate) use pgn::{has_standard_start_tags, pgn_date, pgn_moves, standard_tags};
pub use pgn::{pgn, pgn_tag, wrap};
pub use sgf::{sgf, sgf_move, sgf_property};

/// Returns whether a header would be lost if only its `standard` form were written. An export then
/// keeps the header under its name plus `X`.
fn differs_from_standard(header: &str, standard: &str) -> bool {
    let is_unknown = header.chars().all(|c| c.is_whitespace() || "?.*".contains(c));
    let is_same_number = header.parse::<f64>().is_ok_and(|number| standard.parse() == Ok(number));
    !is_unknown && !is_same_number && !header.split_whitespace().eq(standard.split_whitespace())
}

/// Returns a game with its notes, as PGN if it is chess and as SGF if it is Go.
pub fn record(game: &moveweave_rules::Game) -> String {
    if game.kind.is_chess() { pgn(game) } else { sgf(game) }
}
