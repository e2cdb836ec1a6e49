//! Finds eigenpairs from the whole matrix, for networks that are small or hard for Krylov methods.
//!
//! The QR algorithm finds only the eigenvalues, which takes half the time that it needs with
//! vectors. Inverse iteration on the Hessenberg form then gives the wanted vectors.

use faer::prelude::*;
use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;

use super::hessenberg::HessenbergForm;
use super::packed::{Complex, PackedEigenpairs, columns_of, sorted, whole_pairs};
use super::pairs::{Eigenpairs, TOLERANCE};
use super::{hyman, qr};
use crate::{MarkovChain, SolveError};

/// The number of eigenvectors that one task finds.
const VECTORS_PER_TASK: usize = 256;
/// A vector with a larger residual is computed a second time.
const GOOD_RESIDUAL: f64 = TOLERANCE / 1000.0;
/// Eigenvalues that differ by at most this much count as one repeated eigenvalue.
const REPEATED: f64 = 1e-8;
/// The largest modulus of an eigenvalue whose vector may be any vector that G maps to 0.
const ZERO: f64 = 1e-10;
/// Up to this many null vectors are found one by one, which is faster than a factorisation.
const FEW_ZEROS: usize = 16;

/// Returns the `count` eigenpairs of largest modulus by a dense solve of the whole matrix.
pub fn dense(
    chain: &MarkovChain,
    count: usize,
    progress: &Progress,
) -> Result<Eigenpairs, SolveError> {
    progress.step("solving for all eigenvalues", 0, None)?;
    let matrix = chain.to_dense();
    if chain.size() == 1 {
        let packed = PackedEigenpairs::of(matrix.as_ref())?;
        return Ok(Eigenpairs::measure(chain, packed, progress)?.truncated(count));
    }
    let form = HessenbergForm::of(matrix);
    let mut values = sorted(&qr::eigenvalues(form.matrix(), progress)?);
    values.truncate(whole_pairs(&values, count));

    let vectors = eigenvectors(&form, &values, progress)?;
    let packed = PackedEigenpairs { values: values.clone(), vectors };
    let mut pairs = Eigenpairs::measure(chain, packed, progress)?;

    // Hyman's method fails if its fixed start is nearly orthogonal to the left eigenvector. Inverse
    // iteration from a random start then finds the vector.
    for index in (0..values.len()).filter(|&index| values[index].im >= 0.0) {
        if pairs.residuals[index].is_nan() || pairs.residuals[index] > GOOD_RESIDUAL {
            let columns = columns_of(&values, index);
            let mut vectors = form.eigenvector(values[index], (values.len() + index) as u64);
            vectors.truncate(chain.size(), columns.len());
            form.transform_back(vectors.as_mut());
            let packed = PackedEigenpairs { values: values[columns].to_vec(), vectors };
            let retried = Eigenpairs::measure(chain, packed, progress)?;
            if pairs.residuals[index].is_nan() || retried.residuals[0] < pairs.residuals[index] {
                pairs.replace(index, &retried);
            }
        }
    }

    match pairs.worst_residual() {
        ..=TOLERANCE => Ok(pairs.truncated(count)),
        error => Err(SolveError::Unconverged { what: "the dense eigensolver", error }),
    }
}

/// Returns the packed eigenvectors of the matrix that `form` came from.
fn eigenvectors(
    form: &HessenbergForm,
    values: &[Complex],
    progress: &Progress,
) -> Result<Mat<f64>, Cancelled> {
    let mut vectors = Mat::zeros(form.matrix().nrows(), values.len());
    let zeros = values.len() - values.partition_point(|value| value.norm() > ZERO);
    let first_zero = values.len() - if zeros > FEW_ZEROS { zeros } else { 0 };
    let (mut rest, mut of_zero) = vectors.as_mut().split_at_col_mut(first_zero);
    if first_zero < values.len() {
        of_zero.copy_from(form.null_vectors(values.len() - first_zero));
        form.transform_back(of_zero);
    }

    let mut tasks = Vec::new();
    while rest.ncols() > 0 {
        let first = first_zero - rest.ncols();
        let (own, later) =
            rest.split_at_col_mut(whole_pairs(&values[first..first_zero], VECTORS_PER_TASK));
        tasks.push((first, own));
        rest = later;
    }
    tasks.into_par_iter().try_for_each(|(first, mut vectors)| {
        progress.check()?;
        let own = &values[first..][..vectors.ncols()];
        vectors.copy_from(hyman::eigenvectors(form.matrix(), own));
        // Each repeat of an eigenvalue needs a start of its own, to get an independent vector.
        for index in (0..own.len()).filter(|&index| is_repeated(values, first + index)) {
            let mut vector = vectors.rb_mut().get_mut(.., columns_of(own, index));
            let found = form.eigenvector(own[index], (first + index) as u64);
            vector.copy_from(found.subcols(0, vector.ncols()));
            // Rounding can turn two equal real eigenvalues into a pair, which needs two vectors.
            if vector.ncols() == 2 && own[index].im <= ZERO {
                let other = form.eigenvector(own[index], (first + index + 1) as u64);
                vector.col_mut(1).copy_from(other.col(0));
            }
        }
        form.transform_back(vectors);
        Ok(())
    })?;
    Ok(vectors)
}

/// Returns whether an eigenvalue equals another one. The second of a conjugate pair never counts.
fn is_repeated(values: &[Complex], index: usize) -> bool {
    let is_equal = |other: &&Complex| (*other - values[index]).norm_sqr() <= REPEATED * REPEATED;
    values[index].im >= 0.0 && values.iter().filter(is_equal).count() > 1
}
