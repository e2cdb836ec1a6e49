//! A Krylov basis that is orthonormal under a sketch.

use faer::linalg::matmul::matmul;
use faer::prelude::*;
use faer::{Accum, Mat, Par};
use rand::RngExt;
use rayon::prelude::*;

use super::sketch::Sketch;
use crate::random::{Generator, generator};
use crate::{LANES, Lanes, MarkovChain};

/// Rows that one task multiplies, so that its part of a block stays in the cache.
const ROWS_A_TASK: usize = 1024;
/// Overlaps up to this are left. The Arnoldi relation holds whatever they are.
const ORTHOGONAL_ENOUGH: f64 = 1e-6;

/// Up to [`LANES`] columns, a row at a time.
fn interleaved(columns: MatRef<'_, f64>) -> Vec<Lanes> {
    let mut lanes = vec![Lanes::default(); columns.nrows()];
    lanes.par_chunks_mut(ROWS_A_TASK / 4).zip(columns.par_row_chunks(ROWS_A_TASK / 4)).for_each(
        |(lanes, rows)| {
            for (lane, column) in rows.col_iter().enumerate().take(LANES) {
                lanes.iter_mut().zip(column.iter()).for_each(|(x, &value)| x.0[lane] = value);
            }
        },
    );
    lanes
}

fn write_back(lanes: &[Lanes], columns: MatMut<'_, f64>) {
    lanes.par_chunks(ROWS_A_TASK / 4).zip(columns.par_row_chunks_mut(ROWS_A_TASK / 4)).for_each(
        |(lanes, rows)| {
            for (lane, column) in rows.col_iter_mut().enumerate().take(LANES) {
                lanes.iter().zip(column.iter_mut()).for_each(|(x, value)| *value = x.0[lane]);
            }
        },
    );
}

/// G times up to [`LANES`] columns.
pub fn image(chain: &MarkovChain, columns: MatRef<'_, f64>) -> Mat<f64> {
    let mut x = interleaved(columns);
    let mut image = Mat::zeros(columns.nrows(), columns.ncols());
    chain.multiply_block(1, &mut x, &mut vec![Lanes::default(); chain.size()]);
    write_back(&x, image.as_mut());
    image
}

/// Replaces the first columns of `matrix` by its first columns times `mixing`, in place.
pub fn mix(matrix: MatMut<'_, f64>, mixing: MatRef<'_, f64>) {
    matrix.par_row_chunks_mut(ROWS_A_TASK).for_each(|mut rows| {
        let mut mixed = Mat::zeros(rows.nrows(), mixing.ncols());
        let first = rows.rb().subcols(0, mixing.nrows());
        matmul(mixed.as_mut(), Accum::Replace, first, mixing, 1.0, Par::Seq);
        rows.rb_mut().subcols_mut(0, mixing.ncols()).copy_from(&mixed);
    });
}

pub struct Basis {
    pub vectors: Mat<f64>,
    /// The sketch of each vector.
    pub shadows: Mat<f64>,
    /// The sketch of G times each vector that has been expanded.
    pub images: Mat<f64>,
    sketch: Sketch,
    rng: Generator,
}

impl Basis {
    pub fn new(size: usize, columns: usize) -> Self {
        let mut rng = generator(0, 0);
        let sketch = Sketch::new(size, columns, &mut rng);
        Self {
            vectors: Mat::zeros(size, columns),
            shadows: Mat::zeros(sketch.rows(), columns),
            images: Mat::zeros(sketch.rows(), columns),
            sketch,
            rng,
        }
    }

    /// Makes the next block `G^power` times the one at `first`.
    pub fn expand(&mut self, chain: &MarkovChain, power: u32, first: usize, width: usize) {
        let mut spare = vec![Lanes::default(); chain.size()];
        for first in (first..first + width).step_by(LANES) {
            let mut x = interleaved(self.vectors.subcols(first, LANES));
            chain.multiply_block(1, &mut x, &mut spare);
            self.images.as_mut().subcols_mut(first, LANES).copy_from(self.sketch.of_lanes(&x));
            chain.multiply_block(power - 1, &mut x, &mut spare);
            write_back(&x, self.vectors.as_mut().subcols_mut(first + width, LANES));
        }
    }

    /// Replaces the first vectors by their combinations.
    pub fn mix(&mut self, mixing: MatRef<'_, f64>) {
        for matrix in [&mut self.vectors, &mut self.shadows, &mut self.images] {
            mix(matrix.as_mut(), mixing);
        }
    }

