//! One run of the restarted block Arnoldi method: expand, test, restart, extract.

use faer::prelude::*;
use faer::{Mat, MatRef};
use moveweave_progress::Progress;

use super::basis::{self, Basis};
use super::modes::{Modes, columns_of};
use super::sketch::Sketch;
use super::{Complex, Eigenpairs, TOLERANCE};
use crate::{LANES, MarkovChain, SolveError};

const CYCLES: usize = 12;
/// A pair of the power has converged when its residual is this share of its eigenvalue.
const RELATIVE_GOAL: f64 = 3e-9;
/// Below this, the wanted eigenvalues of the power drown in the rounding errors of the first.
const FAINTEST: f64 = 2e-7;

/// What the last wanted eigenvalue is best raised to.
const BEST_FAINTNESS: f64 = 1e-5;

#[derive(Debug, Clone, Copy)]
pub struct Plan {
    pub count: usize,
    pub power: u32,
    /// It falls with every power that proves too high, so that the search cannot go round in
    /// circles.
    pub highest_power: u32,
    /// The most copies of one eigenvalue that a run can find.
    pub block: usize,
    pub length: usize,
}

impl Plan {
    pub fn for_count(count: usize) -> Self {
        // On real networks this converges in one pass, at about the least cost. An odd power keeps
        // x and -x apart.
        let block = if count < 400 { LANES } else { 2 * LANES };
        Self {
            count,
            power: 7,
            highest_power: 301,
            block,
            length: (count * 8 / 5 + 40 + 8 * block).next_multiple_of(block),
        }
    }

    #[must_use]
    pub fn at_most(self, power: u32) -> Self {
        Self { power, highest_power: power, ..self }
    }

    #[must_use]
    pub fn widened(self) -> Self {
        let block = 4 * self.block;
        Self { block, length: (self.length + 8 * block).next_multiple_of(block), ..self }
    }

    pub fn columns(&self) -> usize {
        self.length + self.block
    }

    /// The basis, its sketches, the dense work, and blocks in transit.
    pub fn bytes(&self, size: usize) -> u64 {
        let sketch_rows = Sketch::rows_for(size, self.columns()) as u64;
        let size = size as u64;
        let columns = self.columns() as u64;

        let basis = columns * (size + 2 * sketch_rows);
        let dense_work = 8 * columns * columns;
        let in_transit = 4 * self.block as u64 * size;
        8 * (basis + dense_work + in_transit)
    }
}

pub enum Attempt {
    Done(Eigenpairs),
    /// With a power that should do.
    PowerTooHigh(u32),
    PowerTooLow(u32),
    BlockTooNarrow,
    /// With the error that was left.
    Slow(f64),
    /// The power converged, but G itself has this residual.
    Inexact(f64),
}

pub fn attempt(
    chain: &MarkovChain,
    plan: &Plan,
    progress: &Progress,
) -> Result<Attempt, SolveError> {
    let mut arnoldi = Arnoldi::start(chain, plan);
    let mut error = f64::INFINITY;

    for cycle in 1..=CYCLES {
        arnoldi.expand(cycle, progress)?;

        let ritz = Modes::of(arnoldi.square())?;
        let faintest = ritz.values[plan.count - 1].norm();
        let fitting = fitting_power(plan.power, faintest);
        if faintest < FAINTEST && plan.power > 1 {
            return Ok(Attempt::PowerTooHigh(fitting.clamp(1, plan.power - 1)));
        }

        let residuals = arnoldi.relative_residuals(&ritz);
        let converged = residuals.iter().take_while(|&&residual| residual <= RELATIVE_GOAL).count();
        let needed = needed_pairs(&ritz, plan);
        if converged >= needed {
            return arnoldi.finish(&ritz, needed, progress);
        }

        // A small database has a disc of large eigenvalues, which only a high power spreads out.
        if 2 * converged < plan.count && fitting.min(plan.highest_power) >= 2 * plan.power {
            return Ok(Attempt::PowerTooLow((fitting | 1).min(plan.highest_power)));
        }

        error = residuals[..needed].iter().copied().fold(0.0, f64::max);
        arnoldi.restart(&ritz);
    }
    Ok(Attempt::Slow(error))
}

/// The Arnoldi relation `G^power * basis[..filled] = basis[..filled + block] * projection`.
struct Arnoldi<'a> {
    chain: &'a MarkovChain,
    plan: &'a Plan,
    basis: Basis,
    projection: Mat<f64>,
    filled: usize,
}

impl<'a> Arnoldi<'a> {
    /// Starts from one random block.
    fn start(chain: &'a MarkovChain, plan: &'a Plan) -> Self {
        let mut basis = Basis::new(chain.size(), plan.columns());
        let projection = Mat::zeros(plan.columns(), plan.length);
        basis.orthonormalise(0, plan.block);
        Self { chain, plan, basis, projection, filled: 0 }
    }

    /// Adds blocks until the basis is full.
    fn expand(&mut self, cycle: usize, progress: &Progress) -> Result<(), SolveError> {
        let Plan { power, block, length, .. } = *self.plan;
        let stage = format!("eigenpairs, pass {cycle}");

        while self.filled + block <= length {
            progress.step(&stage, self.filled as u64, Some(length as u64))?;

            self.basis.expand(self.chain, power, self.filled, block);
            let coefficients = self.basis.orthonormalise(self.filled + block, block);
            self.projection
                .as_mut()
                .submatrix_mut(0, self.filled, self.filled + 2 * block, block)
                .copy_from(coefficients);
            self.filled += block;
        }
        Ok(())
    }

