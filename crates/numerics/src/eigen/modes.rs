//! The eigenpairs of a small dense matrix, in real storage.

use faer::linalg::solvers::Solve;
use faer::{Mat, MatRef};
use rand::RngExt;

use super::Complex;
use crate::SolveError;
use crate::random::generator;

/// Moduli this close count as equal, so that rounding does not decide the order of `x` and `-x`.
const TIE: f64 = 1e-10;

/// Eigenvalues by falling modulus, a conjugate pair with its positive imaginary part first.
#[derive(Clone)]
pub struct Modes {
    pub values: Vec<Complex>,
    /// A real eigenvalue's column is its vector. A pair's two are the first one's real and
    /// imaginary parts.
    pub vectors: Mat<f64>,
}

impl Modes {
    pub fn of(matrix: MatRef<'_, f64>) -> Result<Self, SolveError> {
        let failed =
            SolveError::Unconverged { what: "the dense eigensolver", error: f64::INFINITY };
        let solved = matrix.eigen().map_err(|_| failed)?;
        let all = solved.S().column_vector();
        let vectors = solved.U();
        let mut leaders: Vec<usize> = (0..all.nrows()).filter(|&i| all[i].im >= 0.0).collect();
        leaders.sort_by(|&a, &b| all[b].norm().total_cmp(&all[a].norm()));
        for tied in
            leaders.chunk_by_mut(|&a, &b| all[a].norm() - all[b].norm() <= TIE * all[a].norm())
        {
            tied.sort_by(|&a, &b| all[b].re.total_cmp(&all[a].re));
        }
        let columns: Vec<(usize, bool)> = leaders
            .into_iter()
            .flat_map(|i| [(i, false)].into_iter().chain((all[i].im > 0.0).then_some((i, true))))
            .collect();
        let scales: Vec<f64> = (0..all.nrows()).map(|i| vectors.col(i).norm_l2().recip()).collect();
        let entry = |row: usize, column: usize| {
            let (i, is_second) = columns[column];
            scales[i] * if is_second { vectors[(row, i)].im } else { vectors[(row, i)].re }
        };
        let values = columns
            .iter()
            .map(|&(i, is_second)| if is_second { all[i].conj() } else { all[i] })
            .collect();
        Ok(Self { values, vectors: Mat::from_fn(all.nrows(), columns.len(), entry) })
    }

    /// One step of inverse iteration, which leaves a small residual even where more steps would
    /// not.
    pub fn recompute_vector(&mut self, matrix: MatRef<'_, f64>, index: usize) {
        // The nudge keeps the factors from being exactly singular.
        let size = matrix.nrows();
        let shift = self.values[index] + 1e-14;
        let mut rng = generator(0, index as u64);
        let shifted = Mat::from_fn(size, size, |i, j| {
            if i == j { matrix[(i, j)] - shift } else { matrix[(i, j)].into() }
        });
        let vector = shifted
            .partial_piv_lu()
            .solve(Mat::from_fn(size, 1, |_, _| Complex::from(rng.random::<f64>() - 0.5)));
        let length = vector.norm_l2();
        for (part, column) in columns_of(&self.values, index).enumerate() {
            for row in 0..size {
                let entry = vector[(row, 0)];
                let component = if part == 0 { entry.re } else { entry.im };
                self.vectors[(row, column)] = component / length;
            }
        }
    }

    /// `count`, or one more if that would part a pair.
    pub fn whole_pairs(&self, count: usize) -> usize {
        let count = count.min(self.values.len());
        count + usize::from(self.values[..count].last().is_some_and(|last| last.im > 0.0))
    }

    pub fn keep_leading(&mut self, count: usize) {
        let count = self.whole_pairs(count);
        self.values.truncate(count);
        self.vectors.truncate(self.vectors.nrows(), count);
    }
}

/// The columns that hold the eigenvector of `values[index]`.
pub fn columns_of(values: &[Complex], index: usize) -> std::ops::Range<usize> {
    index - usize::from(values[index].im < 0.0)..index + 1 + usize::from(values[index].im > 0.0)
}
