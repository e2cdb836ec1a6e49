//! Features for sectors of a Go point's neighbourhood. A sector is small enough to recur often, so
//! it can stand in for a large pattern that is unknown.

use moveweave_rules::{Color, Move};

use super::cache::GoFeatureCache;
use super::geometry::offset_within;
use super::padded_grid::GridAroundPoint;
use super::rings::PointContent;
use crate::predict::features::{FeatureCategory, class, flag};

/// A sector records whether the last move lies in its direction, up to this many lines away.
const TOWARDS_REACH: i16 = 3;

/// The stones and influence around a point, as one side sees them.
pub struct SectorsAroundPoint<'a> {
    contents: GridAroundPoint<'a, PointContent>,
    our_influence: GridAroundPoint<'a, u8>,
    their_influence: GridAroundPoint<'a, u8>,
    /// The offset of the last move from the point, if that move is near.
    last: Option<(i16, i16)>,
}

impl<'a> SectorsAroundPoint<'a> {
    #[inline(always)]
    pub fn around(point: Move, side: Color, cache: &'a GoFeatureCache) -> Self {
        let influence = &cache.surroundings.influence;
        Self {
            contents: cache.contents[side as usize].around(point),
            our_influence: influence[side as usize].around(point),
            their_influence: influence[!side as usize].around(point),
            last: offset_within(TOWARDS_REACH, point, cache.recent[0]),
        }
    }

    /// Returns a feature for the 3x3 square with the point in a corner. `x` and `y` are 1 or -1.
    #[inline(always)]
    pub fn quarter(&self, x: i16, y: i16) -> FeatureCategory {
        let along_row = self.cell(x, 0).and(self.cell(2 * x, 0)).and(self.cell(2 * x, y));
        let along_column = self.cell(0, y).and(self.cell(0, 2 * y)).and(self.cell(x, 2 * y));
        let diagonal = self.cell(x, y).and(self.cell(2 * x, 2 * y));
        let (last_x, last_y) = self.last.unwrap_or_default();
        let has_last = self.last.is_some() & (last_x * x >= 0) & (last_y * y >= 0);
        flag(has_last).and(diagonal).and(along_row.or_mirrored(along_column))
    }

    /// Returns a feature for three points in a line: the first's liberties, and the others' flanks.
    #[inline(always)]
    pub fn ray(&self, x: i16, y: i16) -> FeatureCategory {
        let nearest = self.contents.at(x, y).class_with_liberties();
        let line = nearest.and(self.cell(2 * x, 2 * y)).and(self.cell(3 * x, 3 * y));
        let left = self.cell(2 * x + y, 2 * y + x).and(self.cell(3 * x + y, 3 * y + x));
        let right = self.cell(2 * x - y, 2 * y - x).and(self.cell(3 * x - y, 3 * y - x));
        let (last_x, last_y) = self.last.unwrap_or_default();
        let ahead = last_x * x + last_y * y;
        let has_last = self.last.is_some() & (ahead >= (last_x * y + last_y * x).abs());
        flag(has_last).and(line).and(left.or_mirrored(right))
    }

    /// Returns a feature per direction for the influence five lines off and on the two diagonals.
    #[inline(always)]
    pub fn horizons(&self) -> [FeatureCategory; 4] {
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
    fn cell(&self, dx: i16, dy: i16) -> FeatureCategory {
        self.contents.at(dx, dy).class()
    }

    /// Returns a feature for the influence at an offset: four levels per side, or off the board.
    #[inline(always)]
    fn influence(&self, dx: i16, dy: i16) -> FeatureCategory {
        let ours = level(self.our_influence.at(dx, dy));
        let theirs = level(self.their_influence.at(dx, dy));
        let is_off = self.contents.at(dx, dy) == PointContent::OFF;
        class(if is_off { 16 } else { 4 * ours + theirs }, 17)
    }
}

#[inline(always)]
fn level(influence: u8) -> u8 {
    const LEVELS: [u8; 256] =
        table!(|amount| (amount > 1) as u8 + (amount > 11) as u8 + (amount > 31) as u8);
    LEVELS[usize::from(influence)]
}
