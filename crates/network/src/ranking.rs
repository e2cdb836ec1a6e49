//! PageRank, CheiRank, hubs and authorities.

use moveweave_numerics::{Slope, SolveError, hits, stationary};
use moveweave_progress::Progress;

use crate::{LinkGraph, Network, Node, RandomSurfer, Trap};

/// The four rankings, each over every node of the catalogue and summing to 1.
#[derive(Debug, Clone)]
pub struct Rankings {
    pub pagerank: Vec<f64>,
    pub cheirank: Vec<f64>,
    pub hub: Vec<f64>,
    pub authority: Vec<f64>,
    /// Those of G, then those of G*.
    pub traps: Vec<Trap>,
    /// For each node, whether it has links or the surfer jumps to it.
    has_own_state: Vec<bool>,
}

/// The rankings set against the games: which nodes are worth listing, and how their values fall.
#[derive(Debug, Clone)]
pub struct RankStatistics {
    /// The nodes that are played, linked or jumped to, by falling PageRank.
    pub seen: Vec<Node>,
    pub pagerank_slope: Option<Slope>,
    pub cheirank_slope: Option<Slope>,
    /// The PageRank of all the other nodes.
    pub unseen_pagerank: f64,
    /// Their CheiRank.
    pub unseen_cheirank: f64,
}

impl Rankings {
    /// `network` is the one that was ranked.
    pub fn standings(&self, network: &Network) -> RankStatistics {
        let mut seen = places(&self.pagerank);
        seen.retain(|&node| self.is_seen(network, node as usize));
        RankStatistics {
            seen,
            pagerank_slope: network.slope_of_ranking(&self.pagerank),
            cheirank_slope: network.slope_of_ranking(&self.cheirank),
            unseen_pagerank: self.unseen_share(network, &self.pagerank),
            unseen_cheirank: self.unseen_share(network, &self.cheirank),
        }
    }

    /// Returns the part of one of these rankings that lies on the nodes that are not seen.
    pub fn unseen_share(&self, network: &Network, ranking: &[f64]) -> f64 {
        let unseen = (0..ranking.len()).filter(|&node| !self.is_seen(network, node));
        // The `sum` of no floats is -0, which would be written with its sign.
        unseen.fold(0.0, |sum, node| sum + ranking[node])
    }

    fn is_seen(&self, network: &Network, node: usize) -> bool {
        network.counts[node] > 0 || self.has_own_state[node]
    }
}

impl Network {
    /// Of a ranking's values against their rank.
    pub fn slope_of_ranking(&self, ranking: &[f64]) -> Option<Slope> {
        Slope::of_ranks(&falling(ranking), self.last_fitted_rank())
    }
}

impl LinkGraph {
    /// PageRank, or with `dual` CheiRank, and the traps met.
    pub fn pagerank(
        &self,
        surfer: &RandomSurfer,
        dual: bool,
        progress: &Progress,
    ) -> Result<(Vec<f64>, Vec<Trap>), SolveError> {
        let google = self.google(surfer, dual);
        let by_state = stationary(&google.chain, progress)?;
        Ok((self.spread(&by_state), google.traps))
    }

    pub fn rankings(
        &self,
        surfer: &RandomSurfer,
        progress: &Progress,
    ) -> Result<Rankings, SolveError> {
        progress.step("ranking", 0, None)?;
        let (forward, backward) = rayon::join(
            || self.pagerank(surfer, false, progress),
            || self.pagerank(surfer, true, progress),
        );
        let (pagerank, mut traps) = forward?;
        let (cheirank, dual_traps) = backward?;
        traps.extend(dual_traps);

        let (hub, authority) = hits(self.incoming(false), self.incoming(true), progress)?;
        let all_nodes = 0..self.states.len() as Node;
        Ok(Rankings {
            pagerank,
            cheirank,
            hub: self.spread(&hub),
            authority: self.spread(&authority),
            traps,
            has_own_state: all_nodes.map(|node| self.has_own_state(node)).collect(),
        })
    }
}

/// The nodes from the highest value down. Values equal but for rounding go by id.
pub fn places(values: &[f64]) -> Vec<Node> {
    let mut nodes: Vec<Node> = (0..values.len() as Node).collect();
    nodes.sort_by(|&a, &b| (values[b as usize] as f32).total_cmp(&(values[a as usize] as f32)));
    nodes
}

/// The values from the highest down.
pub fn falling(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    sorted
}

/// Spearman's correlation of two rankings over some nodes. Ties share their mean rank.
pub fn rank_correlation(nodes: &[Node], a: &[f64], b: &[f64]) -> Option<f64> {
    let a = centred_ranks(nodes, a);
    let b = centred_ranks(nodes, b);
    let correlation = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
    correlation.is_finite().then_some(correlation)
}

/// Twice each node's rank, less the mean of that. Values equal but for rounding are tied.
fn centred_ranks(nodes: &[Node], ranking: &[f64]) -> Vec<f64> {
    let values: Vec<f32> = nodes.iter().map(|&node| ranking[node as usize] as f32).collect();
    let mut sorted = values.clone();
    sorted.sort_unstable_by(f32::total_cmp);

    let ranks = values.into_iter().map(|value| {
        let below = sorted.partition_point(|&other| other < value);
        let up_to = sorted.partition_point(|&other| other <= value);
        (below + up_to) as f64 - nodes.len() as f64
    });
    ranks.collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}
