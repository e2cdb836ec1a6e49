//! The rules of Go: coordinates, the board, symmetry, corners and handicap stones.
//!
//! A [`Move`] is its point's index in a grid that is 32 wide and has a margin of two, so that a
//! neighbourhood can be read without bounds checks. Rows count from the top.

mod area;
mod board;
mod corner;
mod handicap;
mod liberties;
mod point_set;
mod symmetry;

pub use area::{BoardRectangle, TouchedBoardEdges};
pub use board::{Board, GoPointNeighbourhood, GoPointState, IllegalGoMove};
pub use corner::{CornerMoveAsPlayed, GoCornerRegion};
pub use handicap::{HandicapConvention, star_points};
pub use point_set::GoPointSet;
pub use symmetry::BoardSymmetry;

use crate::Move;

pub const MAX_SIZE: u8 = 25;
/// The number of points in the padded grid. Every move's index is below this number.
pub const GRID: usize = 1024;
pub const PASS: Move = Move(GRID as u16 - 1);

/// The width of the padded grid.
pub const STRIDE: usize = 32;
pub const MARGIN: u8 = 2;
const COLUMN_LETTERS: &[u8] = b"ABCDEFGHJKLMNOPQRSTUVWXYZ";

/// Returns the point in column `x` and row `y`, which must both be below [`MAX_SIZE`].
pub const fn point(x: u8, y: u8) -> Move {
    Move((y + MARGIN) as u16 * STRIDE as u16 + (x + MARGIN) as u16)
}

/// Returns a move's column and row, or `None` for a pass.
pub fn coordinates(mv: Move) -> Option<(u8, u8)> {
    let column = usize::from(mv.0) % STRIDE;
    let row = usize::from(mv.0) / STRIDE;
    (mv != PASS).then(|| (column as u8 - MARGIN, row as u8 - MARGIN))
}

/// Returns every point of a board, row by row.
pub fn points(size: u8) -> impl Iterator<Item = Move> {
    (0..size).flat_map(move |y| (0..size).map(move |x| point(x, y)))
}

/// Returns the line that a point is on, counted from 1 at the nearest edge.
#[inline]
pub fn line(x: u8, y: u8, size: u8) -> u8 {
    1 + x.min(y).min(size - 1 - x).min(size - 1 - y)
}

pub fn column_letter(x: u8) -> char {
    COLUMN_LETTERS[usize::from(x)].into()
}

pub fn move_text(mv: Move, size: u8) -> String {
    coordinates(mv).map_or("pass".into(), |(x, y)| format!("{}{}", column_letter(x), size - y))
}

pub fn parse_move(text: &str, size: u8) -> Option<Move> {
    if text.eq_ignore_ascii_case("pass") {
        return Some(PASS);
    }
    let letter = text.bytes().next()?.to_ascii_uppercase();
    let x = COLUMN_LETTERS.iter().position(|&known| known == letter)? as u8;
    let row: u8 = text[1..].parse().ok()?;
    (x < size && (1..=size).contains(&row)).then(|| point(x, size - row))
}

/// Returns a move's two SGF letters, or an empty string for a pass.
pub fn sgf_text(mv: Move) -> String {
    coordinates(mv)
        .map_or_else(String::new, |(x, y)| [x, y].map(|v| char::from(b'a' + v)).iter().collect())
}
