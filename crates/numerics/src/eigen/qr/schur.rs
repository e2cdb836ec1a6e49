//! The real Schur form of a small Hessenberg matrix, by QR steps with two shifts.

use std::ops::Range;

use super::bulge::{BulgeChase, ShiftPair};
use super::square::SquareMatrix;
use super::{MOST_SWEEPS, SWEEPS_PER_CYCLE, last_unreduced_block};
use crate::SolveError;
use crate::eigen::packed::{Complex, UNCONVERGED};

/// Makes a Hessenberg matrix triangular but for diagonal blocks of two rows, and returns the
/// orthogonal matrix of the transformation.
pub fn reduce(matrix: &mut SquareMatrix, negligible: f64) -> Result<SquareMatrix, SolveError> {
    let size = matrix.size();
    let mut product = SquareMatrix::identity(size);
    let mut end = size;
    let mut sweeps = 0;
    while end > 0 {
        let block = last_unreduced_block(matrix, end, negligible);
        if block.len() <= 2 {
            (end, sweeps) = (block.start, 0);
            continue;
        }
        sweeps += 1;
        let shifts = match sweeps {
            MOST_SWEEPS.. => return Err(UNCONVERGED),
            _ if sweeps % SWEEPS_PER_CYCLE == 0 => ShiftPair::exceptional(matrix, end),
            _ => ShiftPair(eigenvalues_of_two_rows(matrix, end - 2)),
        };
        let rows = block.start..block.end - 1;
        let mut chase = BulgeChase { matrix, block, updated: 0..size, product: &mut product };
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for row in rows {
                    chase.step(row, shifts);
                }
            },
        );
    }
    Ok(product)
}

/// Returns the rows of the diagonal block of a Schur form that ends at `end`.
pub fn block_before(schur: &SquareMatrix, end: usize) -> Range<usize> {
    end - 1 - usize::from(end > 1 && schur[(end - 1, end - 2)] != 0.0)..end
}

/// Returns the eigenvalues of a Schur form, in the order of its rows.
pub fn eigenvalues(schur: &SquareMatrix) -> Vec<Complex> {
    let mut values = Vec::new();
    while values.len() < schur.size() {
        let row = values.len();
        if schur[(row + 1, row)] == 0.0 {
            values.push(schur[(row, row)].into());
        } else {
            values.extend(eigenvalues_of_two_rows(schur, row));
        }
    }
    values
}

fn eigenvalues_of_two_rows(matrix: &SquareMatrix, first: usize) -> [Complex; 2] {
    let [upper, lower] = [first, first + 1].map(|row| matrix[(row, row)]);
    let (mean, half_gap) = (upper.midpoint(lower), (upper - lower) / 2.0);
    let square = half_gap * half_gap + matrix[(first, first + 1)] * matrix[(first + 1, first)];
    let root = square.abs().sqrt();
    if square >= 0.0 {
        [(mean + root).into(), (mean - root).into()]
    } else {
        [Complex::new(mean, root), Complex::new(mean, -root)]
    }
}
