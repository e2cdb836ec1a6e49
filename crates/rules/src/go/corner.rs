//! Assigns the moves of a Go game to the corners of the board.

use super::{BoardSymmetry, PASS, coordinates};
use crate::{Color, GameMoves, Move};

/// On boards of at least this size, a corner's line also includes pincers and extensions.
const MIN_BOARD_WITH_SIDES: u8 = 19;
/// A pincer or extension lies within `SIDE_LENGTH` lines of the corner along a side, and within
/// `SIDE_DEPTH` lines of that side's edge.
const SIDE_LENGTH: u8 = 10;
const SIDE_DEPTH: u8 = 5;
/// A pincer or extension lies within this distance of an earlier stone in the corner's square.
const SIDE_DISTANCE: u8 = 4;

/// One corner of a Go board: a square of points, and optionally the adjoining parts of both sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GoCornerRegion {
    board: u8,
    lines: u8,
    /// The number of lines within which the corner's moves lie. Without sides this is `lines`.
    reach: u8,
    is_left: bool,
    is_top: bool,
}

/// A stone that was played or set up in a corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CornerMoveAsPlayed {
    /// The move's number in the game, or 0 for a setup stone.
    pub ply: usize,
    pub color: Color,
    pub point: Move,
}

impl GoCornerRegion {
    /// Returns the default side length of a corner's square, which is 8 on 19x19.
    pub fn usual_lines(board: u8) -> u8 {
        board.saturating_sub(3) / 2
    }

    /// Returns the side length of the largest corner squares that do not overlap.
    pub fn most_lines(board: u8) -> u8 {
        board / 2
    }

    /// Returns the four corners that are used for joseki, or `None` if the board is too small.
    pub fn usual(board: u8) -> Option<[Self; 4]> {
        let lines = Self::usual_lines(board);
        let reach = if board >= MIN_BOARD_WITH_SIDES { lines.max(SIDE_LENGTH) } else { lines };
        (lines > 0).then(|| Self { reach, ..Self::square(board, lines) }.all())
    }

    /// Returns the upper right corner as a square of `lines` lines, without sides.
    pub fn square(board: u8, lines: u8) -> Self {
        Self { board, lines, reach: lines, is_left: false, is_top: true }
    }

    /// Returns the four corners of this shape. The first is the upper right, where lines are shown.
    pub fn all(self) -> [Self; 4] {
        let corners = [(false, true), (true, true), (true, false), (false, false)];
        corners.map(|(is_left, is_top)| Self { is_left, is_top, ..self })
    }

    /// Returns a point's distance from the corner point, in columns and in rows.
    #[inline]
    fn offsets(self, mv: Move) -> Option<(u8, u8)> {
        let offset = |line: u8, is_low| if is_low { line } else { self.board - 1 - line };
        let (x, y) = coordinates(mv).filter(|&(x, y)| x.max(y) < self.board)?;
        Some((offset(x, self.is_left), offset(y, self.is_top)))
    }

