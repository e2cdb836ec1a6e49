//! One run of the restarted block Arnoldi method: expand, test, restart, extract.

use faer::prelude::*;
use moveweave_progress::Progress;

use super::basis::{self, KrylovBasis};
use super::packed::{Complex, PackedEigenpairs, columns_of, whole_pairs};
use super::pairs::{Eigenpairs, TOLERANCE};
use super::sketch::RandomSketch;
use crate::{LANES, MarkovChain, SolveError};

const CYCLES: usize = 12;
/// An eigenpair of `G^power` has converged when its residual is this fraction of its eigenvalue.
const RELATIVE_GOAL: f64 = 3e-9;
/// An eigenvalue of `G^power` with a smaller modulus is lost in the largest one's rounding errors.
const MIN_MODULUS: f64 = 2e-7;

/// The power of G is chosen to bring the smallest wanted eigenvalue to about this modulus.
const TARGET_MODULUS: f64 = 1e-5;
/// Convergence is tested early only if a block costs more than this times the basis size cubed.
const TEST_COST: usize = 40;

#[derive(Debug, Clone, Copy)]
pub struct ArnoldiSettings {
    pub count: usize,
    pub power: u32,
    /// The limit of `power`. Each power that proves too high lowers it, so retries cannot loop.
    pub highest_power: u32,
    /// The block width, which limits the multiplicity of an eigenvalue that a run can find.
    pub block: usize,
    /// The number of basis vectors at which a run restarts.
    pub length: usize,
}

impl ArnoldiSettings {
    pub fn for_count(count: usize) -> Self {
        // On real networks these settings converge in one pass, at about the lowest cost. An odd
        // power keeps the eigenvalues x and -x distinct.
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

    /// Returns the memory needed for the basis, its sketches, dense work and temporary blocks.
    pub fn bytes(&self, size: usize) -> u64 {
        let sketch_rows = RandomSketch::rows_for(size, self.columns()) as u64;
        let size = size as u64;
        let columns = self.columns() as u64;

        let basis = columns * (size + 2 * sketch_rows);
        let dense_work = 8 * columns * columns;
        let in_transit = 4 * self.block as u64 * size;
        8 * (basis + dense_work + in_transit)
    }
}

pub enum ArnoldiOutcome {
    Done(Eigenpairs),
    /// The power was too high. The value is a power that should work.
    PowerTooHigh(u32),
    PowerTooLow(u32),
    BlockTooNarrow,
    /// The run did not converge. The value is the remaining error.
    Slow(f64),
    /// The eigenpairs of `G^power` converged, but those of G have this residual.
    Inexact(f64),
}

pub fn attempt(
    chain: &MarkovChain,
    settings: &ArnoldiSettings,
    progress: &Progress,
) -> Result<ArnoldiOutcome, SolveError> {
    let mut arnoldi = ArnoldiRun::start(chain, settings);
    let mut error = f64::INFINITY;

    for cycle in 1..=CYCLES {
        let ritz = arnoldi.expand(cycle, progress)?;
        let smallest = ritz.values[settings.count - 1].norm();
        let fitting = fitting_power(settings.power, smallest);
        if smallest < MIN_MODULUS && settings.power > 1 {
            return Ok(ArnoldiOutcome::PowerTooHigh(fitting.clamp(1, settings.power - 1)));
        }

        let residuals = arnoldi.relative_residuals(&ritz);
        let converged = converged_pairs(&residuals);
        let needed = needed_pairs(&ritz, settings);
        if converged >= needed {
            return arnoldi.finish(&ritz, needed, progress);
        }

        // A small database has many large eigenvalues, which only a high power separates.
        if 2 * converged < settings.count
            && fitting.min(settings.highest_power) >= 2 * settings.power
        {
            return Ok(ArnoldiOutcome::PowerTooLow((fitting | 1).min(settings.highest_power)));
        }

        error = residuals[..needed].iter().copied().fold(0.0, f64::max);
        arnoldi.restart(&ritz);
    }
    Ok(ArnoldiOutcome::Slow(error))
}

/// An Arnoldi run, which keeps `G^power * basis[..filled] = basis[..filled + block] * projection`.
struct ArnoldiRun<'a> {
    chain: &'a MarkovChain,
    settings: &'a ArnoldiSettings,
    basis: KrylovBasis,
    projection: Mat<f64>,
    filled: usize,
}

