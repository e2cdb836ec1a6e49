use std::sync::Arc;

use rayon::prelude::*;

use crate::{Lanes, SparseMatrix};

/// A Google matrix, `G = alpha S + (1 - alpha) v e^T`, kept sparse.
#[derive(Debug, Clone)]
pub struct MarkovChain {
    /// Entry (i, j) is the weight of the links from j to i.
    weights: Arc<SparseMatrix>,
    /// `alpha` over each column's weight; 0 for a column that counts as empty.
    scales: Vec<f64>,
    empty_columns: Vec<usize>,
    /// How many nodes each state stands for. Its component is the sum of theirs.
    nodes: Vec<f64>,
    /// Where an empty column leads: to every node alike.
    uniform: Vec<f64>,
    teleport: Vec<f64>,
    alpha: f64,
}

impl MarkovChain {
    /// A column whose entry in `column_sums` is 0 counts as empty. Without `teleport`, jumps are
    /// uniform.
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

    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    pub fn teleport(&self) -> &[f64] {
        &self.teleport
    }

    /// `y = G x`
    pub fn multiply(&self, x: &[f64], y: &mut [f64]) {
        let scaled: Vec<f64> = x.iter().zip(&self.scales).map(|(x, scale)| x * scale).collect();
        self.weights.multiply(&scaled, y);
        let spread = self.alpha * self.empty_columns.iter().map(|&column| x[column]).sum::<f64>();
        let jumping = (1.0 - self.alpha) * x.iter().sum::<f64>();
        for ((y, uniform), teleport) in y.iter_mut().zip(&self.uniform).zip(&self.teleport) {
            *y += spread * uniform + jumping * teleport;
        }
    }

    /// Replaces a block of vectors by `G^power` times it. `spare` is as long, and is overwritten.
    pub fn multiply_block(&self, power: u32, x: &mut Vec<Lanes>, spare: &mut Vec<Lanes>) {
        let arch = pulp::Arch::new();
        let mut leaving = Leaving::default();
        for step in (0..=power).filter(|_| power > 0) {
            let tasks = self.weights.tasks(spare).map(|(first, y)| {
                let before = (step > 0).then_some(leaving);
                arch.dispatch(BlockStep {
                    chain: self,
                    first,
                    x,
                    y,
                    before,
                    is_last: step == power,
                })
            });
            // Added in order, so that the threads do not change the rounding.
            leaving = tasks.collect::<Vec<_>>().iter().fold(Leaving::default(), Leaving::plus);
            std::mem::swap(x, spare);
        }
    }
}

/// The sums of a block's components: over the empty columns, and over all.
#[derive(Clone, Copy, Default)]
struct Leaving {
    empty: Lanes,
    all: Lanes,
}

impl Leaving {
    fn plus(mut self, other: &Self) -> Self {
        self.empty.add_scaled(1.0, &other.empty);
        self.all.add_scaled(1.0, &other.all);
        self
    }
}

/// Some rows of one step, compiled for each set of vector instructions. Between steps a block is
/// kept divided by its columns' weights, so that a step is a single pass.
struct BlockStep<'a> {
    chain: &'a MarkovChain,
    first: usize,
    x: &'a [Lanes],
    y: &'a mut [Lanes],
    /// Without it the step only brings the block into that form.
    before: Option<Leaving>,
    is_last: bool,
}

impl pulp::WithSimd for BlockStep<'_> {
    type Output = Leaving;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> Leaving {
        let MarkovChain { weights, scales, uniform, teleport, alpha, .. } = self.chain;
        let mut leaving = Leaving::default();
        for (row, y) in (self.first..).zip(self.y) {
            let value = if let Some(before) = &self.before {
                let mut sum = weights.row_times(row, self.x);
                sum.add_scaled(alpha * uniform[row], &before.empty);
                sum.add_scaled((1.0 - alpha) * teleport[row], &before.all);
                sum
            } else {
                self.x[row]
            };
            leaving.all.add_scaled(1.0, &value);
            leaving.empty.add_scaled(f64::from(scales[row] == 0.0), &value);
            *y = Lanes::default();
            y.add_scaled(if self.is_last { 1.0 } else { scales[row] }, &value);
        }
        leaving
    }
}
