//! Small eye spaces, on which a group's life depends. If playouts filled them at random, living
//! groups would often die and dead groups live.

use moveweave_rules::go::{Board, GoPointState, PASS};
use moveweave_rules::{Color, Move};

/// The most points in an eye space. No larger shape can be reduced to one eye.
pub const LARGEST_EYE_SPACE: usize = 6;

/// A few points that one side surrounds, each empty or holding a stone of the other side.
pub struct EyeSpace {
    points: [Move; LARGEST_EYE_SPACE],
    size: usize,
}

impl EyeSpace {
    /// Returns the eye space around `start`, if `owner` surrounds few enough points there.
    #[inline]
    pub fn around(board: &Board, owner: Color, start: Move) -> Option<Self> {
        let is_inside =
            |point| board.cell(point) != owner.into() && board.cell(point) != GoPointState::Off;
        if !is_inside(start) {
            return None;
        }
        let mut space = Self { points: [PASS; LARGEST_EYE_SPACE], size: 1 };
        space.points[0] = start;

        let mut next = 0;
        while next < space.size {
            for near in Board::neighbours(space.points[next]) {
                if is_inside(near) && !space.points.contains(&near) {
                    *space.points.get_mut(space.size)? = near;
                    space.size += 1;
                }
            }
            next += 1;
        }
        Some(space)
    }

    /// Returns the empty points that touch the most other points of the space, and at least two.
    pub fn vital_points(&self, board: &Board) -> impl Iterator<Item = Move> {
        let points = &self.points[..self.size];
        let empty =
            points.iter().copied().filter(|&point| board.cell(point) == GoPointState::Empty);
        let most = empty.clone().map(|point| contacts(point, points)).fold(2, usize::max);
        empty.filter(move |&point| contacts(point, points) == most)
    }
}

/// Counts the points among `others` that are adjacent to `point`.
pub fn contacts(point: Move, others: &[Move]) -> usize {
    Board::neighbours(point).iter().filter(|near| others.contains(near)).count()
}
