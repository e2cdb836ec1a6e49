//! Tracks the stones on a Go board before the first move, as a record places and removes them.

use moveweave_rules::Color;

/// The side of the setup grid. It exceeds every board, so a clamped point is still off the board.
const GRID_SIDE: u8 = 64;

/// A column and a row counted from the top left, which may lie outside the board.
pub type RecordedPoint = (u8, u8);

/// The setup stones of a Go record. With one bit per point, a rectangle costs only a step per row.
#[derive(Debug, Clone, Default)]
pub struct SetupStones {
    /// For each row, one bit mask per [`Color`] of the columns that have a stone.
    rows: Vec<[u64; 2]>,
}

impl SetupStones {
    /// Fills or clears the rectangle between two corners.
    pub fn fill(&mut self, corner: RecordedPoint, opposite: RecordedPoint, stone: Option<Color>) {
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

    pub fn place(&mut self, point: RecordedPoint, color: Color) {
        self.fill(point, point, Some(color));
    }

    pub fn has_stone(&self, point: RecordedPoint) -> bool {
        let (x, y) = (point.0.min(GRID_SIDE - 1), point.1.min(GRID_SIDE - 1));
        self.rows.get(usize::from(y)).is_some_and(|[black, white]| (black | white) >> x & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == [0; 2])
    }

    pub fn stones(&self, color: Color) -> impl Iterator<Item = RecordedPoint> {
        (0..).zip(&self.rows).flat_map(move |(y, row)| {
            let without_first = |&columns: &u64| Some(columns & columns.wrapping_sub(1));
            std::iter::successors(Some(row[color as usize]), without_first)
                .take_while(|&columns| columns != 0)
                .map(move |columns| (columns.trailing_zeros() as u8, y))
        })
    }
}

fn ordered(a: u8, b: u8) -> (usize, usize) {
    (a.min(b).min(GRID_SIDE - 1).into(), a.max(b).min(GRID_SIDE - 1).into())
}
