//! Extracts a line from each corner of a Go game.

use moveweave_rules::go::{BoardSymmetry, GoCornerRegion};
use moveweave_rules::{Color, GameMoves, Move};

use super::ExcludedOpeningCounts;

/// The corner of its game that a line comes from, and how the line was transformed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CornerSequenceSource {
    pub corner: GoCornerRegion,
    pub first_color: Color,
    /// The symmetry that maps the game's board to the line's board.
    pub turn: BoardSymmetry,
}

/// Calls `receive` with the first `plies` of each corner line of a game, moved to the upper right.
pub(crate) fn for_each_corner_line(
    play: GameMoves<'_>,
    upper_right: GoCornerRegion,
    fold: bool,
    plies: usize,
    left_out: &mut ExcludedOpeningCounts,
    mut receive: impl FnMut(CornerSequenceSource, &[Move]),
) {
    let size = upper_right.board_size();
    let mut line = Vec::new();
    for corner in upper_right.all() {
        let Some(moves) = corner.moves(play) else {
            left_out.with_setup += 1;
            continue;
        };
        let Some(first) = moves.clone().next() else {
            left_out.without_moves += 1;
            continue;
        };

        line.clear();
        GoCornerRegion::line(moves).take(plies).for_each(|played| line.push(played.point));
        let turn = if fold { BoardSymmetry::fold(&line, size) } else { corner.to_upper_right() };
        line.iter_mut().for_each(|mv| *mv = turn.apply(*mv, size));
        receive(CornerSequenceSource { corner, first_color: first.color, turn }, &line);
    }
}
