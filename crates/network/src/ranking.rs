use moveweave_numerics::{SolveError, hits, stationary};
use moveweave_progress::Progress;

use crate::{Graph, Node, Surfer, Trap};

/// The four rankings, each over every node of the catalogue and summing to 1.
#[derive(Debug, Clone)]
pub struct Rankings {
    pub pagerank: Vec<f64>,
    pub cheirank: Vec<f64>,
    pub hub: Vec<f64>,
    pub authority: Vec<f64>,
    /// Those of G, then those of G*.
    pub traps: Vec<Trap>,
}

impl Graph {
    /// PageRank, or with `dual` CheiRank, and the traps met.
    pub fn pagerank(
        &self,
        surfer: &Surfer,
        dual: bool,
        progress: &Progress,
    ) -> Result<(Vec<f64>, Vec<Trap>), SolveError> {
        let google = self.google(surfer, dual);
        Ok((self.spread(&stationary(&google.chain, progress)?), google.traps))
    }

    pub fn rankings(&self, surfer: &Surfer, progress: &Progress) -> Result<Rankings, SolveError> {
        progress.step("ranking", 0, None)?;
        let (forward, backward) = rayon::join(
            || self.pagerank(surfer, false, progress),
            || self.pagerank(surfer, true, progress),
        );
        let ((pagerank, mut traps), (cheirank, dual_traps)) = (forward?, backward?);
        traps.extend(dual_traps);
        let (hub, authority) = hits(self.incoming(false), self.incoming(true), progress)?;
        Ok(Rankings {
            pagerank,
            cheirank,
            hub: self.spread(&hub),
            authority: self.spread(&authority),
            traps,
        })
    }
}

/// The nodes from the highest value down. Values equal but for rounding go by id.
pub fn places(values: &[f64]) -> Vec<Node> {
    let mut nodes: Vec<Node> = (0..values.len() as Node).collect();
    nodes.sort_by(|&a, &b| (values[b as usize] as f32).total_cmp(&(values[a as usize] as f32)));
    nodes
}

pub fn falling(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    sorted
}

/// Spearman's correlation of two rankings over some nodes. Ties share their mean rank.
pub fn rank_correlation(nodes: &[Node], a: &[f64], b: &[f64]) -> Option<f64> {
    let centred_ranks = |values: &[f64]| {
        let mut sorted: Vec<f32> = nodes.iter().map(|&node| values[node as usize] as f32).collect();
        let own = sorted.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let twice_rank = |value: f32| {
            sorted.partition_point(|&other| other < value)
                + sorted.partition_point(|&other| other <= value)
        };
        own.into_iter()
            .map(|value| twice_rank(value) as f64 - nodes.len() as f64)
            .collect::<Vec<_>>()
    };
    let (a, b) = (centred_ranks(a), centred_ranks(b));
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    Some(dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt())
        .filter(|correlation| correlation.is_finite())
}
