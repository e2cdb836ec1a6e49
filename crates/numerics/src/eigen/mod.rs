//! Finds the eigenpairs of a Google matrix G that have the largest modulus.
//!
//! A restarted block Arnoldi method finds the dominant invariant subspace of a power of G, in which
//! the wanted eigenvalues stand far apart, so that a short basis converges. The pairs are then
//! taken from G itself on that subspace, which separates eigenvalues that the power makes equal.
//! Every returned pair is checked by its true residual.

mod basis;
mod dense;
mod hessenberg;
mod hyman;
mod krylov;
mod memory;
mod packed;
mod pairs;
mod qr;
mod sketch;

pub use dense::dense;
pub use memory::available_memory;
use moveweave_progress::Progress;
pub use packed::Complex;
pub use pairs::Eigenpairs;

use self::krylov::{ArnoldiOutcome, ArnoldiSettings};
use crate::{MarkovChain, SolveError};

/// The largest matrix size for which a dense solve takes over when the Krylov method fails.
const MAX_DENSE_FALLBACK_SIZE: usize = 5000;
const ATTEMPTS: usize = 10;

/// Returns the `count` eigenpairs of largest modulus, using at most `memory` bytes.
pub fn largest(
    chain: &MarkovChain,
    count: usize,
    memory: u64,
    progress: &Progress,
) -> Result<Eigenpairs, SolveError> {
    let size = chain.size();
    let count = count.min(size);
    let mut settings = ArnoldiSettings::for_count(count);
    let mut error = f64::INFINITY;
    for _ in 0..ATTEMPTS {
        if 2 * settings.columns() > size {
            break;
        }
        check_memory(settings.bytes(size), memory)?;
        settings = match krylov::attempt(chain, &settings, progress)? {
            // Eigenvalues this small are often a defective 0, which the dense solve finds better.
            ArnoldiOutcome::Done(pairs)
                if size <= MAX_DENSE_FALLBACK_SIZE && pairs.values[count - 1].norm() < 1e-3 =>
            {
                break;
            }
            ArnoldiOutcome::Done(pairs) => return Ok(pairs),
            ArnoldiOutcome::PowerTooHigh(power) => settings.at_most(power),
            ArnoldiOutcome::PowerTooLow(power) => ArnoldiSettings { power, ..settings },
            ArnoldiOutcome::BlockTooNarrow => settings.widened(),
            ArnoldiOutcome::Slow(left) => {
                error = left;
                ArnoldiSettings { length: 2 * settings.length, ..settings }
            }
            ArnoldiOutcome::Inexact(left) => {
                error = left;
                if settings.power > 1 {
                    settings.at_most(settings.power * 2 / 3)
                } else {
                    settings.widened()
                }
            }
        };
    }
    if size > MAX_DENSE_FALLBACK_SIZE && 2 * settings.columns() <= size {
        return Err(SolveError::Unconverged { what: "the eigensolver", error });
    }
    let dense_bytes = 8 * 8 * (size as u64).pow(2);
    check_memory(dense_bytes, memory)?;
    dense(chain, count, progress)
}

fn check_memory(needed: u64, available: u64) -> Result<(), SolveError> {
    if needed > available { Err(SolveError::TooLarge { needed, available }) } else { Ok(()) }
}
