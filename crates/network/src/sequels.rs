//! For each move, the first later one near it. The loops are shaped for vector instructions.

use std::hint::select_unpredictable;

use moveweave_rules::{Kind, Move, chess, go};

/// Where a pass is: further from every point than any distance.
const NOWHERE: u8 = 100;
/// Nearly every move is answered within this many.
const SOON: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Sequels {
    columns: Vec<u8>,
    rows: Vec<u8>,
    soonest: Vec<u8>,
    gaps: Vec<u16>,
}

impl Sequels {
    pub fn find(&mut self, kind: Kind, moves: &[Move], distance: u32) {
        let Self { columns, rows, soonest, gaps } = self;
        for (line, axis) in [(&mut *columns, 0), (&mut *rows, 1)] {
            line.clear();
            match kind {
                Kind::Go { .. } => line.extend(
                    moves
                        .iter()
                        .map(|&mv| go::coordinates(mv).map_or(NOWHERE, |at| [at.0, at.1][axis])),
                ),
                Kind::Chess => line
                    .extend(moves.iter().map(|&mv| chess::destination(mv) as u8 >> (3 * axis) & 7)),
            }
            line.extend([NOWHERE; 3 * SOON]);
        }
        let distance = distance.min(go::MAX_SIZE.into()) as u8;
        // An offset from -distance to distance lands from 0 to twice that, and any other beyond it.
        let shifted = |own: u8, other: u8| own.wrapping_sub(other).wrapping_add(distance);
        let is_near = |[x, y, other_x, other_y]: [u8; 4]| {
            shifted(x, other_x).max(shifted(y, other_y)) <= 2 * distance
        };
        let run = |from: usize| -> [[u8; SOON]; 2] {
            [&*columns, &*rows].map(|line| line[from..].first_chunk().copied().unwrap_or_default())
        };
        // In whole vectors, and from the furthest gap to the nearest, which is thus the one kept.
        soonest.clear();
        soonest.resize(moves.len().next_multiple_of(2 * SOON), u8::MAX);
        for gap in (1..=SOON).rev() {
            let (own, later) =
                (columns.iter().zip(&*rows), columns[gap..].iter().zip(&rows[gap..]));
            for (soonest, ((&x, &y), (&later_x, &later_y))) in
                soonest.iter_mut().zip(own.zip(later))
            {
                *soonest =
                    select_unpredictable(is_near([x, y, later_x, later_y]), gap as u8, *soonest);
            }
        }
        gaps.clear();
        gaps.extend(soonest[..moves.len()].iter().map(|&gap| u16::from(gap)));
        for (index, gap) in gaps.iter_mut().enumerate().filter(|(_, gap)| **gap == u8::MAX.into()) {
            let (x, y) = (columns[index], rows[index]);
            let found = (index + 1 + SOON..moves.len()).step_by(SOON).find_map(|first| {
                let [later_x, later_y] = run(first);
                let near =
                    std::array::from_fn(|i| u8::from(is_near([x, y, later_x[i], later_y[i]])));
                let near = u128::from_le_bytes(near);
                (near != 0).then(|| first + near.trailing_zeros() as usize / 8)
            });
            *gap = found.map_or(0, |next| (next - index) as u16);
        }
    }

    /// How many moves later each move's sequel comes; 0 if it has none. A pass's means nothing.
    pub fn gaps(&self) -> &[u16] {
        &self.gaps
    }
}
