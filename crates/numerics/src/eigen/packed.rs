//! Solves for all eigenpairs of a small dense matrix, and packs complex vectors into real columns.

pub use faer::c64 as Complex;
use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{ComputeEigenvectors, EvdError, EvdParams, evd_real, evd_scratch};
use faer::{Auto, Mat, MatRef};

use crate::SolveError;

pub const UNCONVERGED: SolveError =
    SolveError::Unconverged { what: "the dense eigensolver", error: f64::INFINITY };

/// From this matrix size on, faer's default shift counts are up to a quarter slower than ours.
const LARGE_SIZE: usize = 590;

/// Moduli this close count as equal, so that rounding does not decide the order of `x` and `-x`.
const TIE: f64 = 1e-10;

/// Eigenpairs whose vectors are packed into real columns, sorted by descending modulus. In a
/// conjugate pair, the eigenvalue with the positive imaginary part comes first.
#[derive(Clone)]
pub struct PackedEigenpairs {
    pub values: Vec<Complex>,
    /// The eigenvectors. A real eigenvalue has its vector as one column. A conjugate pair has two
    /// columns, which are the real and imaginary parts of the first eigenvalue's vector.
    pub vectors: Mat<f64>,
}

impl PackedEigenpairs {
    pub fn of(matrix: MatRef<'_, f64>) -> Result<Self, SolveError> {
        let (all, vectors) = solve(matrix).map_err(|_| UNCONVERGED)?;

        let mut packed = Self { values: Vec::new(), vectors: Mat::zeros(all.len(), all.len()) };
        for leader in sorted_leaders(&all) {
            let columns = columns_of(&all, leader);
            let vector = vectors.get(.., columns.clone());
            let scale = vector.norm_l2().recip();
            for column in columns {
                let target = packed.vectors.col_as_slice_mut(packed.values.len());
                let source = vectors.col_as_slice(column);
                target.iter_mut().zip(source).for_each(|(to, x)| *to = scale * x);
                packed.values.push(all[column]);
            }
        }
        Ok(packed)
    }

    pub fn keep_leading(&mut self, count: usize) {
        let count = whole_pairs(&self.values, count);
        self.values.truncate(count);
        self.vectors.truncate(self.vectors.nrows(), count);
    }
}

/// Returns eigenvalues, whose pairs must be adjacent, in the order of [`PackedEigenpairs`].
pub fn sorted(all: &[Complex]) -> Vec<Complex> {
    let indices = sorted_leaders(all).into_iter().flat_map(|leader| columns_of(all, leader));
    indices.map(|index| all[index]).collect()
}

/// Returns `count`, or one more if cutting there would split a conjugate pair.
pub fn whole_pairs(values: &[Complex], count: usize) -> usize {
    let count = count.min(values.len());
    count + usize::from(values[..count].last().is_some_and(|last| last.im > 0.0))
}

/// Returns the index of each real eigenvalue and of the first of each pair, by descending modulus.
fn sorted_leaders(all: &[Complex]) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..all.len()).filter(|&i| all[i].im >= 0.0).collect();
    leaders.sort_by(|&a, &b| all[b].norm().total_cmp(&all[a].norm()));
    let are_tied = |&a: &usize, &b: &usize| all[a].norm() - all[b].norm() <= TIE * all[a].norm();
    for tied in leaders.chunk_by_mut(are_tied) {
        tied.sort_by(|&a, &b| all[b].re.total_cmp(&all[a].re));
    }
    leaders
}

/// Returns all eigenpairs of a matrix, unsorted but packed as in [`PackedEigenpairs`].
fn solve(matrix: MatRef<'_, f64>) -> Result<(Vec<Complex>, Mat<f64>), EvdError> {
    extern "C" fn shifts(size: usize, _: usize) -> usize {
        if size < 3000 { 32 } else { 64 }
    }
    extern "C" fn deflation_window(size: usize, active: usize) -> usize {
        shifts(size, active) * 3 / 2
    }

    let size = matrix.nrows();
    let mut parameters = <EvdParams as Auto<f64>>::auto();
    if size >= LARGE_SIZE {
        parameters.schur.recommended_shift_count = shifts;
        parameters.schur.recommended_deflation_window = deflation_window;
        parameters.schur.nibble_threshold = 30;
    }

    let threads = faer::get_global_parallelism();
    let [left, right] = [ComputeEigenvectors::No, ComputeEigenvectors::Yes];
    let mut scratch =
        MemBuffer::new(evd_scratch::<f64>(size, left, right, threads, parameters.into()));
    let [mut re, mut im] = [Diag::zeros(size), Diag::zeros(size)];
    let mut vectors = Mat::zeros(size, size);
    let stack = MemStack::new(&mut scratch);
    evd_real(
        matrix,
        re.as_mut(),
        im.as_mut(),
        None,
        Some(vectors.as_mut()),
        threads,
        stack,
        parameters.into(),
    )?;

    let mut values: Vec<_> = (0..size).map(|i| Complex::new(re[i], im[i])).collect();
    let mut first = 0;
    while first < size {
        // faer may return a conjugate pair with the negative imaginary part first.
        if values[first].im < 0.0 {
            values.swap(first, first + 1);
            vectors.col_as_slice_mut(first + 1).iter_mut().for_each(|x| *x = -*x);
        }
        first = columns_of(&values, first).end;
    }
    Ok((values, vectors))
}

/// Returns the range of columns that hold the eigenvector of `values[index]`.
pub fn columns_of(values: &[Complex], index: usize) -> std::ops::Range<usize> {
    index - usize::from(values[index].im < 0.0)..index + 1 + usize::from(values[index].im > 0.0)
}
