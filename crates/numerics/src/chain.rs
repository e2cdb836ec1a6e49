use std::sync::Arc;

use crate::{Lanes, Sparse};

/// A Google matrix, `G = alpha S + (1 - alpha) v e^T`, kept sparse.
#[derive(Debug, Clone)]
pub struct Chain {
    /// Entry (i, j) is the weight of the links from j to i.
    weights: Arc<Sparse>,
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

impl Chain {
    /// A column whose entry in `column_sums` is 0 counts as empty. Without `teleport`, jumps are uniform.
    pub fn new(
        weights: Arc<Sparse>,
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

    /// `y = G x` for a block of vectors. It leaves `x` changed.
    pub fn multiply_block(&self, x: &mut [Lanes], y: &mut [Lanes]) {
        let (mut spread, mut jumping) = (Lanes::default(), Lanes::default());
        self.empty_columns.iter().for_each(|&column| spread.add_scaled(self.alpha, &x[column]));
        for (x, scale) in x.iter_mut().zip(&self.scales) {
            jumping.add_scaled(1.0 - self.alpha, x);
            x.0 = x.0.map(|x| x * scale);
        }
        self.weights.multiply_block(x, y);
        for ((y, &uniform), &teleport) in y.iter_mut().zip(&self.uniform).zip(&self.teleport) {
            y.add_scaled(uniform, &spread);
            y.add_scaled(teleport, &jumping);
        }
    }
}
