//! A Krylov basis whose random sketch is orthonormal.

use faer::Accum;
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::solve_lower_triangular_in_place;
use faer::prelude::*;
use rand::RngExt;
use rayon::prelude::*;

use super::sketch::RandomSketch;
use crate::random::{RandomGenerator, generator};
use crate::{LANES, MarkovChain, VectorBlockRow};

/// The number of rows that one task multiplies, chosen so that they stay in the cache.
const ROWS_PER_TASK: usize = 1024;
/// Inner products up to this size are not removed. The Arnoldi relation holds regardless of them.
const ORTHOGONAL_ENOUGH: f64 = 1e-6;

/// Copies up to [`LANES`] columns into a block that is stored row by row.
fn interleaved(columns: MatRef<'_, f64>) -> Vec<VectorBlockRow> {
    let mut block = vec![VectorBlockRow::default(); columns.nrows()];
    let tasks =
        block.par_chunks_mut(ROWS_PER_TASK / 4).zip(columns.par_row_chunks(ROWS_PER_TASK / 4));
    tasks.for_each(|(block, rows)| {
        for (lane, column) in rows.col_iter().enumerate().take(LANES) {
            block.iter_mut().zip(column.iter()).for_each(|(x, &value)| x.0[lane] = value);
        }
    });
    block
}

fn write_back(block: &[VectorBlockRow], columns: MatMut<'_, f64>) {
    let tasks =
        block.par_chunks(ROWS_PER_TASK / 4).zip(columns.par_row_chunks_mut(ROWS_PER_TASK / 4));
    tasks.for_each(|(block, rows)| {
        for (lane, column) in rows.col_iter_mut().enumerate().take(LANES) {
            block.iter().zip(column.iter_mut()).for_each(|(x, value)| *value = x.0[lane]);
        }
    });
}

/// Returns the product of the Google matrix and up to [`LANES`] columns.
pub fn image(chain: &MarkovChain, columns: MatRef<'_, f64>) -> Mat<f64> {
    let mut x = interleaved(columns);
    let mut image = Mat::zeros(columns.nrows(), columns.ncols());
    chain.multiply_block(1, &mut x, &mut vec![VectorBlockRow::default(); chain.size()]);
    write_back(&x, image.as_mut());
    image
}

/// Multiplies the leading columns of `matrix` by `mixing`, in place.
pub fn mix(matrix: MatMut<'_, f64>, mixing: MatRef<'_, f64>) {
    matrix.par_row_chunks_mut(ROWS_PER_TASK).for_each(|mut rows| {
        let mut mixed = Mat::zeros(rows.nrows(), mixing.ncols());
        let first = rows.rb().subcols(0, mixing.nrows());
        matmul(mixed.as_mut(), Accum::Replace, first, mixing, 1.0, Par::Seq);
        rows.rb_mut().subcols_mut(0, mixing.ncols()).copy_from(&mixed);
    });
}

pub struct KrylovBasis {
    pub vectors: Mat<f64>,
    /// The sketch of each basis vector.
    pub sketches: Mat<f64>,
    /// The sketch of `G x` for each basis vector `x` that has been expanded.
    pub images: Mat<f64>,
    sketch: RandomSketch,
    rng: RandomGenerator,
}

impl KrylovBasis {
    pub fn new(size: usize, columns: usize) -> Self {
        let mut rng = generator(0, 0);
        let sketch = RandomSketch::new(size, columns, &mut rng);
        Self {
            vectors: Mat::zeros(size, columns),
            sketches: Mat::zeros(sketch.rows, columns),
            images: Mat::zeros(sketch.rows, columns),
            sketch,
            rng,
        }
    }

    /// Sets the next block of vectors to `G^power` times the block that starts at column `first`.
    pub fn expand(&mut self, chain: &MarkovChain, power: u32, first: usize, width: usize) {
        let mut spare = vec![VectorBlockRow::default(); chain.size()];
        for first in (first..first + width).step_by(LANES) {
            let mut x = interleaved(self.vectors.subcols(first, LANES));
            chain.multiply_block(1, &mut x, &mut spare);
            self.images.as_mut().subcols_mut(first, LANES).copy_from(self.sketch.of_rows(&x));
            chain.multiply_block(power - 1, &mut x, &mut spare);
            write_back(&x, self.vectors.as_mut().subcols_mut(first + width, LANES));
        }
    }

