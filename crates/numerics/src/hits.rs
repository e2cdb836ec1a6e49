use moveweave_progress::Progress;

use crate::{SolveError, SparseMatrix};

const TOLERANCE: f64 = 1e-12;
/// The number of matrix entries that the iteration may visit before it gives up.
const BUDGET: usize = 20_000_000_000;

/// Returns Kleinberg's hub and authority scores, each summing to 1, iterating from equal hubs.
///
/// Entry (i, j) of `into` is the weight of the links from j to i, and `out_of` is its transpose.
pub fn hits(
    into: &SparseMatrix,
    out_of: &SparseMatrix,
    progress: &Progress,
) -> Result<(Vec<f64>, Vec<f64>), SolveError> {
    let size = into.size();
    let mut hubs = vec![1.0 / size as f64; size];
    let mut authorities = vec![0.0; size];
    let mut next = vec![0.0; size];
    if into.entries() == 0 {
        return Ok((next, authorities));
    }
    let mut change = f64::INFINITY;
    let mut error = f64::INFINITY;
    for _ in 0..(BUDGET / (into.entries() + size)).min(1_000_000) {
        progress.check()?;
        into.multiply(&hubs, &mut authorities);
        normalise(&mut authorities);
        out_of.multiply(&authorities, &mut next);
        normalise(&mut next);
        let before = change;
        change = hubs.iter().zip(&next).map(|(a, b)| (a - b).abs()).sum();
        std::mem::swap(&mut hubs, &mut next);
        // The remaining changes form a geometric series, whose sum is large if they shrink slowly.
        error = change / (1.0 - change / before).max(1e-3);
        if error <= TOLERANCE {
            return Ok((hubs, authorities));
        }
    }
    Err(SolveError::Unconverged { what: "hubs and authorities", error })
}

fn normalise(vector: &mut [f64]) {
    let total: f64 = vector.iter().sum();
    vector.iter_mut().for_each(|value| *value /= total);
}
