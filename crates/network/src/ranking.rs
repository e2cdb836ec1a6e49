//! PageRank, CheiRank, hubs and authorities.

use moveweave_numerics::{Slope, SolveError, hits, stationary};
use moveweave_progress::Progress;

use crate::{LinkMatrices, Network, Node, RandomSurferTrap, SurferSettings};

/// The four rankings of a network. Each has a value for every node, and sums to 1.
#[derive(Debug, Clone)]
pub struct Rankings {
    pub pagerank: Vec<f64>,
    pub cheirank: Vec<f64>,
    pub hub: Vec<f64>,
    pub authority: Vec<f64>,
    /// The traps of the network, followed by the traps of its reverse.
    pub traps: Vec<RandomSurferTrap>,
    /// Whether each node has links or is a target of the surfer's jumps.
    has_own_state: Vec<bool>,
}

/// The nodes of a ranking that are worth listing, and how fast its values fall with rank.
#[derive(Debug, Clone)]
pub struct PageRankStatistics {
    /// The nodes that are played, linked or jumped to, by falling PageRank.
    pub seen: Vec<Node>,
    pub pagerank_slope: Option<Slope>,
    pub cheirank_slope: Option<Slope>,
    /// The total PageRank of the nodes that are not in `seen`.
    pub unseen_pagerank: f64,
    /// The total CheiRank of the nodes that are not in `seen`.
    pub unseen_cheirank: f64,
}

impl Rankings {
    /// Returns the statistics of these rankings. `network` must be the network that was ranked.
    pub fn standings(&self, network: &Network) -> PageRankStatistics {
        let mut seen = places(&self.pagerank);
        seen.retain(|&node| self.is_seen(network, node as usize));
        PageRankStatistics {
            seen,
            pagerank_slope: network.slope_of_ranking(&self.pagerank),
            cheirank_slope: network.slope_of_ranking(&self.cheirank),
            unseen_pagerank: self.unseen_share(network, &self.pagerank),
            unseen_cheirank: self.unseen_share(network, &self.cheirank),
        }
    }

    /// Returns a ranking's total over the nodes that are not played, linked or jumped to.
    pub fn unseen_share(&self, network: &Network, ranking: &[f64]) -> f64 {
        let unseen = (0..ranking.len()).filter(|&node| !self.is_seen(network, node));
        // The `sum` of no floats is -0, which would be written with its sign.
        unseen.fold(0.0, |sum, node| sum + ranking[node])
    }

    fn is_seen(&self, network: &Network, node: usize) -> bool {
        network.has_node(node) || self.has_own_state[node]
    }
}

impl Network {
    /// Returns up to `most` nodes that were played, most played first.
    pub fn commonest(&self, most: usize) -> Vec<Node> {
        let counts: Vec<f64> = self.counts.iter().map(|&count| count as f64).collect();
        let leading = places(&counts).into_iter().take(most);
        leading.filter(|&node| self.counts[node as usize] > 0).collect()
    }

    /// Fits the slope of a ranking's values against their ranks.
    pub fn slope_of_ranking(&self, ranking: &[f64]) -> Option<Slope> {
        Slope::of_ranks(&falling(ranking), self.last_fitted_rank())
    }
}

impl LinkMatrices {
    /// Returns PageRank, or with `dual` CheiRank, and the traps that were found.
    pub fn pagerank(
        &self,
        surfer: &SurferSettings,
        dual: bool,
        progress: &Progress,
    ) -> Result<(Vec<f64>, Vec<RandomSurferTrap>), SolveError> {
        let google = self.google(surfer, dual);
        let by_state = stationary(&google.chain, progress)?;
        Ok((self.per_node(&by_state), google.traps))
    }

    pub fn rankings(
        &self,
        surfer: &SurferSettings,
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
            hub: self.per_node(&hub),
            authority: self.per_node(&authority),
            traps,
            has_own_state: all_nodes.map(|node| self.has_own_state(node)).collect(),
        })
    }
}

/// Returns the nodes by falling value. Values that differ only by rounding are ordered by node.
pub fn places(values: &[f64]) -> Vec<Node> {
    // Most nodes of a large catalogue were never played, and tie for the last place.
    let rounded = Vec::from_iter(values.iter().map(|&value| value as f32));
    let least = rounded.iter().copied().min_by(f32::total_cmp).unwrap_or(0.0);
    let (last, mut nodes): (Vec<Node>, Vec<Node>) = (0..values.len() as Node)
        .partition(|&node| rounded[node as usize].total_cmp(&least).is_eq());
    nodes.sort_by(|&a, &b| rounded[b as usize].total_cmp(&rounded[a as usize]));
    nodes.extend(last);
    nodes
}

/// Returns the values sorted from highest to lowest.
pub fn falling(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(|a, b| b.total_cmp(a));
    sorted
}

/// Returns Spearman's correlation of two rankings over some nodes. Ties share their mean rank.
pub fn rank_correlation(nodes: &[Node], a: &[f64], b: &[f64]) -> Option<f64> {
    let a = centred_ranks(nodes, a);
    let b = centred_ranks(nodes, b);
    let correlation = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
    correlation.is_finite().then_some(correlation)
}

/// Returns twice each node's distance from the mean rank. Values equal but for rounding are tied.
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
