//! The stationary vector of a chain, by restarted GMRES on `(I - G) x = 0`.
//!
//! Unlike power steps this is not misled by a second eigenvalue near 1, and it handles periodic
//! chains. Where several vectors are stationary it gives the long-run average from the start.

use faer::prelude::*;
use faer::{Col, Mat};
use moveweave_progress::Progress;

use crate::{Chain, SolveError};

/// The largest error accepted, as residual over the smallest singular value met.
const TOLERANCE: f64 = 1e-9;
/// A mode with a gap of 1e-5 shows in the residual only this faintly, so it is driven this low.
const RESIDUAL_GOAL: f64 = 2e-15;
/// With damping the gap is known, and so is the residual that leaves this error.
const DAMPED_ERROR: f64 = 1e-11;
const CYCLES: usize = 60;
const BASIS_BYTES: usize = 400 << 20;

pub fn stationary(chain: &Chain, progress: &Progress) -> Result<Vec<f64>, SolveError> {
    let size = chain.size();
    let mut x = Col::from_fn(size, |i| chain.teleport()[i]);
    let (mut gap, mut residual_norm, mut steps) = (1.0f64, f64::INFINITY, 50);
    let goal = RESIDUAL_GOAL.max(DAMPED_ERROR * (1.0 - chain.alpha()));
    for _ in 0..CYCLES {
        let residual = step_minus_identity(chain, x.as_ref());
        let before = std::mem::replace(&mut residual_norm, residual.norm_l2());
        let is_at_rounding_level = residual_norm > before / 2.0 && residual_norm < 1e-13;
        if residual_norm <= goal || is_at_rounding_level {
            break;
        }
        let (correction, least_singular_value) =
            cycle(chain, residual, goal, steps.min(size), progress)?;
        x += correction;
        gap = gap.min(least_singular_value);
        // Long paths and cycles stall a short basis.
        steps = (2 * steps).min(BASIS_BYTES / (8 * size)).clamp(50, 1000);
    }
    let error = residual_norm / gap;
    if error.is_nan() || error > TOLERANCE {
        return Err(SolveError::Unconverged { what: "the stationary vector", error });
    }
    let total: f64 = x.iter().map(|x| x.max(0.0)).sum();
    Ok(x.iter().map(|x| x.max(0.0) / total).collect())
}

/// `(G - I) x`. Its sum is zero in exact arithmetic, and is kept so.
fn step_minus_identity(chain: &Chain, x: ColRef<'_, f64>) -> Col<f64> {
    let x: Vec<f64> = x.iter().copied().collect();
    let mut y = vec![0.0; x.len()];
    chain.multiply(&x, &mut y);
    y.iter_mut().zip(&x).for_each(|(y, x)| *y -= x);
    let (drift, weight) =
        y.iter().fold((0.0, f64::MIN_POSITIVE), |(sum, weight), y| (sum + y, weight + y.abs()));
    Col::from_fn(y.len(), |i| y[i] - drift * y[i].abs() / weight)
}

/// One GMRES cycle: the correction that leaves the least residual, and an estimate of the gap.
fn cycle(
    chain: &Chain,
    residual: Col<f64>,
    goal: f64,
    steps: usize,
    progress: &Progress,
) -> Result<(Col<f64>, f64), SolveError> {
    let norm = residual.norm_l2();
    let mut basis = vec![residual / norm];
    let mut triangle = Mat::<f64>::zeros(steps + 1, steps);
    let mut rotations: Vec<(f64, f64)> = Vec::new();
    let mut target = vec![norm];
    for k in 0..steps {
        progress.check()?;
        let mut next = -step_minus_identity(chain, basis[k].as_ref());
        for (i, earlier) in basis.iter().enumerate() {
            let overlap = earlier.transpose() * &next;
            zip!(&mut next, earlier).for_each(|unzip!(next, earlier)| *next -= overlap * *earlier);
            triangle[(i, k)] = overlap;
        }
        let length = next.norm_l2();
        for (i, &(cos, sin)) in rotations.iter().enumerate() {
            let (a, b) = (triangle[(i, k)], triangle[(i + 1, k)]);
            (triangle[(i, k)], triangle[(i + 1, k)]) = (cos * a + sin * b, cos * b - sin * a);
        }
        let pivot = triangle[(k, k)].hypot(length);
        if pivot < 1e-14 {
            break;
        }
        let (cos, sin) = (triangle[(k, k)] / pivot, length / pivot);
        triangle[(k, k)] = pivot;
        rotations.push((cos, sin));
        target.push(-sin * target[k]);
        target[k] *= cos;
        // Past ten digits a cycle only follows its own rounding errors.
        if target[k + 1].abs() <= (goal / 4.0).max(1e-11 * norm) || length < 1e-12 {
            break;
        }
        basis.push(next / length);
    }
    let used = rotations.len();
    let triangle = triangle.get(..used, ..used);
    let mut weights = Col::from_fn(used, |i| target[i]);
    triangle.solve_upper_triangular_in_place(weights.as_mat_mut());
    let mut correction = Col::zeros(chain.size());
    for (vector, &weight) in basis.iter().zip(weights.iter()) {
        zip!(&mut correction, vector).for_each(|unzip!(sum, term)| *sum += weight * *term);
    }
    let least = triangle.singular_values().ok().and_then(|values| values.last().copied());
    Ok((correction, least.unwrap_or(1.0)))
}
