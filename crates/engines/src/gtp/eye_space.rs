//! Small spaces on which a group's life depends. Played at random, a living one would often die
//! and a dead one live.

use moveweave_rules::go::{Board, Cell, PASS};
use moveweave_rules::{Color, Move};

/// No larger shape can be reduced to one eye.
pub const LARGEST: usize = 6;

/// Some points that one side surrounds, each empty or with a stone of the other.
pub struct EyeSpace {
    points: [Move; LARGEST],
    size: usize,
}

impl EyeSpace {
    /// The one that holds `start`, if `owner` surrounds so few points there.
    #[inline]
    pub fn around(board: &Board, owner: Color, start: Move) -> Option<Self> {
        let is_inside = |point| board.cell(point) != owner.into() && board.cell(point) != Cell::Off;
        if !is_inside(start) {
            return None;
        }
        let mut space = Self { points: [PASS; LARGEST], size: 1 };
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

    /// The empty points that touch the most others, and at least two. They matter to both sides.
    pub fn vital_points(&self, board: &Board) -> impl Iterator<Item = Move> {
        let points = &self.points[..self.size];
        let empty = points.iter().copied().filter(|&point| board.cell(point) == Cell::Empty);
        let most = empty.clone().map(|point| contacts(point, points)).fold(2, usize::max);
        empty.filter(move |&point| contacts(point, points) == most)
    }
}

/// How many of some points a point touches.
pub fn contacts(point: Move, others: &[Move]) -> usize {
    Board::neighbours(point).iter().filter(|near| others.contains(near)).count()
}
