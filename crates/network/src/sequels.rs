//! For each move, the first later one near it. The loops are shaped for vector instructions.

use std::hint::select_unpredictable;

use moveweave_rules::{GameKind, Move, chess, go};

/// Where a pass is: further from every point than any distance.
const NOWHERE: u8 = 100;
/// Nearly every move is answered within this many.
const SOON: usize = 16;
/// In place of a gap, where the next [`SOON`] moves have no sequel.
const NOT_SOON: u8 = u8::MAX;

#[derive(Debug, Clone, Default)]
pub struct Sequels {
    /// Where each move lands, and then enough padding to read whole vectors past the end.
    columns: Vec<u8>,
    rows: Vec<u8>,
    /// Each move's gap, if it is at most [`SOON`].
    soonest: Vec<u8>,
    gaps: Vec<u16>,
}

impl Sequels {
    pub fn find(&mut self, kind: GameKind, moves: &[Move], distance: u32) {
        let distance = distance.min(go::MAX_SIZE.into()) as u8;
        self.find_coordinates(kind, moves);
        self.find_soonest(moves.len(), distance);
        self.find_gaps(moves.len(), distance);
    }

    #[inline]
    fn find_coordinates(&mut self, kind: GameKind, moves: &[Move]) {
        for (line, axis) in [(&mut self.columns, 0), (&mut self.rows, 1)] {
            line.clear();
            match kind {
                GameKind::Go { .. } => line.extend(moves.iter().map(|&mv| go_coordinate(mv, axis))),
                GameKind::Chess => line.extend(moves.iter().map(|&mv| chess_coordinate(mv, axis))),
            }
            line.extend([NOWHERE; 3 * SOON]);
        }
    }

    /// In whole vectors, and from the furthest gap to the nearest, which is thus the one kept.
    #[inline]
    fn find_soonest(&mut self, moves: usize, distance: u8) {
        let Self { columns, rows, soonest, .. } = self;
        soonest.clear();
        soonest.resize(moves.next_multiple_of(2 * SOON), NOT_SOON);
        for gap in (1..=SOON).rev() {
            let points = columns.iter().zip(&*rows);
            let later_points = columns[gap..].iter().zip(&rows[gap..]);
            for (soonest, ((&x, &y), (&later_x, &later_y))) in
                soonest.iter_mut().zip(points.zip(later_points))
            {
                let is_sequel = is_near((x, y), (later_x, later_y), distance);
                *soonest = select_unpredictable(is_sequel, gap as u8, *soonest);
            }
        }
    }

    /// The few moves without a sequel so far look further, a vector of moves at a time.
    #[inline]
    fn find_gaps(&mut self, moves: usize, distance: u8) {
        let Self { columns, rows, soonest, gaps } = self;
        gaps.clear();
        gaps.extend(soonest[..moves].iter().map(|&gap| u16::from(gap)));

        let unanswered =
            gaps.iter_mut().enumerate().filter(|(_, gap)| **gap == u16::from(NOT_SOON));
        for (index, gap) in unanswered {
            let point = (columns[index], rows[index]);
            let sequel = (index + 1 + SOON..moves).step_by(SOON).find_map(|first| {
                let later_x = vector_at(columns, first);
                let later_y = vector_at(rows, first);
                // A byte for each of those moves, which is 1 if it is near.
                let near = u128::from_le_bytes(std::array::from_fn(|i| {
                    u8::from(is_near(point, (later_x[i], later_y[i]), distance))
                }));
                (near != 0).then(|| first + near.trailing_zeros() as usize / 8)
            });
            *gap = sequel.map_or(0, |sequel| (sequel - index) as u16);
        }
    }

    /// How many moves later each move's sequel comes; 0 if it has none. A pass's means nothing.
    pub fn gaps(&self) -> &[u16] {
        &self.gaps
    }
}

/// Axis 0 gives the column, and 1 the row.
#[inline(always)]
fn go_coordinate(mv: Move, axis: usize) -> u8 {
    go::coordinates(mv).map_or(NOWHERE, |(column, row)| [column, row][axis])
}

/// A square has three bits for its file, and above them three for its rank.
#[inline(always)]
fn chess_coordinate(mv: Move, axis: usize) -> u8 {
    chess::destination(mv) as u8 >> (3 * axis) & 7
}

#[inline(always)]
fn is_near((x, y): (u8, u8), (other_x, other_y): (u8, u8), distance: u8) -> bool {
    // An offset from -distance to distance lands from 0 to twice that, and any other beyond it.
    let across = x.wrapping_sub(other_x).wrapping_add(distance);
    let down = y.wrapping_sub(other_y).wrapping_add(distance);
    across.max(down) <= 2 * distance
}

#[inline(always)]
fn vector_at(line: &[u8], first: usize) -> [u8; SOON] {
    line[first..].first_chunk().copied().unwrap_or_default()
}
