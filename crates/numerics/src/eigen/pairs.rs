use faer::Mat;
use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;

use super::basis;
use super::packed::{Complex, PackedEigenpairs, columns_of};
use crate::{LANES, MarkovChain};

/// The largest residual `|G x - lambda x|` that a returned eigenpair may have.
pub const TOLERANCE: f64 = 1e-8;

/// Eigenpairs of a Google matrix, by descending modulus. Norms are taken over nodes, not states.
pub struct Eigenpairs {
    pub values: Vec<Complex>,
    /// The residual `|G x - lambda x|` of each unit eigenvector, computed from G itself.
    pub residuals: Vec<f64>,
    /// The eigenvectors over states, packed as in [`PackedEigenpairs`].
    vectors: Mat<f64>,
    /// The reciprocal of each state's number of nodes.
    shares: Vec<f64>,
}

impl Eigenpairs {
    pub(super) fn measure(
        chain: &MarkovChain,
        PackedEigenpairs { values, vectors }: PackedEigenpairs,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let shares: Vec<f64> = chain.nodes().iter().map(|nodes| nodes.recip()).collect();
        let mut residuals = Vec::new();
        while residuals.len() < values.len() {
            progress.check()?;
            let first = residuals.len();
            let end = (first + LANES).min(values.len());
            let block = vectors.subcols(first, end - first - usize::from(values[end - 1].im > 0.0));
            let image = basis::image(chain, block);
            let residual = |index: usize| {
                let columns = columns_of(&values, index);
                let value = values[columns.start];
                let last = columns.end - 1;
                let sign = f64::from(columns.len() == 2);
                let vector = complex(&vectors, [columns.start, last], sign);
                let images = complex(&image, [columns.start - first, last - first], sign);
                let mut miss = 0.0;
                let mut length = 0.0;
                for ((x, image), share) in vector.zip(images).zip(&shares) {
                    miss += (image - value * x).norm_sqr() * share;
                    length += x.norm_sqr() * share;
                }
                (miss / length).sqrt()
            };
            residuals.par_extend((first..first + block.ncols()).into_par_iter().map(residual));
        }
        Ok(Self { values, residuals, vectors, shares })
    }

    /// Keeps the first `count` pairs. The vector of a dropped conjugate is still there.
    pub(super) fn truncated(mut self, count: usize) -> Self {
        self.values.truncate(count);
        self.residuals.truncate(count);
        self
    }

    /// Replaces the vectors and residuals from `first` on by those of `better`.
    pub(super) fn replace(&mut self, first: usize, better: &Self) {
        self.vectors.subcols_mut(first, better.values.len()).copy_from(&better.vectors);
        self.residuals[first..][..better.values.len()].copy_from_slice(&better.residuals);
    }

    /// Returns the largest residual, which is infinite if any residual is NaN.
    pub fn worst_residual(&self) -> f64 {
        let nan_as_infinite = |&x: &f64| if x.is_nan() { f64::INFINITY } else { x };
        self.residuals.iter().map(nan_as_infinite).fold(0.0, f64::max)
    }

    /// Returns an eigenvector as the component on one node of each state. The vector's norm over
    /// all nodes is 1, and its largest component is real and positive.
    pub fn vector(&self, index: usize) -> Vec<Complex> {
        let columns = columns_of(&self.values, index);
        let sign = if columns.len() == 2 { self.values[index].im.signum() } else { 0.0 };
        let parts = complex(&self.vectors, [columns.start, columns.end - 1], sign);

        let mut vector = Vec::with_capacity(parts.len());
        let mut squares = 0.0;
        let mut largest = 0;
        let mut largest_square = 0.0;
        for (state, (x, share)) in parts.zip(&self.shares).enumerate() {
            vector.push(x * share);
            squares += x.norm_sqr() * share;
            if vector[state].norm_sqr() >= largest_square {
                largest = state;
                largest_square = vector[state].norm_sqr();
            }
        }

        let length = squares.sqrt();
        let factor = vector[largest].conj() / (vector[largest].norm() * length);
        // Adding 0 turns a negative zero into a positive zero.
        vector.iter_mut().for_each(|x| *x = *x * factor + Complex::new(0.0, 0.0));
        vector[largest].im = 0.0;
        vector
    }
}

/// Returns the complex vector `re + i * sign * im` that two columns of `matrix` form.
fn complex(
    matrix: &Mat<f64>,
    [re, im]: [usize; 2],
    sign: f64,
) -> impl ExactSizeIterator<Item = Complex> {
    let parts = matrix.col_as_slice(re).iter().zip(matrix.col_as_slice(im));
    parts.map(move |(&re, im)| Complex::new(re, sign * im))
}
