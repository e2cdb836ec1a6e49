//! Rectangles of points, and the edges of the board that they touch.

use super::{BoardSymmetry, GoCornerRegion};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TouchedBoardEdges {
    pub left: bool,
    pub right: bool,
    pub top: bool,
    pub bottom: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoardRectangle {
    pub left: u8,
    pub top: u8,
    pub width: u8,
    pub height: u8,
}

impl TouchedBoardEdges {
    pub fn turned(self, symmetry: BoardSymmetry) -> Self {
        let touches = |dx, dy| match symmetry.inverse().offset(dx, dy) {
            (-1, _) => self.left,
            (1, _) => self.right,
            (_, -1) => self.top,
            _ => self.bottom,
        };
        Self {
            left: touches(-1, 0),
            right: touches(1, 0),
            top: touches(0, -1),
            bottom: touches(0, 1),
        }
    }
}

impl BoardRectangle {
    pub fn of_corner(corner: GoCornerRegion) -> Self {
        let (left, top) = corner.origin();
        Self { left, top, width: corner.reach(), height: corner.reach() }
    }

    /// Returns the board column and row of each point in the rectangle, row by row.
    pub fn points(self) -> impl Iterator<Item = (u8, u8)> {
        let columns = self.left..self.left + self.width;
        (self.top..self.top + self.height).flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }

    /// Returns the edges that the rectangle touches on a board of `size` lines.
    pub fn edges(self, size: u8) -> TouchedBoardEdges {
        TouchedBoardEdges {
            left: self.left == 0,
            right: self.left + self.width == size,
            top: self.top == 0,
            bottom: self.top + self.height == size,
        }
    }
}
