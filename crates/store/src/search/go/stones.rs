//! A Go board that is told its captures, and so replays a game without chains or liberties.

use moveweave_rules::go::{self, GRID, GoPointState, MARGIN, PASS, STRIDE};
use moveweave_rules::{AnyBoard, Color, GameMoves, Move, Position};

/// A stone that was captured in a game of Go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct CapturedStone {
    /// The number of the move that captured the stone.
    pub ply: u16,
    pub point: Move,
}

/// A Go board with the [`GoPointState`] of each point in two bits. Points off the board are empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct PackedGoBoard {
    rows: [u64; GRID / STRIDE],
}

impl PackedGoBoard {
    pub const NONE: Self = Self { rows: [0; GRID / STRIDE] };

    #[inline]
    pub fn before(play: GameMoves<'_>) -> Self {
        let mut stones = Self::NONE;
        play.setup_black.iter().for_each(|&point| stones.put(point, Color::Black));
        play.setup_white.iter().for_each(|&point| stones.put(point, Color::White));
        stones
    }

    /// Places a stone. A pass lands far off the board, in a cell that is never read.
    #[inline(always)]
    pub fn put(&mut self, point: Move, color: Color) {
        self.rows[row(point)] |= (GoPointState::from(color) as u64) << shift(point);
    }

    #[inline(always)]
    pub fn remove(&mut self, point: Move) {
        self.rows[row(point)] &= !(3 << shift(point));
    }

    #[inline(always)]
    pub fn has(&self, point: Move) -> bool {
        self.rows[row(point)] >> shift(point) & 3 != 0
    }

    /// Returns the cells of row `y` from column `x` on, with the first in the lowest bits.
    #[inline(always)]
    pub fn row_from(&self, x: u8, y: u8) -> u64 {
        let start = go::point(x, y);
        self.rows[row(start)] >> shift(start)
    }

    /// Returns the three rows of three cells around a point of the board.
    #[inline(always)]
    pub fn window(&self, point: Move) -> [usize; 3] {
        let above = Move(point.0.wrapping_sub(STRIDE as u16 + 1));
        [0, 1, 2].map(|down| {
            (self.rows[(row(above) + down) % self.rows.len()] >> shift(above)) as usize % 64
        })
    }

    pub fn equals_on_board(&self, other: &Self, size: u8) -> bool {
        let rows = usize::from(MARGIN)..usize::from(MARGIN + size);
        self.rows[rows.clone()] == other.rows[rows]
    }
}

#[inline(always)]
fn row(point: Move) -> usize {
    usize::from(point.0) % GRID / STRIDE
}

#[inline(always)]
fn shift(point: Move) -> usize {
    2 * (usize::from(point.0) % STRIDE)
}

/// Appends a game's captured stones in order. A chess game appends none.
pub(crate) fn list_captures(play: GameMoves<'_>, captures: &mut Vec<CapturedStone>) {
    if play.kind.size().is_none() {
        return;
    }
    let mut position = Position::before(play);
    let mut stones = PackedGoBoard::before(play);
    for &mv in play.moves {
        if mv != PASS {
            stones.put(mv, position.to_move());
        }
        if let (1.., AnyBoard::Go(board)) = (position.play(mv), position.board()) {
            remove_captured(board, mv, position.ply() as u16, &mut stones, captures);
        }
    }
}

/// Moves the stones that `mv` captured from `stones` to `captures`, by a flood fill from `mv`.
fn remove_captured(
    board: &go::Board,
    mv: Move,
    ply: u16,
    stones: &mut PackedGoBoard,
    captures: &mut Vec<CapturedStone>,
) {
    let mut explored = captures.len();
    let mut centre = mv;
    loop {
        for point in go::Board::neighbours(centre) {
            if stones.has(point) && board.cell(point) == GoPointState::Empty {
                stones.remove(point);
                captures.push(CapturedStone { ply, point });
            }
        }
        let Some(next) = captures.get(explored) else { return };
        centre = next.point;
        explored += 1;
    }
}
