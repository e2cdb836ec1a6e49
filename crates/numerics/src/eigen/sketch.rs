//! A random map to a short space that nearly keeps the lengths and angles within a basis.
//!
//! Measuring overlaps there leaves one pass over the long basis for each block, where Gram-Schmidt
//! done twice takes four (Balabanov and Grigori, randomized Gram-Schmidt).

use faer::{Mat, MatRef};
use rand::RngExt;
use rayon::prelude::*;

use crate::random::Generator;
use crate::{LANES, Lanes};

/// Rows that each component is added to. With one, two large components could cancel.
const COPIES: usize = 4;
/// Rows for each vector of the basis.
const OVERSAMPLING: usize = 3;

pub struct Sketch {
    rows: usize,
    /// Each copy's row, times two, plus one if its sign is changed. Empty for the identity.
    targets: Vec<[u32; COPIES]>,
}

impl Sketch {
    pub fn rows_for(size: usize, columns: usize) -> usize {
        let rows = (OVERSAMPLING * columns + 200).next_multiple_of(COPIES);
        if 2 * rows < size { rows } else { size }
    }

    pub fn new(size: usize, columns: usize, rng: &mut Generator) -> Self {
        let rows = Self::rows_for(size, columns);
        let band = (2 * rows / COPIES) as u32;
        let draw = |_| std::array::from_fn(|copy| copy as u32 * band + rng.random_range(0..band));
        Self { rows, targets: (0..if rows < size { size } else { 0 }).map(draw).collect() }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// As [`Self::of`], for a block that is stored by rows.
    pub fn of_lanes(&self, block: &[Lanes]) -> Mat<f64> {
        if self.targets.is_empty() {
            return Mat::from_fn(self.rows, LANES, |row, lane| block[row].0[lane]);
        }
        let mut sums = vec![Lanes::default(); 2 * self.rows];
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
