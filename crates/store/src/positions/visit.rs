//! A game, or a corner of a game, at a ply at which it has some position.

use bytemuck::{Pod, Zeroable};
use moveweave_rules::Move;
use moveweave_rules::go::BoardSymmetry;

use crate::{SelectedSegment, StoredGame};

/// The value of [`PackedVisit::next`] where a line ends. It is no move in either game.
const NO_MOVE: Move = Move(u16::MAX);
const SWAPS_COLORS: u8 = 8;

/// A game of one segment, or one corner of that game: the row, and then two bits for the corner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct IndexedLine(u16);

impl IndexedLine {
    #[inline]
    pub fn new(row: usize, corner: usize) -> Self {
        Self((row << 2 | corner) as u16)
    }

    #[inline]
    pub fn row(self) -> usize {
        usize::from(self.0 >> 2)
    }

    #[inline]
    pub fn corner(self) -> usize {
        usize::from(self.0 & 3)
    }
}

/// A visit without its orientation, which only Go has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedVisit {
    pub line: IndexedLine,
    ply: u16,
    next: Move,
}

/// A visit by a line of one segment. A corner's line is moved to the upper right, and folded.
#[derive(Debug, Clone, Copy, Zeroable)]
#[repr(C, align(8))]
pub struct PositionVisit {
    pub(super) line: IndexedLine,
    ply: u16,
    next: Move,
    /// The number of a symmetry, plus [`SWAPS_COLORS`] if that applies.
    orientation: u8,
}

impl PositionVisit {
    #[inline]
    pub(super) fn new(line: IndexedLine, ply: usize, next: Option<Move>) -> Self {
        Self { line, ply: ply as u16, next: next.unwrap_or(NO_MOVE), orientation: 0 }
    }

    #[inline]
    pub(super) fn oriented(self, to_common: BoardSymmetry, swaps_colors: bool) -> Self {
        Self { orientation: to_common.number() + SWAPS_COLORS * u8::from(swaps_colors), ..self }
    }

    #[inline]
    pub(super) fn packed(self) -> (PackedVisit, u8) {
        let Self { line, ply, next, orientation } = self;
        (PackedVisit { line, ply, next }, orientation)
    }

    #[inline]
    pub(super) fn unpacked(PackedVisit { line, ply, next }: PackedVisit, orientation: u8) -> Self {
        Self { line, ply, next, orientation }
    }

    /// Returns the game, given the segment in which the visit was found.
    #[inline(always)]
    pub fn game<'a>(self, segment: SelectedSegment<'a>) -> StoredGame<'a> {
        segment.game(self.line.row())
    }

    /// Returns the corner's index in `GoCornerRegion::usual`, or 0 for a whole game.
    #[inline]
    pub fn corner(self) -> u8 {
        self.line.corner() as u8
    }

    /// Returns the number of the game's or the corner's moves that have been played.
    #[inline]
    pub fn ply(self) -> u16 {
        self.ply
    }

    #[inline]
    pub fn next(self) -> Option<Move> {
        Some(self.next).filter(|&next| next != NO_MOVE)
    }

    /// Returns the symmetry that maps the line's board to the canonical one of its mirror images.
    #[inline]
    pub fn to_common(self) -> BoardSymmetry {
        BoardSymmetry::ALL[usize::from(self.orientation % SWAPS_COLORS)]
    }

    /// Returns whether White played first in the corner, whose line is written as if Black had.
    #[inline]
    pub fn swaps_colors(self) -> bool {
        self.orientation >= SWAPS_COLORS
    }
}
