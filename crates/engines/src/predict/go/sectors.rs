//! Parts of a point's neighbourhood. They are small enough to be seen often, and so stand in where
//! a large pattern is unknown.

use moveweave_rules::{Color, Move};

use super::field::Window;
use super::geometry::offset_within;
use super::memory::Memory;
use super::rings::Mark;
use crate::predict::features::{Class, class, flag};

/// A sector says whether the last move lies its way, if that is at most this many lines off.
const TOWARDS_REACH: i16 = 3;

/// A point's surroundings as one side sees them.
pub struct Sectors<'a> {
    marks: Window<'a, Mark>,
    our_influence: Window<'a, u8>,
    their_influence: Window<'a, u8>,
    /// The offset of the last move, if it is near.
    last: Option<(i16, i16)>,
}

impl<'a> Sectors<'a> {
    #[inline(always)]
    pub fn around(point: Move, side: Color, memory: &'a Memory) -> Self {
        let influence = &memory.surroundings.influence;
        Self {
            marks: memory.marks[side as usize].around(point),
            our_influence: influence[side as usize].around(point),
            their_influence: influence[!side as usize].around(point),
            last: offset_within(TOWARDS_REACH, point, memory.recent[0]),
        }
    }

    /// The square of three lines that has the point in a corner. `x` and `y` are 1 or -1.
    #[inline(always)]
    pub fn quarter(&self, x: i16, y: i16) -> Class {
        let along_row = self.cell(x, 0).and(self.cell(2 * x, 0)).and(self.cell(2 * x, y));
        let along_column = self.cell(0, y).and(self.cell(0, 2 * y)).and(self.cell(x, 2 * y));
        let diagonal = self.cell(x, y).and(self.cell(2 * x, 2 * y));
        let (last_x, last_y) = self.last.unwrap_or_default();
        let has_last = self.last.is_some() & (last_x * x >= 0) & (last_y * y >= 0);
        flag(has_last).and(diagonal).and(along_row.or_mirrored(along_column))
    }

    /// Three points along a line, the first with its liberties, and those beside the other two.
    #[inline(always)]
    pub fn ray(&self, x: i16, y: i16) -> Class {
        let nearest = self.marks.at(x, y).class_with_liberties();
        let line = nearest.and(self.cell(2 * x, 2 * y)).and(self.cell(3 * x, 3 * y));
        let left = self.cell(2 * x + y, 2 * y + x).and(self.cell(3 * x + y, 3 * y + x));
        let right = self.cell(2 * x - y, 2 * y - x).and(self.cell(3 * x - y, 3 * y - x));
        let (last_x, last_y) = self.last.unwrap_or_default();
        let ahead = last_x * x + last_y * y;
        let has_last = self.last.is_some() & (ahead >= (last_x * y + last_y * x).abs());
        flag(has_last).and(line).and(left.or_mirrored(right))
    }

    /// Who has influence five lines off, and three steps off on both diagonals, in each direction.
    #[inline(always)]
    pub fn horizons(&self) -> [Class; 4] {
        let down_right = self.influence(3, 3);
        let up_right = self.influence(3, -3);
        let up_left = self.influence(-3, -3);
        let down_left = self.influence(-3, 3);
        [
            self.influence(5, 0).and(down_right.or_mirrored(up_right)),
            self.influence(0, -5).and(up_right.or_mirrored(up_left)),
            self.influence(-5, 0).and(up_left.or_mirrored(down_left)),
            self.influence(0, 5).and(down_left.or_mirrored(down_right)),
        ]
    }

    #[inline(always)]
    fn cell(&self, dx: i16, dy: i16) -> Class {
        self.marks.at(dx, dy).class()
    }

    /// Four levels for each side, or off the board.
    #[inline(always)]
    fn influence(&self, dx: i16, dy: i16) -> Class {
        let ours = level(self.our_influence.at(dx, dy));
        let theirs = level(self.their_influence.at(dx, dy));
        class(if self.marks.at(dx, dy) == Mark::OFF { 16 } else { 4 * ours + theirs }, 17)
    }
}

#[inline(always)]
fn level(influence: u8) -> u8 {
    const LEVELS: [u8; 256] =
        table!(|amount| (amount > 1) as u8 + (amount > 11) as u8 + (amount > 31) as u8);
    LEVELS[usize::from(influence)]
}
