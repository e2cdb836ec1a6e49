//! Finds the stationary vector of a Markov chain by restarted GMRES on `(I - G) x = 0`.
//!
//! Unlike power iteration, GMRES is not misled by a second eigenvalue near 1, and it handles
//! periodic chains. If several vectors are stationary, the result is the long-run average from the
//! teleport distribution.

use faer::prelude::*;
use moveweave_progress::Progress;

use crate::{MarkovChain, SolveError};

/// The largest accepted error, estimated as the residual over the smallest singular value seen.
const TOLERANCE: f64 = 1e-9;
/// The target residual. An eigenvector with a spectral gap of 1e-5 barely shows in a larger one.
const RESIDUAL_GOAL: f64 = 2e-15;
/// The target error of a damped chain, whose known spectral gap turns this into a target residual.
const DAMPED_ERROR: f64 = 1e-11;
const CYCLES: usize = 60;
const BASIS_BYTES: usize = 400 << 20;

pub fn stationary(chain: &MarkovChain, progress: &Progress) -> Result<Vec<f64>, SolveError> {
    let size = chain.size();
    let mut x = chain.teleport.clone();
    let mut gap = 1.0f64;
    let mut residual_norm = f64::INFINITY;
    let mut steps = 50;
    let goal = RESIDUAL_GOAL.max(DAMPED_ERROR * (1.0 - chain.alpha));
    for _ in 0..CYCLES {
        let residual = step_minus_identity(chain, &x);
        let before = std::mem::replace(&mut residual_norm, column(&residual).norm_l2());
        let is_at_rounding_level = residual_norm > before / 2.0 && residual_norm < 1e-13;
        if residual_norm <= goal || is_at_rounding_level {
            break;
        }
        let (correction, least_singular_value) =
            cycle(chain, residual, goal, steps.min(size), progress)?;
        add_scaled(&mut x, 1.0, &correction);
        gap = gap.min(least_singular_value);
        // The basis grows with each restart, because long paths and cycles stall a short basis.
        steps = (2 * steps).min(BASIS_BYTES / (8 * size)).clamp(50, 1000);
    }
    let error = residual_norm / gap;
    if error.is_nan() || error > TOLERANCE {
        return Err(SolveError::Unconverged { what: "the stationary vector", error });
    }
    let total: f64 = x.iter().map(|x| x.max(0.0)).sum();
    Ok(x.iter().map(|x| x.max(0.0) / total).collect())
}

/// Returns `(G - I) x`, corrected for rounding so that it sums to zero as in exact arithmetic.
fn step_minus_identity(chain: &MarkovChain, x: &[f64]) -> Vec<f64> {
    let mut y = vec![0.0; x.len()];
    chain.multiply(x, &mut y);
    add_scaled(&mut y, -1.0, x);
    let drift = column(&y).sum() / column(&y).norm_l1().max(f64::MIN_POSITIVE);
    y.iter_mut().for_each(|y| *y -= drift * y.abs());
    y
}

fn column(x: &[f64]) -> ColRef<'_, f64> {
    ColRef::from_slice(x)
}

fn add_scaled(sum: &mut [f64], factor: f64, terms: &[f64]) {
    sum.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

fn scaled(mut x: Vec<f64>, factor: f64) -> Vec<f64> {
    x.iter_mut().for_each(|x| *x *= factor);
    x
}

/// Runs one GMRES cycle. Returns the correction with the least residual, and the estimated gap.
fn cycle(
    chain: &MarkovChain,
    residual: Vec<f64>,
    goal: f64,
    steps: usize,
    progress: &Progress,
) -> Result<(Vec<f64>, f64), SolveError> {
    let norm = column(&residual).norm_l2();
    let mut basis = vec![scaled(residual, norm.recip())];
    let mut triangle = Mat::<f64>::zeros(steps + 1, steps);
    let mut rotations: Vec<(f64, f64)> = Vec::new();
    let mut target = vec![norm];
    for k in 0..steps {
        progress.check()?;
        let mut next = scaled(step_minus_identity(chain, &basis[k]), -1.0);
        for (i, earlier) in basis.iter().enumerate() {
            let overlap = column(earlier).transpose() * column(&next);
            add_scaled(&mut next, -overlap, earlier);
            triangle[(i, k)] = overlap;
        }
        let length = column(&next).norm_l2();
        for (i, &(cos, sin)) in rotations.iter().enumerate() {
            let a = triangle[(i, k)];
            let b = triangle[(i + 1, k)];
            (triangle[(i, k)], triangle[(i + 1, k)]) = (cos * a + sin * b, cos * b - sin * a);
        }
        let pivot = triangle[(k, k)].hypot(length);
        if pivot < 1e-14 {
            break;
        }
        let cos = triangle[(k, k)] / pivot;
        let sin = length / pivot;
        triangle[(k, k)] = pivot;
        rotations.push((cos, sin));
        target.push(-sin * target[k]);
        target[k] *= cos;
        // After gaining about ten digits, a cycle only follows its own rounding errors.
        if target[k + 1].abs() <= (goal / 4.0).max(1e-11 * norm) || length < 1e-12 {
            break;
        }
        basis.push(scaled(next, length.recip()));
    }
    let used = rotations.len();
    let triangle = triangle.get(..used, ..used);
    let mut weights = Col::from_fn(used, |i| target[i]);
    triangle.solve_upper_triangular_in_place(weights.as_mat_mut());
    let mut correction = vec![0.0; chain.size()];
    for (vector, &weight) in basis.iter().zip(weights.iter()) {
        add_scaled(&mut correction, weight, vector);
    }
    let least = triangle.singular_values().ok().and_then(|values| values.last().copied());
    Ok((correction, least.unwrap_or(1.0)))
}
