//! What each move leaves on the points around it.

use moveweave_rules::go::PASS;
use moveweave_rules::{Color, Move};

use super::field::Field;

/// How far a stone has influence, and a move has links: the network's usual distance.
const REACH: i16 = 4;
const SIDE: usize = 2 * REACH as usize + 1;
/// A move disturbs the points this near.
const NEAR: i16 = 2;

/// A stone's influence by row and column. It adds up to less than 256. The rows are as long as a
/// vector.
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
pub struct Surroundings {
    /// By [`Color`].
    pub influence: [Field<u8>; 2],
    /// The number of the last move that disturbed each point.
    pub disturbed: Field<u16>,
    /// The last move within reach of each point and the one before it, or a pass for none.
    pub latest: Field<Move>,
    pub earlier: Field<Move>,
}

impl Surroundings {
    pub fn new(long_ago: u16) -> Self {
        Self {
            influence: [Field::filled(0); 2],
            disturbed: Field::filled(long_ago),
            latest: Field::filled(PASS),
            earlier: Field::filled(PASS),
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

    pub fn note_move(&mut self, point: Move, number: u16) {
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
