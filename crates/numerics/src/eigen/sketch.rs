//! A random projection that nearly preserves the lengths and angles within a basis.
//!
//! Taking inner products in the projection needs one pass over the basis for each block, whereas
//! Gram-Schmidt done twice needs four (Balabanov and Grigori, randomized Gram-Schmidt).

use std::array::from_fn;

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
const ROWS_PER_TASK: usize = 1 << 15;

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
        let draw = |_| from_fn(|copy| copy as u32 * band + rng.random_range(0..band));
        Self { rows, targets: (0..if rows < size { size } else { 0 }).map(draw).collect() }
    }

    /// Returns the sketch of a block that is stored row by row.
    pub fn of_rows(&self, block: &[VectorBlockRow]) -> Mat<f64> {
        self.of_lanes(|row| block[row])
    }

    /// Returns the sketch of some blocks of [`LANES`] columns.
    pub fn of(&self, blocks: MatRef<'_, f64>) -> Mat<f64> {
        let mut sketch = Mat::zeros(self.rows, blocks.ncols());
        for first in (0..blocks.ncols()).step_by(LANES) {
            let columns: [&[f64]; LANES] = from_fn(|lane| {
                let column = blocks.col(first + lane).try_as_col_major();
                column.expect("the basis is stored by columns").as_slice()
            });
            let own = self.of_lanes(|row| VectorBlockRow(from_fn(|lane| columns[lane][row])));
            sketch.subcols_mut(first, LANES).copy_from(own);
        }
        sketch
    }

    fn of_lanes(&self, row_at: impl Fn(usize) -> VectorBlockRow + Sync) -> Mat<f64> {
        if self.targets.is_empty() {
            return Mat::from_fn(self.rows, LANES, |row, lane| row_at(row).0[lane]);
        }
        let tasks = self.targets.par_chunks(ROWS_PER_TASK).enumerate();
        let sums = Vec::from_par_iter(tasks.map(|(task, targets)| {
            let mut sums = vec![VectorBlockRow::default(); 2 * self.rows];
            for (row, targets) in (task * ROWS_PER_TASK..).zip(targets) {
                let x = row_at(row);
                targets.iter().for_each(|&target| sums[target as usize].add_scaled(1.0, &x));
            }
            sums
        }));
        Mat::from_fn(self.rows, LANES, |row, lane| {
            let signed = sums.iter().map(|sums| sums[2 * row].0[lane] - sums[2 * row + 1].0[lane]);
            signed.sum::<f64>() / (COPIES as f64).sqrt()
        })
    }
}
