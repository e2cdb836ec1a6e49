//! Cuts the line of one corner out of a Go game.

use moveweave_rules::go::{BoardSymmetry, GoCornerRegion};
use moveweave_rules::{Color, GameMoves, Move};

/// The corner of its game that a line comes from, and how the line was transformed.
#[derive(Debug, Clone, Copy)]
pub struct CornerLineOrigin {
    pub corner: GoCornerRegion,
    pub first_color: Color,
    /// The symmetry that maps the game's board to the line's board.
    pub turn: BoardSymmetry,
}

/// The reason why a corner has no line.
#[derive(Debug, Clone, Copy)]
pub enum CornerWithoutLine {
    SeveralSetupStones,
    NoMoves,
}

impl CornerLineOrigin {
    /// Replaces the contents of `line` by the first `plies` of a corner, moved to the upper right.
    pub fn cut(
        play: GameMoves<'_>,
        corner: GoCornerRegion,
        fold: bool,
        plies: usize,
        line: &mut Vec<Move>,
    ) -> Result<Self, CornerWithoutLine> {
        let moves = corner.moves(play).ok_or(CornerWithoutLine::SeveralSetupStones)?;
        let first = moves.clone().next().ok_or(CornerWithoutLine::NoMoves)?;

        let size = corner.board_size();
        line.clear();
        GoCornerRegion::line(moves).take(plies).for_each(|played| line.push(played.point));
        let turn = if fold { BoardSymmetry::fold(line, size) } else { corner.to_upper_right() };
        line.iter_mut().for_each(|mv| *mv = turn.apply(*mv, size));
        Ok(Self { corner, first_color: first.color, turn })
    }

    /// Returns the move number in the game of the line's move at `index`. A setup stone has number
    /// 0, and a pass has the number of the stone after it.
    pub fn ply_in_game(self, play: GameMoves<'_>, index: usize) -> Option<usize> {
        GoCornerRegion::line(self.corner.moves(play)?).nth(index).map(|played| played.ply)
    }

    /// Returns whether White played first in the corner. A line is written as if Black had.
    pub fn swaps_colors(self) -> bool {
        self.first_color == Color::White
    }
}
