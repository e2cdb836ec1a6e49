//! Extracts a line from each corner of a Go game.

use moveweave_rules::go::GoCornerRegion;
use moveweave_rules::{GameMoves, Move};
use moveweave_store::positions::{CornerLineOrigin, CornerWithoutLine};

use super::ExcludedOpeningCounts;

/// Calls `receive` with the first `plies` of each corner line of a game, moved to the upper right.
pub(crate) fn for_each_corner_line(
    play: GameMoves<'_>,
    upper_right: GoCornerRegion,
    fold: bool,
    plies: usize,
    left_out: &mut ExcludedOpeningCounts,
    mut receive: impl FnMut(CornerLineOrigin, &[Move]),
) {
    let mut line = Vec::new();
    for corner in upper_right.all() {
        match CornerLineOrigin::cut(play, corner, fold, plies, &mut line) {
            Ok(origin) => receive(origin, &line),
            Err(CornerWithoutLine::SeveralSetupStones) => left_out.with_setup += 1,
            Err(CornerWithoutLine::NoMoves) => left_out.without_moves += 1,
        }
    }
}