    /// The power of G within the basis. Its eigenpairs are the Ritz pairs.
    fn square(&self) -> MatRef<'_, f64> {
        self.projection.get(..self.filled, ..self.filled)
    }

    /// What the power of G carries out of the basis, into the next block.
    fn coupling(&self) -> MatRef<'_, f64> {
        self.projection.get(self.filled..self.filled + self.plan.block, ..self.filled)
    }

    /// Each Ritz pair's residual, as a share of its eigenvalue.
    fn relative_residuals(&self, ritz: &Modes) -> Vec<f64> {
        let residuals = self.coupling() * &ritz.vectors;
        let least_modulus = if self.plan.power == 1 { 0.1 } else { 0.0 };

        ritz.values
            .iter()
            .enumerate()
            .map(|(index, value)| {
                let residual = residuals.get(.., columns_of(&ritz.values, index)).norm_l2();
                residual / value.norm().max(least_modulus)
            })
            .collect()
    }

    /// Shrinks the basis to the wanted Ritz vectors and the better half of the others.
    fn restart(&mut self, ritz: &Modes) {
        let Plan { count, block, length, .. } = *self.plan;
        let leading = ritz.whole_pairs(count + (length - count) / 2);
        let subspace = span(ritz.vectors.subcols(0, leading));
        let kept = subspace.ncols();

        let square = subspace.transpose() * (self.square() * &subspace);
        let coupling = self.coupling() * &subspace;

        self.basis.mix(subspace.as_ref());
        self.basis.copy_block(self.filled, kept, block);
        self.filled = kept;

        self.projection.fill(0.0);
        self.projection.as_mut().submatrix_mut(0, 0, kept, kept).copy_from(square);
        self.projection.as_mut().submatrix_mut(kept, 0, block, kept).copy_from(coupling);
    }

    /// Turns the first `needed` Ritz pairs, which have converged, into checked pairs of G.
    fn finish(
        self,
        ritz: &Modes,
        needed: usize,
        progress: &Progress,
    ) -> Result<Attempt, SolveError> {
        let Plan { count, block, .. } = *self.plan;
        if may_hide_copies(ritz, count, block) {
            return Ok(Attempt::BlockTooNarrow);
        }

        let subspace = span(ritz.vectors.subcols(0, needed));
        let pairs = extract(self.chain, self.basis, subspace.as_ref(), count, progress)?;

        let error = pairs.worst_residual();
        if error <= TOLERANCE && pairs.values.len() == count {
            Ok(Attempt::Done(pairs))
        } else {
            Ok(Attempt::Inexact(error))
        }
    }
}

/// The power that takes an eigenvalue to [`BEST_FAINTNESS`], if `power` takes it to `faintest`.
fn fitting_power(power: u32, faintest: f64) -> u32 {
    (f64::from(power) * BEST_FAINTNESS.ln() / faintest.clamp(1e-30, 0.999).ln()) as u32
}

/// How many Ritz pairs must converge. Eigenvalues that the power makes equal can be told apart
/// only if all of them are taken.
fn needed_pairs(ritz: &Modes, plan: &Plan) -> usize {
    let faintest = ritz.values[plan.count - 1].norm();
    let tied = ritz.values[plan.count..]
        .iter()
        .take_while(|value| plan.power > 1 && value.norm() > faintest * (1.0 - 1e-4))
        .count();
    ritz.whole_pairs(plan.count + tied)
}

/// Whether an eigenvalue was found as often as a block can find it, ahead of smaller wanted ones.
fn may_hide_copies(ritz: &Modes, count: usize, block: usize) -> bool {
    let wanted = &ritz.values[..count];
    let faintest = wanted[count - 1].norm();
    wanted
        .iter()
        .any(|value| value.norm() > faintest * (1.0 + 1e-6) && copies_among(wanted, value) >= block)
}

fn copies_among(values: &[Complex], value: &Complex) -> usize {
    values.iter().filter(|&other| (other - value).norm() <= 1e-6 * value.norm()).count()
}

/// An orthonormal basis of the vectors, without the directions that they barely have.
fn span(vectors: MatRef<'_, f64>) -> Mat<f64> {
    let factors = vectors.qr();
    if factors.thin_R().diagonal().column_vector().iter().all(|pivot| pivot.abs() > 1e-10) {
        return factors.compute_thin_Q();
    }
    let factors = vectors.col_piv_qr();
    let rank = factors
        .thin_R()
        .diagonal()
        .column_vector()
        .iter()
        .take_while(|pivot| pivot.abs() > 1e-10)
        .count();
    factors.compute_thin_Q().subcols(0, rank).to_owned()
}

/// The pairs of G itself on the converged subspace.
fn extract(
    chain: &MarkovChain,
    mut basis: Basis,
    subspace: MatRef<'_, f64>,
    count: usize,
    progress: &Progress,
) -> Result<Eigenpairs, SolveError> {
    progress.step("checking eigenpairs", 0, None)?;

    let shadows = basis.shadows.subcols(0, subspace.nrows()) * subspace;
    let images = basis.images.subcols(0, subspace.nrows()) * subspace;
    let mut modes = Modes::of(shadows.qr().solve_lstsq(images).as_ref())?;
    modes.keep_leading(count);

    basis::mix(basis.vectors.as_mut(), (subspace * &modes.vectors).as_ref());
    let modes = Modes { values: modes.values, vectors: basis.vectors };
    Ok(Eigenpairs::measure(chain, modes, count, progress)?)
}
