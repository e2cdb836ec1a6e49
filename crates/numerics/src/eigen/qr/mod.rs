//! Finds the eigenvalues of a Hessenberg matrix by the multishift QR algorithm with early deflation
//! (Braman, Byers and Mathias, 2002).
//!
//! faer has this algorithm only behind its own reduction to Hessenberg form, which would repeat the
//! slowest step of a dense solve. No vectors are wanted here, so a step updates only the diagonal
//! block whose eigenvalues are still unknown.

mod bulge;
mod deflation;
mod schur;
mod square;

use std::ops::Range;

use faer::prelude::*;
use moveweave_progress::Progress;

use self::bulge::{ShiftPair, sweep};
use self::square::SquareMatrix;
use super::packed::{Complex, UNCONVERGED};
use crate::SolveError;

/// The most pairs of shifts in one sweep.
const SHIFT_PAIRS: usize = 16;
/// The number of rows at the end of a block in which converged eigenvalues are sought.
const WINDOW: usize = 64;
/// A window that gave this many eigenvalues is likely to give more without a sweep.
const WORTH_ANOTHER_WINDOW: usize = WINDOW / 8;
/// After this many sweeps without an eigenvalue, the next takes other shifts, to break a cycle.
const SWEEPS_PER_CYCLE: usize = 10;
const MOST_SWEEPS: usize = 30 * SWEEPS_PER_CYCLE;

/// Returns all eigenvalues, unsorted. A complex eigenvalue with a positive imaginary part is
/// followed by its conjugate. The entries below the first subdiagonal are taken as zeros.
pub fn eigenvalues(
    hessenberg: MatRef<'_, f64>,
    progress: &Progress,
) -> Result<Vec<Complex>, SolveError> {
    let size = hessenberg.nrows();
    let mut matrix = SquareMatrix::of_hessenberg(hessenberg);
    let negligible = 2.0 * f64::EPSILON * matrix.view().norm_max();

    let mut values = Vec::with_capacity(size);
    let mut idle_sweeps = 0;
    while values.len() < size {
        progress.step("solving for all eigenvalues", values.len() as u64, Some(size as u64))?;
        let block = last_unreduced_block(&mut matrix, size - values.len(), negligible);
        let window = deflation::deflate(&mut matrix, block.clone(), negligible)?;
        values.extend_from_slice(&window.converged);

        idle_sweeps = if window.converged.is_empty() { idle_sweeps + 1 } else { 0 };
        if idle_sweeps > MOST_SWEEPS {
            return Err(UNCONVERGED);
        }
        let block = block.start..size - values.len();
        if window.converged.len() < WORTH_ANOTHER_WINDOW && block.len() > WINDOW {
            let shifts = match idle_sweeps % SWEEPS_PER_CYCLE == SWEEPS_PER_CYCLE - 1 {
                true => vec![ShiftPair::exceptional(&matrix, block.end)],
                false => ShiftPair::of_last(&window.estimates, SHIFT_PAIRS),
            };
            sweep(&mut matrix, block, &shifts);
        }
    }
    Ok(values)
}

/// Returns the rows of the diagonal block that ends at `end` and has no negligible subdiagonal
/// entry. The entry that separates it from the block above becomes 0.
fn last_unreduced_block(matrix: &mut SquareMatrix, end: usize, negligible: f64) -> Range<usize> {
    let start = (1..end).rev().find(|&row| matrix[(row, row - 1)].abs() <= negligible);
    start.inspect(|&row| matrix[(row, row - 1)] = 0.0).unwrap_or(0)..end
}