    /// Returns the indices of the moves within [`Self::reach`], as a quick test before the others.
    /// Whether a move is among them cannot be predicted, so the test has no branch.
    #[inline]
    fn moves_in_reach(self, moves: &[Move]) -> impl Iterator<Item = usize> + Clone {
        let (left, top) = self.origin();
        let is_in_reach = move |mv| {
            coordinates(mv).is_some_and(|(x, y)| {
                (x.wrapping_sub(left) < self.reach) & (y.wrapping_sub(top) < self.reach)
            })
        };
        (0..).step_by(32).zip(moves.chunks(32)).flat_map(move |(first, moves)| {
            let mut bits =
                moves.iter().rev().fold(0, |bits, &mv| bits << 1 | u32::from(is_in_reach(mv)));
            std::iter::from_fn(move || {
                let index = (bits != 0).then(|| first + bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some(index)
            })
        })
    }

    /// Returns whether a point lies in the corner's square.
    #[inline]
    pub fn contains(self, mv: Move) -> bool {
        self.offsets(mv).is_some_and(|(x, y)| x.max(y) < self.lines)
    }

    /// Returns whether a point lies in the square, or where a pincer or an extension could lie.
    #[inline]
    pub fn may_take(self, mv: Move) -> bool {
        self.offsets(mv).is_some_and(|(x, y)| {
            x.max(y) < self.lines || (x.max(y) < self.reach && x.min(y) < SIDE_DEPTH)
        })
    }

    /// Returns whether a move belongs to this corner's line, given the `earlier` stones.
    #[inline]
    pub fn takes<'a>(self, mv: Move, earlier: impl IntoIterator<Item = &'a Move>) -> bool {
        let is_near = |stone: &Move| {
            coordinates(*stone).zip(coordinates(mv)).is_some_and(|((x, y), (other_x, other_y))| {
                x.abs_diff(other_x).max(y.abs_diff(other_y)) <= SIDE_DISTANCE
            })
        };
        self.may_take(mv)
            && (self.contains(mv)
                || earlier.into_iter().any(|stone| is_near(stone) && self.contains(*stone)))
    }

    pub fn board_size(self) -> u8 {
        self.board
    }

    /// Returns the length of the square's side.
    pub fn lines(self) -> u8 {
        self.lines
    }

    /// Returns the side length of the smallest square that holds every move of the corner's line.
    pub fn reach(self) -> u8 {
        self.reach
    }

    pub fn name(self) -> &'static str {
        match (self.is_top, self.is_left) {
            (true, true) => "upper left",
            (true, false) => "upper right",
            (false, true) => "lower left",
            (false, false) => "lower right",
        }
    }

    /// Returns the column and row of the upper left point within its [`reach`](Self::reach).
    #[inline]
    pub fn origin(self) -> (u8, u8) {
        let first = |is_low| if is_low { 0 } else { self.board - self.reach };
        (first(self.is_left), first(self.is_top))
    }

    /// Returns the reflection that maps this corner to the upper right without transposing.
    pub fn to_upper_right(self) -> BoardSymmetry {
        BoardSymmetry::ALL[usize::from(self.is_left) + 2 * usize::from(!self.is_top)]
    }

    /// Returns both sides' stones in this corner in the order of play, with a setup stone first.
    /// Returns `None` if the corner has several setup stones, because those have no order.
    pub fn moves(
        self,
        play: GameMoves<'_>,
    ) -> Option<impl Iterator<Item = CornerMoveAsPlayed> + Clone> {
        let black = play.setup_black.iter().map(|&point| (Color::Black, point));
        let white = play.setup_white.iter().map(|&point| (Color::White, point));
        let mut setup = black.chain(white).filter(|&(_, point)| self.contains(point));
        let first = setup.next().map(|(color, point)| CornerMoveAsPlayed { ply: 0, color, point });
        if setup.next().is_some() {
            return None;
        }

        let played = self.moves_in_reach(play.moves).map(move |index| (index, &play.moves[index]));
        let mut in_square = Vec::from_iter(first.map(|setup| setup.point));
        let played = played.filter(move |&(_, &mv)| {
            let is_in_square = self.contains(mv);
            in_square.extend(is_in_square.then_some(mv));
            is_in_square || self.takes(mv, &in_square)
        });
        Some(first.into_iter().chain(played.map(move |(index, &point)| CornerMoveAsPlayed {
            ply: index + 1,
            color: play.mover(index),
            point,
        })))
    }

    /// Inserts a pass between consecutive moves of one side, so that the colours alternate.
    pub fn line(
        moves: impl Iterator<Item = CornerMoveAsPlayed>,
    ) -> impl Iterator<Item = CornerMoveAsPlayed> {
        let mut last_color = None;
        moves.flat_map(move |mv| {
            let is_repeat = last_color.replace(mv.color) == Some(mv.color);
            let pass =
                is_repeat.then_some(CornerMoveAsPlayed { color: !mv.color, point: PASS, ..mv });
            pass.into_iter().chain([mv])
        })
    }
}
