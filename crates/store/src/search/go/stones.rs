//! A replay that is told its captures, and so needs no chains or liberties.

use std::borrow::Cow;

use moveweave_rules::go::{self, Cell, GRID, MARGIN, PASS, STRIDE};
use moveweave_rules::{Board, Color, GameMoves, Move, Position};

use crate::search::Prefilter;

/// A stone that left the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Capture {
    /// The number of the move that took it.
    pub ply: u16,
    pub point: Move,
}

/// The [`Cell`] of each point of the grid in two bits. What is off the board counts as empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Stones {
    rows: [u64; GRID / STRIDE],
}

impl Stones {
    pub const NONE: Self = Self { rows: [0; GRID / STRIDE] };

    #[inline]
    pub fn before(play: GameMoves<'_>) -> Self {
        let mut stones = Self::NONE;
        play.setup_black.iter().for_each(|&point| stones.put(point, Color::Black));
        play.setup_white.iter().for_each(|&point| stones.put(point, Color::White));
        stones
    }

    /// A pass lands far off the board, where nothing looks.
    #[inline(always)]
    pub fn put(&mut self, point: Move, color: Color) {
        self.rows[row(point)] |= (Cell::from(color) as u64) << shift(point);
    }

    #[inline(always)]
    pub fn remove(&mut self, point: Move) {
        self.rows[row(point)] &= !(3 << shift(point));
    }

    #[inline(always)]
    pub fn has(&self, point: Move) -> bool {
        self.rows[row(point)] >> shift(point) & 3 != 0
    }

    /// The cells of a row of the board from column `x` on, the first in the lowest bits.
    #[inline(always)]
    pub fn row_from(&self, x: u8, y: u8) -> u64 {
        let start = go::point(x, y);
        self.rows[row(start)] >> shift(start)
    }

    /// The three rows of three cells around a point of the board.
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

/// A game's captures in order, up to `last_ply` at least.
#[inline]
pub(crate) fn captures_of<'a>(
    play: GameMoves<'_>,
    prefilter: Option<Prefilter<'a>>,
    last_ply: usize,
) -> Cow<'a, [Capture]> {
    if let Some(prefilter) = prefilter {
        return prefilter.captures().into();
    }
    let mut captures = Vec::new();
    list_captures(play.until(last_ply), &mut captures);
    captures.into()
}

/// Appends a game's captures. One of chess has none.
pub(crate) fn list_captures(play: GameMoves<'_>, captures: &mut Vec<Capture>) {
    if play.kind.size().is_none() {
        return;
    }
    let mut position = Position::before(play);
    let mut stones = Stones::before(play);
    for &mv in play.moves {
        if mv != PASS {
            stones.put(mv, position.to_move());
        }
        if let (1.., Board::Go(board)) = (position.play(mv), position.board()) {
            remove_captured(board, mv, position.ply() as u16, &mut stones, captures);
        }
    }
}

/// The stones that `board` has lost are joined to the move that took them.
fn remove_captured(
    board: &go::Board,
    mv: Move,
    ply: u16,
    stones: &mut Stones,
    captures: &mut Vec<Capture>,
) {
    let mut explored = captures.len();
    let mut centre = mv;
    loop {
        for point in go::Board::neighbours(centre) {
            if stones.has(point) && board.cell(point) == Cell::Empty {
                stones.remove(point);
                captures.push(Capture { ply, point });
            }
        }
        let Some(next) = captures.get(explored) else { return };
        centre = next.point;
        explored += 1;
    }
}
