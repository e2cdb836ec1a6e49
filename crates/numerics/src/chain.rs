use std::sync::Arc;

use faer::Mat;
use rayon::prelude::*;

use crate::{SparseMatrix, VectorBlockRow};

/// A Markov chain with the Google matrix `G = alpha S + (1 - alpha) v e^T`, stored sparsely.
#[derive(Debug, Clone)]
pub struct MarkovChain {
    /// Entry (i, j) is the weight of the links from j to i.
    weights: Arc<SparseMatrix>,
    /// `alpha` divided by each column's total weight, or 0 for a column that counts as empty.
    scales: Vec<f64>,
    empty_columns: Vec<usize>,
    /// The number of nodes that each state stands for. A state's component is the sum of theirs.
    nodes: Vec<f64>,
    /// The distribution over states that is uniform over nodes. Empty columns lead to it.
    uniform: Vec<f64>,
    pub(crate) teleport: Vec<f64>,
    pub(crate) alpha: f64,
}

impl MarkovChain {
    /// Builds a chain. A column with sum 0 counts as empty. Without `teleport`, jumps are uniform.
    pub fn new(
        weights: Arc<SparseMatrix>,
        column_sums: &[f64],
        nodes: Vec<f64>,
        teleport: Option<Vec<f64>>,
        alpha: f64,
    ) -> Self {
        let total: f64 = nodes.iter().sum();
        let uniform: Vec<f64> = nodes.iter().map(|nodes| nodes / total).collect();
        let teleport = teleport.unwrap_or_else(|| uniform.clone());
        let scales =
            column_sums.iter().map(|&sum| if sum > 0.0 { alpha / sum } else { 0.0 }).collect();
        let empty_columns =
            (0..column_sums.len()).filter(|&column| column_sums[column] == 0.0).collect();
        Self { weights, scales, empty_columns, nodes, uniform, teleport, alpha }
    }

    pub fn size(&self) -> usize {
        self.scales.len()
    }

    pub fn nodes(&self) -> &[f64] {
        &self.nodes
    }

    /// Returns the number of stored entries, which is the cost of a product.
    pub(crate) fn entries(&self) -> usize {
        self.weights.entries()
    }

    /// Returns G as a dense matrix.
    pub(crate) fn to_dense(&self) -> Mat<f64> {
        let mut matrix = Mat::from_fn(self.size(), self.size(), |row, column| {
            let spread = f64::from(self.scales[column] == 0.0) * self.alpha * self.uniform[row];
            spread + (1.0 - self.alpha) * self.teleport[row]
        });
        for row in 0..self.size() {
            for (column, weight) in self.weights.row(row) {
                matrix[(row, column)] += weight * self.scales[column];
            }
        }
        matrix
    }

    /// Computes `y = G x`.
    pub fn multiply(&self, x: &[f64], y: &mut [f64]) {
        let scaled: Vec<f64> = x.iter().zip(&self.scales).map(|(x, scale)| x * scale).collect();
        self.weights.multiply(&scaled, y);
        let spread = self.alpha * self.empty_columns.iter().map(|&column| x[column]).sum::<f64>();
        let jumping = (1.0 - self.alpha) * x.iter().sum::<f64>();
        for ((y, uniform), teleport) in y.iter_mut().zip(&self.uniform).zip(&self.teleport) {
            *y += spread * uniform + jumping * teleport;
        }
    }

    /// Multiplies a block of vectors by `G^power` in place. `spare` is equally long scratch space.
    pub fn multiply_block(
        &self,
        power: u32,
        x: &mut Vec<VectorBlockRow>,
        spare: &mut Vec<VectorBlockRow>,
    ) {
        let arch = pulp::Arch::new();
        let mut sums = VectorBlockSums::default();
        for step in (0..=power).filter(|_| power > 0) {
            let before = (step > 0).then_some(sums);
            let is_last = step == power;
            let tasks = self.weights.tasks(spare).map(|(first, y)| {
                arch.dispatch(MatrixBlockProductTask { chain: self, first, x, y, before, is_last })
            });
            // The tasks' sums are added in order, so that the threads do not change the rounding.
            sums = tasks.collect::<Vec<_>>().iter().fold(Default::default(), VectorBlockSums::plus);
            std::mem::swap(x, spare);
        }
    }
}

/// The sums of the components of a block of vectors, over the empty columns and over all columns.
#[derive(Clone, Copy, Default)]
struct VectorBlockSums {
    empty: VectorBlockRow,
    all: VectorBlockRow,
}

impl VectorBlockSums {
    fn plus(mut self, other: &Self) -> Self {
        self.empty.add_scaled(1.0, &other.empty);
        self.all.add_scaled(1.0, &other.all);
        self
    }
}

/// A task that computes some rows of one block product, compiled for each SIMD instruction set.
/// Between products the block stays divided by the column weights, so each product is one pass.
struct MatrixBlockProductTask<'a> {
    chain: &'a MarkovChain,
    first: usize,
    x: &'a [VectorBlockRow],
    y: &'a mut [VectorBlockRow],
    /// The sums of the input block, or `None` if the task only divides by the column weights.
    before: Option<VectorBlockSums>,
    is_last: bool,
}

impl pulp::WithSimd for MatrixBlockProductTask<'_> {
    type Output = VectorBlockSums;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> VectorBlockSums {
        let MarkovChain { weights, scales, uniform, teleport, alpha, .. } = self.chain;
        let mut sums = VectorBlockSums::default();
        for (row, y) in (self.first..).zip(self.y) {
            let value = if let Some(before) = &self.before {
                let mut sum = weights.row_times(row, self.x);
                sum.add_scaled(alpha * uniform[row], &before.empty);
                sum.add_scaled((1.0 - alpha) * teleport[row], &before.all);
                sum
            } else {
                self.x[row]
            };
            sums.all.add_scaled(1.0, &value);
            sums.empty.add_scaled(f64::from(scales[row] == 0.0), &value);
            *y = VectorBlockRow::default();
            y.add_scaled(if self.is_last { 1.0 } else { scales[row] }, &value);
        }
        sums
    }
}
