//! One run of the restarted block Arnoldi method: expand, test, restart, extract.

use faer::prelude::*;
use faer::{Mat, MatRef};
use moveweave_progress::Progress;

use super::basis::{self, Basis};
use super::modes::{Modes, columns_of};
use super::sketch::Sketch;
use super::{Eigenpairs, TOLERANCE};
use crate::{Chain, LANES, SolveError};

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
    /// It falls with every power that proves too high, so that the search cannot go round in circles.
    pub highest_power: u32,
    /// The most copies of one eigenvalue that a run can find.
    pub block: usize,
    pub length: usize,
}

impl Plan {
    pub fn for_count(count: usize) -> Self {
        // On real networks this converges in one pass, at about the least cost. An odd power keeps x
        // and -x apart.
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
        let (size, columns) = (size as u64, self.columns() as u64);
        8 * (columns * (size + 2 * Sketch::rows_for(size as usize, self.columns()) as u64)
            + 8 * columns * columns
            + 4 * self.block as u64 * size)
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

pub fn attempt(chain: &Chain, plan: &Plan, progress: &Progress) -> Result<Attempt, SolveError> {
    let Plan { count, power, highest_power, block, length } = *plan;
    let mut basis = Basis::new(chain.size(), plan.columns());
    // G^power * basis[..filled] = basis[..filled + block] * projection
    let mut projection = Mat::<f64>::zeros(plan.columns(), length);
    let (mut filled, mut error) = (0, f64::INFINITY);
    basis.orthonormalise(0, block);
    for cycle in 1..=CYCLES {
        while filled + block <= length {
            progress.step(
                &format!("eigenpairs, pass {cycle}"),
                filled as u64,
                Some(length as u64),
            )?;
            basis.expand(chain, power, filled, block);
            projection
                .as_mut()
                .submatrix_mut(0, filled, filled + 2 * block, block)
                .copy_from(basis.orthonormalise(filled + block, block));
            filled += block;
        }
        let (square, coupling) = projection.get(..filled + block, ..filled).split_at_row(filled);
        let ritz = Modes::of(square)?;
        let faintest = ritz.values[count - 1].norm();
        let fitting =
            (f64::from(power) * BEST_FAINTNESS.ln() / faintest.clamp(1e-30, 0.999).ln()) as u32;
        if faintest < FAINTEST && power > 1 {
            return Ok(Attempt::PowerTooHigh(fitting.clamp(1, power - 1)));
        }
        let misses = coupling * &ritz.vectors;
        let floor = if power == 1 { 0.1 } else { 0.0 };
        let relative_miss = |index: usize| {
            misses.get(.., columns_of(&ritz.values, index)).norm_l2()
                / ritz.values[index].norm().max(floor)
        };
        let converged =
            (0..filled).take_while(|&index| relative_miss(index) <= RELATIVE_GOAL).count();
        // Eigenvalues that the power makes equal can be told apart only if all of them are taken.
        let tied = ritz.values[count..]
            .iter()
            .take_while(|value| power > 1 && value.norm() > faintest * (1.0 - 1e-4))
            .count();
        let needed = ritz.whole_pairs(count + tied);
        if converged >= needed {
            if may_hide_copies(&ritz, count, block) {
                return Ok(Attempt::BlockTooNarrow);
            }
            let pairs = extract(
                chain,
                basis,
                span(ritz.vectors.subcols(0, needed)).as_ref(),
                count,
                progress,
            )?;
            let error = pairs.worst_residual();
            return Ok(if error <= TOLERANCE && pairs.values.len() == count {
                Attempt::Done(pairs)
            } else {
                Attempt::Inexact(error)
            });
        }
        // A small database has a disc of large eigenvalues, which only a high power spreads out.
        if 2 * converged < count && fitting.min(highest_power) >= 2 * power {
            return Ok(Attempt::PowerTooLow((fitting | 1).min(highest_power)));
        }
        error = (0..needed).map(relative_miss).fold(0.0, f64::max);
        let kept = span(ritz.vectors.subcols(0, ritz.whole_pairs(count + (length - count) / 2)));
        let (square, coupling) = (kept.transpose() * (square * &kept), coupling * &kept);
        basis.mix(kept.as_ref());
        basis.copy_block(filled, kept.ncols(), block);
        filled = kept.ncols();
        projection.fill(0.0);
        projection.as_mut().submatrix_mut(0, 0, filled, filled).copy_from(square);
        projection.as_mut().submatrix_mut(filled, 0, block, filled).copy_from(coupling);
    }
    Ok(Attempt::Slow(error))
}

/// Whether an eigenvalue was found as often as a block can find it, ahead of smaller wanted ones.
fn may_hide_copies(ritz: &Modes, count: usize, block: usize) -> bool {
    let (wanted, last) = (&ritz.values[..count], ritz.values[count - 1].norm());
    let copies = |value: &super::Complex| {
        wanted.iter().filter(|&other| (other - value).norm() <= 1e-6 * value.norm()).count()
    };
    wanted.iter().any(|value| value.norm() > last * (1.0 + 1e-6) && copies(value) >= block)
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
    chain: &Chain,
    mut basis: Basis,
    subspace: MatRef<'_, f64>,
    count: usize,
    progress: &Progress,
) -> Result<Eigenpairs, SolveError> {
    progress.step("checking eigenpairs", 0, None)?;
    let [shadows, images] =
        [&basis.shadows, &basis.images].map(|all| all.subcols(0, subspace.nrows()) * subspace);
    let mut modes = Modes::of(shadows.qr().solve_lstsq(images).as_ref())?;
    modes.keep_leading(count);
    basis::mix(basis.vectors.as_mut(), (subspace * &modes.vectors).as_ref());
    Ok(Eigenpairs::measure(
        chain,
        Modes { values: modes.values, vectors: basis.vectors },
        count,
        progress,
    )?)
}