impl<'a> ArnoldiRun<'a> {
    /// Starts a run from one block of random vectors.
    fn start(chain: &'a MarkovChain, settings: &'a ArnoldiSettings) -> Self {
        let mut basis = KrylovBasis::new(chain.size(), settings.columns());
        let projection = Mat::zeros(settings.columns(), settings.length);
        basis.orthonormalise(0, settings.block);
        Self { chain, settings, basis, projection, filled: 0 }
    }

    /// Adds blocks until the basis is full or the wanted pairs have converged, and returns the Ritz
    /// pairs.
    fn expand(
        &mut self,
        cycle: usize,
        progress: &Progress,
    ) -> Result<PackedEigenpairs, SolveError> {
        let ArnoldiSettings { power, block, length, .. } = *self.settings;
        let stage = format!("eigenpairs, pass {cycle}");

        while self.filled + block <= length {
            if self.is_worth_testing() {
                let ritz = PackedEigenpairs::of(self.projected())?;
                let converged = converged_pairs(&self.relative_residuals(&ritz));
                if converged >= needed_pairs(&ritz, self.settings) {
                    return Ok(ritz);
                }
            }
            progress.step(&stage, self.filled as u64, Some(length as u64))?;

            self.basis.expand(self.chain, power, self.filled, block);
            let coefficients = self.basis.orthonormalise(self.filled + block, block);
            let rows = self.filled + 2 * block;
            self.projection
                .get_mut(..rows, self.filled..self.filled + block)
                .copy_from(coefficients);
            self.filled += block;
        }
        PackedEigenpairs::of(self.projected())
    }

    /// Returns whether the run may have converged, and a test costs far less than another block.
    fn is_worth_testing(&self) -> bool {
        let ArnoldiSettings { count, power, block, .. } = *self.settings;
        let block_cost = self.chain.entries() * block * power as usize;
        self.filled >= count + 6 * block && TEST_COST * self.filled.pow(3) < block_cost
    }

    /// Returns the projection of `G^power` onto the basis, whose eigenpairs are the Ritz pairs.
    fn projected(&self) -> MatRef<'_, f64> {
        self.projection.get(..self.filled, ..self.filled)
    }

    /// Returns the part of `G^power` that maps the basis into the next block.
    fn coupling(&self) -> MatRef<'_, f64> {
        self.projection.get(self.filled..self.filled + self.settings.block, ..self.filled)
    }

    /// Returns each Ritz pair's residual as a fraction of its eigenvalue's modulus.
    fn relative_residuals(&self, ritz: &PackedEigenpairs) -> Vec<f64> {
        let residuals = self.coupling() * &ritz.vectors;
        let least_modulus = if self.settings.power == 1 { 0.1 } else { 0.0 };

        let relative = |index: usize| {
            let residual = residuals.get(.., columns_of(&ritz.values, index)).norm_l2();
            residual / ritz.values[index].norm().max(least_modulus)
        };
        (0..ritz.values.len()).map(relative).collect()
    }

    /// Shrinks the basis to the wanted Ritz vectors and the better half of the others.
    fn restart(&mut self, ritz: &PackedEigenpairs) {
        let ArnoldiSettings { count, block, length, .. } = *self.settings;
        let leading = whole_pairs(&ritz.values, count + (length - count) / 2);
        let subspace = span(ritz.vectors.subcols(0, leading));
        let kept = subspace.ncols();

        let projected = subspace.transpose() * (self.projected() * &subspace);
        let coupling = self.coupling() * &subspace;

        self.basis.mix(subspace.as_ref());
        self.basis.copy_block(self.filled, kept, block);
        self.filled = kept;

        self.projection.fill(0.0);
        self.projection.as_mut().submatrix_mut(0, 0, kept, kept).copy_from(projected);
        self.projection.as_mut().submatrix_mut(kept, 0, block, kept).copy_from(coupling);
    }

    /// Turns the first `needed` Ritz pairs, which have converged, into checked eigenpairs of G.
    fn finish(
        self,
        ritz: &PackedEigenpairs,
        needed: usize,
        progress: &Progress,
    ) -> Result<ArnoldiOutcome, SolveError> {
        let ArnoldiSettings { count, block, .. } = *self.settings;
        if may_hide_copies(ritz, count, block) {
            return Ok(ArnoldiOutcome::BlockTooNarrow);
        }

        let subspace = span(ritz.vectors.subcols(0, needed));
        progress.step("checking eigenpairs", 0, None)?;
        let packed = extract(self.basis, subspace.as_ref(), count)?;
        let pairs = Eigenpairs::measure(self.chain, packed, progress)?.truncated(count);

        let error = pairs.worst_residual();
        if error <= TOLERANCE && pairs.values.len() == count {
            Ok(ArnoldiOutcome::Done(pairs))
        } else {
            Ok(ArnoldiOutcome::Inexact(error))
        }
    }
}