    pub fn copy_block(&mut self, from: usize, to: usize, width: usize) {
        for matrix in [&mut self.vectors, &mut self.shadows] {
            let block = matrix.subcols(from, width).to_owned();
            matrix.as_mut().subcols_mut(to, width).copy_from(&block);
        }
    }

    /// Makes the block at `first` orthonormal to all before it, and returns what the block was in
    /// terms of the basis up to its own end. A column that brings nothing new becomes a random one.
    pub fn orthonormalise(&mut self, first: usize, width: usize) -> Mat<f64> {
        let mut coefficients = Mat::zeros(first + width, width);
        let mut triangle = Mat::<f64>::identity(width, width);
        let mut shadow = self.sketch.of(self.vectors.subcols(first, width));
        let mut overlaps = self.shadows.subcols(0, first).transpose() * &shadow;
        for _ in 0..5 {
            let lengths: Vec<f64> = shadow.col_iter().map(|column| column.norm_l2()).collect();
            // The shadows are only nearly orthonormal, and one refinement makes up for it.
            let earlier = self.shadows.subcols(0, first);
            overlaps += earlier.transpose() * (&shadow - earlier * &overlaps);
            self.subtract(first, overlaps.as_ref());
            let mut upper = coefficients.as_mut().subrows_mut(0, first);
            upper += &overlaps * &triangle;
            triangle = self.orthonormalise_within(first, &lengths) * triangle;
            shadow = self.sketch.of(self.vectors.subcols(first, width));
            overlaps = self.shadows.subcols(0, first).transpose() * &shadow;
            let within = shadow.transpose() * &shadow - Mat::<f64>::identity(width, width);
            if overlaps.norm_max().max(within.norm_max()) <= ORTHOGONAL_ENOUGH {
                break;
            }
        }
        self.shadows.as_mut().subcols_mut(first, width).copy_from(&shadow);
        coefficients.as_mut().subrows_mut(first, width).copy_from(&triangle);
        coefficients
    }

    fn subtract(&mut self, first: usize, overlaps: MatRef<'_, f64>) {
        self.vectors.as_mut().par_row_chunks_mut(ROWS_A_TASK).for_each(|rows| {
            let (earlier, rest) = rows.split_at_col_mut(first);
            let block = rest.subcols_mut(0, overlaps.ncols());
            matmul(block, Accum::Add, earlier.rb(), overlaps, -1.0, Par::Seq);
        });
    }

    /// Gram-Schmidt on the block's sketch, then the same steps on the block. Returns their
    /// triangle.
    fn orthonormalise_within(&mut self, first: usize, lengths_before: &[f64]) -> Mat<f64> {
        let width = lengths_before.len();
        let mut shadow = self.sketch.of(self.vectors.subcols(first, width));
        let mut triangle = Mat::<f64>::zeros(width, width);
        let mut lost = Vec::new();
        for column in 0..width {
            for earlier in (0..column).chain(0..column) {
                let (done, rest) = shadow.as_mut().split_at_col_mut(column);
                let done = done.rb().col(earlier);
                let mut current = rest.col_mut(0);
                let overlap = done.transpose() * current.rb();
                current -= done * overlap;
                triangle[(earlier, column)] += overlap;
            }
            let length = shadow.col(column).norm_l2();
            let is_lost = length <= 1e-14 * lengths_before[column] || length < 1e-200;
            if is_lost {
                lost.push(column);
            }
            triangle[(column, column)] = if is_lost { 1.0 } else { length };
            shadow
                .col_mut(column)
                .iter_mut()
                .for_each(|value| *value = if is_lost { 0.0 } else { *value / length });
        }
        // Solving, unlike multiplying by an inverse, keeps block = basis * triangle exact to
        // rounding.
        self.vectors.as_mut().subcols_mut(first, width).par_row_chunks_mut(ROWS_A_TASK).for_each(
            |rows| {
                faer::linalg::triangular_solve::solve_lower_triangular_in_place(
                    triangle.transpose(),
                    rows.transpose_mut(),
                    Par::Seq,
                );
            },
        );
        for column in lost {
            triangle[(column, column)] = 0.0;
            self.vectors
                .col_mut(first + column)
                .iter_mut()
                .for_each(|value| *value = self.rng.random::<f64>() - 0.5);
        }
        triangle
    }
}
