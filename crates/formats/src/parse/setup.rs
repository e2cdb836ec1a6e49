//! The stones on a Go board before the first move, as a record places and removes them.

use moveweave_rules::Color;

/// More lines than any board has, so that a stone beyond the last is still off the board.
const LINES: u8 = 64;

/// A column and a row from the top, not yet known to be on the board.
pub type Point = (u8, u8);

/// A bit for each point, so that a rectangle takes a step a row however often it is repeated.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    /// In each row, the columns that have a stone of each [`Color`].
    rows: Vec<[u64; 2]>,
}

impl Setup {
    /// Fills or clears the rectangle between two corners.
    pub fn fill(&mut self, corner: Point, opposite: Point, stone: Option<Color>) {
        let (left, right) = ordered(corner.0, opposite.0);
        let (top, bottom) = ordered(corner.1, opposite.1);
        let columns = (u64::MAX << left) & (u64::MAX >> (63 - right));
        self.rows.resize(self.rows.len().max(bottom + 1), [0; 2]);
        for row in &mut self.rows[top..=bottom] {
            *row = row.map(|stones| stones & !columns);
            if let Some(color) = stone {
                row[color as usize] |= columns;
            }
        }
    }

    pub fn place(&mut self, point: Point, color: Color) {
        self.fill(point, point, Some(color));
    }

    pub fn has_stone(&self, point: Point) -> bool {
        let (x, y) = (point.0.min(LINES - 1), point.1.min(LINES - 1));
        self.rows.get(usize::from(y)).is_some_and(|[black, white]| (black | white) >> x & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == [0; 2])
    }

    pub fn stones(&self, color: Color) -> impl Iterator<Item = Point> {
        (0..).zip(&self.rows).flat_map(move |(y, row)| {
            let without_first = |&columns: &u64| Some(columns & columns.wrapping_sub(1));
            std::iter::successors(Some(row[color as usize]), without_first)
                .take_while(|&columns| columns != 0)
                .map(move |columns| (columns.trailing_zeros() as u8, y))
        })
    }
}

fn ordered(a: u8, b: u8) -> (usize, usize) {
    (a.min(b).min(LINES - 1).into(), a.max(b).min(LINES - 1).into())
}