/// Counts the leading Ritz pairs that have all converged.
fn converged_pairs(relative_residuals: &[f64]) -> usize {
    relative_residuals.iter().take_while(|&&residual| residual <= RELATIVE_GOAL).count()
}

/// Returns the power that brings an eigenvalue to [`TARGET_MODULUS`], given its modulus at `power`.
fn fitting_power(power: u32, smallest: f64) -> u32 {
    (f64::from(power) * TARGET_MODULUS.ln() / smallest.clamp(1e-30, 0.999).ln()) as u32
}

/// Returns the number of Ritz pairs that must converge. Eigenvalues that the power makes equal can
/// be separated only if all of them are included.
fn needed_pairs(ritz: &PackedEigenpairs, settings: &ArnoldiSettings) -> usize {
    let smallest = ritz.values[settings.count - 1].norm();
    let is_tied = |value: &&Complex| settings.power > 1 && value.norm() > smallest * (1.0 - 1e-4);
    let tied = ritz.values[settings.count..].iter().take_while(is_tied).count();
    whole_pairs(&ritz.values, settings.count + tied)
}

/// Returns whether copies of an eigenvalue may have been missed, because a wanted eigenvalue other
/// than the smallest was found `block` times, which is the most that a run can find.
fn may_hide_copies(ritz: &PackedEigenpairs, count: usize, block: usize) -> bool {
    let wanted = &ritz.values[..count];
    let smallest = wanted[count - 1].norm();
    let multiplicity = |value: &Complex| {
        wanted.iter().filter(|&other| (other - value).norm() <= 1e-6 * value.norm()).count()
    };
    wanted.iter().any(|it| it.norm() > smallest * (1.0 + 1e-6) && multiplicity(it) >= block)
}

/// Returns an orthonormal basis of the vectors' span, without numerically negligible directions.
fn span(vectors: MatRef<'_, f64>) -> Mat<f64> {
    let factors = vectors.qr();
    if factors.thin_R().diagonal().column_vector().iter().all(|pivot| pivot.abs() > 1e-10) {
        return factors.compute_thin_Q();
    }
    let factors = vectors.col_piv_qr();
    let pivots = factors.thin_R().diagonal().column_vector();
    let rank = pivots.iter().take_while(|pivot| pivot.abs() > 1e-10).count();
    factors.compute_thin_Q().subcols(0, rank).to_owned()
}

/// Returns the `count` leading eigenpairs of G itself on the converged subspace.
fn extract(
    mut basis: KrylovBasis,
    subspace: MatRef<'_, f64>,
    count: usize,
) -> Result<PackedEigenpairs, SolveError> {
    let sketches = basis.sketches.subcols(0, subspace.nrows()) * subspace;
    let images = basis.images.subcols(0, subspace.nrows()) * subspace;
    let mut packed = PackedEigenpairs::of(sketches.qr().solve_lstsq(images).as_ref())?;
    packed.keep_leading(count);

    basis::mix(basis.vectors.as_mut(), (subspace * &packed.vectors).as_ref());
    Ok(PackedEigenpairs { values: packed.values, vectors: basis.vectors })
}
