//! Finds the eigenvectors of a Hessenberg matrix H for many known eigenvalues, by Hyman's method.
//!
//! Row k of `(H - value I) x = 0` gives component k - 1 of x from the later components, so the last
//! component determines all others. Only the first row is left unsatisfied. The result is therefore
//! one step of inverse iteration from the first unit vector. All eigenvalues share the sums over
//! H, which makes most of the work a matrix product.

use faer::Accum;
use faer::linalg::matmul::matmul;
use faer::prelude::*;

use super::packed::{Complex, columns_of};

/// The number of rows whose sums over all later components are one matrix product.
const ROWS_PER_BLOCK: usize = 32;
/// A vector is scaled down when a component exceeds this, long before it could overflow.
pub const LARGEST_COMPONENT: f64 = 1e100;
/// Scaling turns smaller components into zeros, because subnormal numbers are slow.
const SMALLEST_COMPONENT: f64 = 1e-100;

/// Returns a unit eigenvector for each of the `values`, packed into real columns. The values must
/// hold whole conjugate pairs. Equal values get equal vectors.
pub fn eigenvectors(hessenberg: MatRef<'_, f64>, values: &[Complex]) -> Mat<f64> {
    let size = hessenberg.nrows();
    // Column k has component k of every vector. Until it is known, it has the sums of row k + 1.
    let mut components = Mat::zeros(values.len(), size);
    for (index, value) in values.iter().enumerate() {
        components[(index, size - 1)] = f64::from(value.im >= 0.0);
    }

    let mut end = size;
    while end > 1 {
        let start = end.saturating_sub(ROWS_PER_BLOCK).max(1);
        let (unknown, known) = components.as_mut().split_at_col_mut(end - 1);
        // Column `end - 1` of H is left to the single rows, since it may reach below the diagonal.
        let (later, entries) = (known.rb().get(.., 1..), hessenberg.get(start..end, end..));
        let sums = unknown.get_mut(.., start - 1..);
        matmul(sums, Accum::Replace, later, entries.transpose(), 1.0, Par::Seq);
        for row in (start..end).rev() {
            solve_row(hessenberg, values, &mut components, row, end);
            scale_down_large_vectors(values, &mut components, row - 1, start - 1);
        }
        end = start;
    }

    let mut vectors = components.transpose().to_owned();
    for index in (0..values.len()).filter(|&index| values[index].im >= 0.0) {
        let mut vector = vectors.get_mut(.., columns_of(values, index));
        vector /= vector.norm_l2();
    }
    vectors
}

/// Finds component `row - 1` of every vector. On entry, that column of `components` holds the sums
/// over row `row` of H from column `end` on.
fn solve_row(
    hessenberg: MatRef<'_, f64>,
    values: &[Complex],
    components: &mut Mat<f64>,
    row: usize,
    end: usize,
) {
    let (unknown, known) = components.as_mut().split_at_col_mut(row);
    let mut sums = unknown.col_mut(row - 1);
    let (within, entries) = (known.rb().get(.., ..end - row), hessenberg.get(row, row..end));
    matmul(sums.rb_mut(), Accum::Add, within, entries.transpose(), 1.0, Par::Seq);

    // Replacing a negligible subdiagonal entry changes H no more than its rounding errors do.
    let below = hessenberg[(row, row - 1)];
    let factor = below.abs().max(f64::EPSILON / 8.0).copysign(below).recip();
    let own = known.rb().col(0);
    for (index, value) in values.iter().enumerate() {
        let columns = columns_of(values, index);
        let partner = if index == columns.start { columns.end - 1 } else { columns.start };
        let times_value = value.re * own[index] - value.im * own[partner];
        sums[index] = (times_value - sums[index]) * factor;
    }
}

/// Scales each vector whose component `newest` is too large, with its sums from column `first` on.
fn scale_down_large_vectors(
    values: &[Complex],
    components: &mut Mat<f64>,
    newest: usize,
    first: usize,
) {
    for index in 0..values.len() {
        let modulus = components[(index, newest)].abs();
        if modulus > LARGEST_COMPONENT {
            for part in components.get_mut(columns_of(values, index), first..).row_iter_mut() {
                for x in part.iter_mut() {
                    *x = if x.abs() < SMALLEST_COMPONENT * modulus { 0.0 } else { *x / modulus };
                }
            }
        }
    }
}
