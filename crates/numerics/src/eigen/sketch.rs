//! A random projection that nearly preserves the lengths and angles within a basis.
//!
//! Taking inner products in the projection needs one pass over the basis for each block, whereas
//! Gram-Schmidt done twice needs four (Balabanov and Grigori, randomized Gram-Schmidt).

use faer::{Mat, MatRef};
use rand::RngExt;
use rayon::prelude::*;

use crate::random::RandomGenerator;
use crate::{LANES, VectorBlockRow};

/// The number of sketch rows that each entry of a vector is added to, with a random sign. With
/// only one, two large entries could land in the same row and cancel.
const COPIES: usize = 4;
/// The number of sketch rows for each vector of the basis.
const OVERSAMPLING: usize = 3;

pub struct RandomSketch {
    pub rows: usize,
    /// Each component's target rows, doubled, plus 1 for a negative sign. The identity has none.
    targets: Vec<[u32; COPIES]>,
}

impl RandomSketch {
    pub fn rows_for(size: usize, columns: usize) -> usize {
        let rows = (OVERSAMPLING * columns + 200).next_multiple_of(COPIES);
        if 2 * rows < size { rows } else { size }
    }

    pub fn new(size: usize, columns: usize, rng: &mut RandomGenerator) -> Self {
        let rows = Self::rows_for(size, columns);
        let band = (2 * rows / COPIES) as u32;
        let draw = |_| std::array::from_fn(|copy| copy as u32 * band + rng.random_range(0..band));
        Self { rows, targets: (0..if rows < size { size } else { 0 }).map(draw).collect() }
    }

    /// Returns the sketch of a block that is stored row by row.
    pub fn of_rows(&self, block: &[VectorBlockRow]) -> Mat<f64> {
        if self.targets.is_empty() {
            return Mat::from_fn(self.rows, LANES, |row, lane| block[row].0[lane]);
        }
        let mut sums = vec![VectorBlockRow::default(); 2 * self.rows];
        for (x, targets) in block.iter().zip(&self.targets) {
            targets.iter().for_each(|&target| sums[target as usize].add_scaled(1.0, x));
        }
        self.signed(LANES, |target, lane| sums[target].0[lane])
    }

    fn signed(&self, columns: usize, sum: impl Fn(usize, usize) -> f64) -> Mat<f64> {
        Mat::from_fn(self.rows, columns, |row, column| {
            (sum(2 * row, column) - sum(2 * row + 1, column)) / (COPIES as f64).sqrt()
        })
    }

    pub fn of(&self, block: MatRef<'_, f64>) -> Mat<f64> {
        if self.targets.is_empty() {
            return block.to_owned();
        }
        let column = |column: usize| {
            let mut sums = vec![0.0; 2 * self.rows];
            for (&value, targets) in block.col(column).iter().zip(&self.targets) {
                targets.iter().for_each(|&target| sums[target as usize] += value);
            }
            sums
        };
        let sums: Vec<Vec<f64>> = (0..block.ncols()).into_par_iter().map(column).collect();
        self.signed(block.ncols(), |target, column| sums[column][target])
    }
}
