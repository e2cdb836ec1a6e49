//! The QR step with two shifts, which chases a bulge of three rows down a Hessenberg matrix.

use std::ops::Range;

use faer::prelude::*;

use super::square::{SmallReflector, SquareMatrix};
use crate::eigen::packed::Complex;

/// The number of rows by which each bulge of a sweep follows the one before it.
const SPACING: usize = 3;
/// The number of rows that the bulges move before the rest of the matrix is updated.
const ROWS_PER_SLAB: usize = 48;

/// Two shifts, which are both real or a conjugate pair.
#[derive(Clone, Copy)]
pub struct ShiftPair(pub [Complex; 2]);

impl ShiftPair {
    /// Pairs up the last of some eigenvalues, whose conjugate pairs must be adjacent.
    pub fn of_last(values: &[Complex], most: usize) -> Vec<Self> {
        let mut single = None;
        let pairs = values.iter().rev().filter_map(|&value| match value.im {
            0.0 => match single.take() {
                Some(other) => Some(Self([value, other])),
                None => single.replace(value).and(None),
            },
            im => (im > 0.0).then(|| Self([value, value.conj()])),
        });
        pairs.take(most).collect()
    }

    /// Returns arbitrary shifts of the scale of the block that ends at `end` and has three rows or
    /// more. They serve where the usual shifts make no progress.
    pub fn exceptional(matrix: &SquareMatrix, end: usize) -> Self {
        let scale = matrix[(end - 1, end - 2)].abs() + matrix[(end - 2, end - 3)].abs();
        let shift = Complex::new(matrix[(end - 1, end - 1)] + 0.75 * scale, 0.66 * scale);
        Self([shift, shift.conj()])
    }

    /// Returns the first column of `(H - a I)(H - b I)`, for the block that starts at `first`.
    #[inline(always)]
    fn first_column(self, matrix: &SquareMatrix, first: usize) -> [f64; 3] {
        let entry = |row: usize, column: usize| matrix[(first + row, first + column)];
        let Self([a, b]) = self;
        let [less_a, less_b] = [a, b].map(|shift| entry(0, 0) - shift.re);
        [
            less_a * less_b - a.im * b.im + entry(0, 1) * entry(1, 0),
            entry(1, 0) * (less_a + (entry(1, 1) - b.re)),
            entry(1, 0) * entry(2, 1),
        ]
    }
}

/// The part of a matrix that a chase updates, and the product of the chase's reflectors.
pub struct BulgeChase<'a> {
    pub matrix: &'a mut SquareMatrix,
    /// The rows of the unreduced block in which the bulges move.
    pub block: Range<usize>,
    /// The first row and the columns up to which the matrix is updated.
    pub updated: Range<usize>,
    /// The product of the reflectors, over the coordinates of `updated`.
    pub product: &'a mut SquareMatrix,
}

impl BulgeChase<'_> {
    /// Moves a bulge down by one row from `row`, or creates it at the block's first row.
    #[inline(always)]
    pub fn step(&mut self, row: usize, shifts: ShiftPair) {
        let Self { matrix, block, updated, product } = self;
        let rows = row..block.end.min(row + 3);
        let mut column = match row == block.start {
            true => shifts.first_column(matrix, row),
            false => [0, 1, 2].map(|below| matrix[(row + below, row - 1)]),
        };
        column[rows.len()..].fill(0.0);

        let found = SmallReflector::onto_first_axis(column);
        if row > block.start {
            rows.for_each(|below| matrix[(below, row - 1)] = 0.0);
            matrix[(row, row - 1)] = found.map_or(column[0], |(_, image)| image);
        }
        if let Some((reflector, _)) = found {
            matrix.reflect_rows(reflector, row, row..updated.end);
            matrix.reflect_columns(reflector, row, updated.start..block.end.min(row + 4));
            product.reflect_columns(reflector, row - updated.start, 0..updated.len());
        }
    }
}

/// Makes a QR step with each pair of shifts. The bulges move down the block together, so that
/// matrix products can apply their reflectors to the entries far from the diagonal.
pub fn sweep(matrix: &mut SquareMatrix, block: Range<usize>, shifts: &[ShiftPair]) {
    let tail = SPACING * shifts.len().saturating_sub(1);
    let bulge_rows = block.start..block.end - 1;
    for first in (bulge_rows.start..bulge_rows.end + tail).step_by(ROWS_PER_SLAB) {
        let leading_rows = first..first + ROWS_PER_SLAB;
        let slab = first.saturating_sub(tail).max(block.start)..block.end.min(leading_rows.end + 2);
        let mut product = SquareMatrix::identity(slab.len());
        let mut chase = BulgeChase {
            matrix,
            block: block.clone(),
            updated: slab.clone(),
            product: &mut product,
        };
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for leading in leading_rows {
                    for (behind, &pair) in (0..=leading).step_by(SPACING).zip(shifts) {
                        if bulge_rows.contains(&(leading - behind)) {
                            chase.step(leading - behind, pair);
                        }
                    }
                }
            },
        );

        let mut right = matrix.view_mut().get_mut(slab.clone(), slab.end..block.end);
        right.copy_from(product.view().transpose() * right.rb());
        let mut above = matrix.view_mut().get_mut(block.start..slab.start, slab);
        above.copy_from(above.rb() * product.view());
    }
}