    /// Replaces the leading basis vectors by the linear combinations that `mixing` gives.
    pub fn mix(&mut self, mixing: MatRef<'_, f64>) {
        for matrix in [&mut self.vectors, &mut self.sketches, &mut self.images] {
            mix(matrix.as_mut(), mixing);
        }
    }

    pub fn copy_block(&mut self, from: usize, to: usize, width: usize) {
        for matrix in [&mut self.vectors, &mut self.sketches] {
            let block = matrix.subcols(from, width).to_owned();
            matrix.as_mut().subcols_mut(to, width).copy_from(&block);
        }
    }

    /// Orthonormalises the block at `first` against all earlier vectors, and returns the old
    /// block's coefficients in the new basis. A dependent column is replaced by a random one.
    pub fn orthonormalise(&mut self, first: usize, width: usize) -> Mat<f64> {
        let mut coefficients = Mat::zeros(first + width, width);
        let mut triangle = Mat::<f64>::identity(width, width);
        let mut block_sketch = self.sketch.of(self.vectors.subcols(first, width));
        let mut overlaps = self.sketches.subcols(0, first).transpose() * &block_sketch;
        for _ in 0..5 {
            let lengths: Vec<f64> =
                block_sketch.col_iter().map(|column| column.norm_l2()).collect();
            // The sketches are only nearly orthonormal, and one refinement step corrects for that.
            let earlier = self.sketches.subcols(0, first);
            overlaps += earlier.transpose() * (&block_sketch - earlier * &overlaps);
            self.subtract(first, overlaps.as_ref());
            let mut upper = coefficients.as_mut().subrows_mut(0, first);
            upper += &overlaps * &triangle;
            triangle = self.orthonormalise_within(first, &lengths) * triangle;
            block_sketch = self.sketch.of(self.vectors.subcols(first, width));
            overlaps = self.sketches.subcols(0, first).transpose() * &block_sketch;
            let within =
                block_sketch.transpose() * &block_sketch - Mat::<f64>::identity(width, width);
            if overlaps.norm_max().max(within.norm_max()) <= ORTHOGONAL_ENOUGH {
                break;
            }
        }
        self.sketches.as_mut().subcols_mut(first, width).copy_from(&block_sketch);
        coefficients.as_mut().subrows_mut(first, width).copy_from(&triangle);
        coefficients
    }

    fn subtract(&mut self, first: usize, overlaps: MatRef<'_, f64>) {
        self.vectors.as_mut().par_row_chunks_mut(ROWS_PER_TASK).for_each(|rows| {
            let (earlier, rest) = rows.split_at_col_mut(first);
            let block = rest.subcols_mut(0, overlaps.ncols());
            matmul(block, Accum::Add, earlier.rb(), overlaps, -1.0, Par::Seq);
        });
    }

    /// Runs Gram-Schmidt on a block's sketch, applies it to the block, and returns the factor R.
    fn orthonormalise_within(&mut self, first: usize, lengths_before: &[f64]) -> Mat<f64> {
        let width = lengths_before.len();
        let mut block_sketch = self.sketch.of(self.vectors.subcols(first, width));
        let mut triangle = Mat::<f64>::zeros(width, width);
        let mut dependent = Vec::new();
        for column in 0..width {
            for earlier in (0..column).chain(0..column) {
                let (done, rest) = block_sketch.as_mut().split_at_col_mut(column);
                let done = done.rb().col(earlier);
                let mut current = rest.col_mut(0);
                let overlap = done.transpose() * current.rb();
                current -= done * overlap;
                triangle[(earlier, column)] += overlap;
            }
            let length = block_sketch.col(column).norm_l2();
            let is_dependent = length <= 1e-14 * lengths_before[column] || length < 1e-200;
            if is_dependent {
                dependent.push(column);
            }
            triangle[(column, column)] = if is_dependent { 1.0 } else { length };
            for value in block_sketch.col_mut(column).iter_mut() {
                *value = if is_dependent { 0.0 } else { *value / length };
            }
        }
        // Unlike multiplying by an inverse, solving keeps `block = basis * triangle` accurate.
        let block = self.vectors.as_mut().subcols_mut(first, width);
        block.par_row_chunks_mut(ROWS_PER_TASK).for_each(|rows| {
            solve_lower_triangular_in_place(triangle.transpose(), rows.transpose_mut(), Par::Seq);
        });
        for column in dependent {
            triangle[(column, column)] = 0.0;
            for value in self.vectors.col_mut(first + column).iter_mut() {
                *value = self.rng.random::<f64>() - 0.5;
            }
        }
        triangle
    }
}
