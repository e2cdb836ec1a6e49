//! The effects of each Go move on the points around it: influence, and the latest nearby moves.

use moveweave_rules::go::PASS;
use moveweave_rules::{Color, Move};

use super::padded_grid::PaddedGrid;

/// The most lines over which a stone has influence and a move has links, as in the usual network.
const REACH: i16 = 4;
const SIDE: usize = 2 * REACH as usize + 1;
/// A move counts as disturbing the points that are at most this many lines away.
const NEAR: i16 = 2;

/// A stone's influence by row and column, which sums to less than 256. Each row is padded to the
/// length of a SIMD vector.
const INFLUENCE: [[u8; 16]; SIDE] = {
    let by_steps = [0, 8, 6, 4, 2, 1, 1, 0, 0];
    let mut kernel = [[0; 16]; SIDE];
    let mut index = 0;
    while index < SIDE * SIDE {
        let row = index / SIDE;
        let column = index % SIDE;
        kernel[row][column] = by_steps[row.abs_diff(SIDE / 2) + column.abs_diff(SIDE / 2)];
        index += 1;
    }
    kernel
};

#[derive(Clone, Copy)]
pub struct InfluenceAndRecencyMaps {
    /// Each side's influence on each point, indexed by [`Color`].
    pub influence: [PaddedGrid<u8>; 2],
    /// The number of the last move that disturbed each point.
    pub disturbed: PaddedGrid<u16>,
    /// The last move within reach of each point, or a pass for none. `earlier` has the one before.
    pub latest: PaddedGrid<Move>,
    pub earlier: PaddedGrid<Move>,
}

impl InfluenceAndRecencyMaps {
    pub fn new(long_ago: u16) -> Self {
        Self {
            influence: [PaddedGrid::filled(0); 2],
            disturbed: PaddedGrid::filled(long_ago),
            latest: PaddedGrid::filled(PASS),
            earlier: PaddedGrid::filled(PASS),
        }
    }

    pub fn add_stone(&mut self, side: Color, stone: Move) {
        self.spread(side, stone, u8::wrapping_add);
    }

    pub fn remove_stone(&mut self, side: Color, stone: Move) {
        self.spread(side, stone, u8::wrapping_sub);
    }

    #[inline(always)]
    fn spread(&mut self, side: Color, stone: Move, change: impl Fn(u8, u8) -> u8) {
        for (dy, kernel) in (-REACH..).zip(INFLUENCE) {
            let row = self.influence[side as usize].run(stone, -REACH, dy, kernel.len());
            for (influence, amount) in row.iter_mut().zip(kernel) {
                *influence = change(*influence, amount);
            }
        }
    }

    pub fn record_move(&mut self, point: Move, number: u16) {
        for dy in -NEAR..=NEAR {
            self.disturbed.run(point, -NEAR, dy, 2 * NEAR as usize + 1).fill(number);
        }
        for dy in -REACH..=REACH {
            let latest = self.latest.run(point, -REACH, dy, SIDE);
            self.earlier.run(point, -REACH, dy, SIDE).copy_from_slice(latest);
            latest.fill(point);
        }
    }
}
