//! The eigenpairs of largest modulus of a Google matrix.
//!
//! A restarted block Arnoldi method finds the dominant invariant subspace of a power of G, in which
//! the wanted eigenvalues stand far apart, so that a short basis converges. The pairs are then
//! taken from G itself on that subspace, which separates those that the power makes equal. Nothing
//! is returned without its true residual.

mod basis;
mod inverse_iteration;
mod krylov;
mod memory;
mod modes;
mod pairs;
mod sketch;

use faer::Mat;
pub use faer::c64 as Complex;
pub use memory::available_memory;
use moveweave_progress::Progress;
pub use pairs::Eigenpairs;

use self::inverse_iteration::Hessenberg;
use self::krylov::{Attempt, Plan};
use self::modes::Modes;
use crate::{LANES, MarkovChain, SolveError};

/// The largest residual `|G x - lambda x|` of a pair that is returned.
pub const TOLERANCE: f64 = 1e-8;
/// Up to this size a dense solve takes over where the Krylov method fails.
const DENSE_FALLBACK: usize = 5000;
const ATTEMPTS: usize = 10;

/// The `count` pairs of largest modulus, within `memory` bytes.
pub fn largest(
    chain: &MarkovChain,
    count: usize,
    memory: u64,
    progress: &Progress,
) -> Result<Eigenpairs, SolveError> {
    let size = chain.size();
    let count = count.min(chain.size());
    let mut plan = Plan::for_count(count);
    let mut error = f64::INFINITY;
    for _ in 0..ATTEMPTS {
        if 2 * plan.columns() > size {
            break;
        }
        check_memory(plan.bytes(size), memory)?;
        plan = match krylov::attempt(chain, &plan, progress)? {
            // Eigenvalues this small are often a defective 0, which the dense solve blurs less.
            Attempt::Done(pairs)
                if size <= DENSE_FALLBACK && pairs.values[count - 1].norm() < 1e-3 =>
            {
                break;
            }
            Attempt::Done(pairs) => return Ok(pairs),
            Attempt::PowerTooHigh(power) => plan.at_most(power),
            Attempt::PowerTooLow(power) => Plan { power, ..plan },
            Attempt::BlockTooNarrow => plan.widened(),
            Attempt::Slow(left) => {
                error = left;
                Plan { length: 2 * plan.length, ..plan }
            }
            Attempt::Inexact(left) => {
                error = left;
                if plan.power > 1 { plan.at_most(plan.power * 2 / 3) } else { plan.widened() }
            }
        };
    }
    if size > DENSE_FALLBACK && 2 * plan.columns() <= size {
        return Err(SolveError::Unconverged { what: "the eigensolver", error });
    }
    check_memory(dense_bytes(size), memory)?;
    dense(chain, count, progress)
}

fn check_memory(needed: u64, available: u64) -> Result<(), SolveError> {
    if needed > available {
        return Err(SolveError::TooLarge { needed, available });
    }
    Ok(())
}

fn dense_bytes(size: usize) -> u64 {
    8 * 8 * (size as u64).pow(2)
}

/// The same pairs from the whole matrix.
pub fn dense(
    chain: &MarkovChain,
    count: usize,
    progress: &Progress,
) -> Result<Eigenpairs, SolveError> {
    progress.step("solving for all eigenvalues", 0, None)?;
    let size = chain.size();
    let mut matrix = Mat::identity(size, size);
    for first in (0..size).step_by(LANES) {
        let image = basis::image(chain, matrix.subcols(first, LANES.min(size - first)));
        matrix.as_mut().subcols_mut(first, image.ncols()).copy_from(image);
    }
    let mut modes = Modes::of(matrix.as_ref())?;
    modes.keep_leading(count);

    // Back substitution can lose a vector whose eigenvalue is nearly defective.
    let residuals = Eigenpairs::measure(chain, modes.clone(), usize::MAX, progress)?.residuals;
    let is_lost = |&index: &usize| {
        modes.values[index].im >= 0.0
            && (residuals[index].is_nan() || residuals[index] > TOLERANCE / 10.0)
    };
    let lost: Vec<usize> = (0..residuals.len()).filter(is_lost).collect();
    if !lost.is_empty() {
        let form = Hessenberg::of(matrix);
        for index in lost {
            progress.check()?;
            modes.replace_vector(
                index,
                form.eigenvector(modes.values[index], index as u64).as_ref(),
            );
        }
    }

    let pairs = Eigenpairs::measure(chain, modes, count, progress)?;
    match pairs.worst_residual() {
        ..=TOLERANCE => Ok(pairs),
        error => Err(SolveError::Unconverged { what: "the dense eigensolver", error }),
    }
}
