//! The moves of a game, corner by corner.

use super::{PASS, Symmetry, coordinates};
use crate::{Color, Move, Play};

/// The square of points nearest to one corner of a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Corner {
    board: u8,
    lines: u8,
    left: u8,
    top: u8,
}

/// A stone that came into a corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CornerMove {
    /// The move's number in the game; 0 for a setup stone.
    pub ply: usize,
    pub color: Color,
    pub point: Move,
}

impl Corner {
    /// The side of a corner unless another is asked for: 8 on 19x19.
    pub fn usual_lines(board: u8) -> u8 {
        board.saturating_sub(3) / 2
    }

    /// The side of the largest corners that do not overlap.
    pub fn most_lines(board: u8) -> u8 {
        board / 2
    }

    /// The upper right first, where lines are written.
    pub fn all(board: u8, lines: u8) -> [Self; 4] {
        let far = board - lines;
        [(far, 0), (0, 0), (0, far), (far, far)].map(|(left, top)| Self { board, lines, left, top })
    }

    #[inline]
    pub fn contains(self, mv: Move) -> bool {
        coordinates(mv).is_some_and(|(x, y)| {
            (x.wrapping_sub(self.left) < self.lines) & (y.wrapping_sub(self.top) < self.lines)
        })
    }

    pub fn board_size(self) -> u8 {
        self.board
    }

    /// The length of its side.
    pub fn lines(self) -> u8 {
        self.lines
    }

    pub fn name(self) -> &'static str {
        match (self.top, self.left) {
            (0, 0) => "upper left",
            (0, _) => "upper right",
            (_, 0) => "lower left",
            _ => "lower right",
        }
    }

    /// The column and row of its upper left point.
    pub fn origin(self) -> (u8, u8) {
        (self.left, self.top)
    }

    /// The reflection that brings it to the upper right, and leaves rows as rows.
    pub fn to_upper_right(self) -> Symmetry {
        let mirrors_columns = self.left == 0;
        let mirrors_rows = self.top != 0;
        Symmetry::ALL[usize::from(mirrors_columns) + 2 * usize::from(mirrors_rows)]
    }

    /// The stones of both sides as they came here, a setup stone first. `None` if there are several
    /// setup stones, as those have no order.
    pub fn moves(self, play: Play<'_>) -> Option<impl Iterator<Item = CornerMove> + Clone> {
        let black = play.setup_black.iter().map(|&point| (Color::Black, point));
        let white = play.setup_white.iter().map(|&point| (Color::White, point));
        let mut setup = black.chain(white).filter(|&(_, point)| self.contains(point));
        let first = setup.next().map(|(color, point)| CornerMove { ply: 0, color, point });
        if setup.next().is_some() {
            return None;
        }

        let played = play.moves.iter().enumerate().filter(move |&(_, &mv)| self.contains(mv));
        Some(first.into_iter().chain(played.map(move |(index, &point)| CornerMove {
            ply: index + 1,
            color: play.mover(index),
            point,
        })))
    }

    /// Those moves as a line, in which the sides alternate: a pass stands between two of one side.
    pub fn line(moves: impl Iterator<Item = CornerMove>) -> impl Iterator<Item = CornerMove> {
        let mut last_color = None;
        moves.flat_map(move |mv| {
            let is_repeat = last_color.replace(mv.color) == Some(mv.color);
            let pass = is_repeat.then_some(CornerMove { color: !mv.color, point: PASS, ..mv });
            pass.into_iter().chain([mv])
        })
    }
}
