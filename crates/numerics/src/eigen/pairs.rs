use faer::Mat;
use moveweave_progress::{Cancelled, Progress};

use super::modes::{Modes, columns_of};
use super::{Complex, basis};
use crate::{Chain, LANES};

/// Eigenpairs by falling modulus. Norms are over all nodes, those that share a state included.
pub struct Eigenpairs {
    pub values: Vec<Complex>,
    /// `|G x - lambda x|` for each unit vector, computed from G itself.
    pub residuals: Vec<f64>,
    /// As in [`Modes`], over states.
    vectors: Mat<f64>,
    nodes: Vec<f64>,
}

impl Eigenpairs {
    pub(super) fn measure(
        chain: &Chain,
        Modes { mut values, vectors }: Modes,
        count: usize,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut residuals = Vec::new();
        while residuals.len() < values.len() {
            progress.check()?;
            let first = residuals.len();
            let end = (first + LANES).min(values.len());
            let block = vectors.subcols(first, end - first - usize::from(values[end - 1].im > 0.0));
            let mut image = block.to_owned();
            basis::apply(chain, 1, image.as_mut());
            for index in first..first + block.ncols() {
                let columns = columns_of(&values, index);
                let value = values[columns.start];
                let entry = |matrix: faer::MatRef<'_, f64>, row| {
                    Complex::new(
                        matrix[(row, columns.start - first)],
                        if columns.len() == 2 {
                            matrix[(row, columns.end - 1 - first)]
                        } else {
                            0.0
                        },
                    )
                };
                let (mut miss, mut length) = (0.0, 0.0);
                for (row, nodes) in chain.nodes().iter().enumerate() {
                    miss +=
                        (entry(image.as_ref(), row) - value * entry(block, row)).norm_sqr() / nodes;
                    length += entry(block, row).norm_sqr() / nodes;
                }
                residuals.push((miss / length).sqrt());
            }
        }
        values.truncate(count);
        residuals.truncate(count);
        Ok(Self { values, residuals, vectors, nodes: chain.nodes().to_vec() })
    }

    /// Infinite if any is not a number.
    pub fn worst_residual(&self) -> f64 {
        self.residuals
            .iter()
            .map(|residual| if residual.is_nan() { f64::INFINITY } else { *residual })
            .fold(0.0, f64::max)
    }

    /// For each state, the component on each of its nodes. The norm is 1, and the largest component
    /// is real and positive.
    pub fn vector(&self, index: usize) -> Vec<Complex> {
        let columns = columns_of(&self.values, index);
        let sign = if columns.len() == 2 { self.values[index].im.signum() } else { 0.0 };
        let parts = self
            .vectors
            .col_as_slice(columns.start)
            .iter()
            .zip(self.vectors.col_as_slice(columns.end - 1));
        let mut vector: Vec<Complex> = parts
            .zip(&self.nodes)
            .map(|((re, im), nodes)| Complex::new(*re, sign * im) / nodes)
            .collect();
        let length = vector
            .iter()
            .zip(&self.nodes)
            .map(|(x, nodes)| x.norm_sqr() * nodes)
            .sum::<f64>()
            .sqrt();
        let largest = (0..vector.len())
            .max_by(|&a, &b| vector[a].norm_sqr().total_cmp(&vector[b].norm_sqr()))
            .unwrap_or(0);
        let factor = vector[largest].conj() / (vector[largest].norm() * length);
        // Adding 0 turns a negative zero into the usual one.
        vector.iter_mut().for_each(|x| *x = *x * factor + Complex::new(0.0, 0.0));
        vector[largest].im = 0.0;
        vector
    }
}
