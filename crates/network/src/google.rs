//! A network as a Google matrix.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use moveweave_numerics::{MarkovChain, RowLength, SparseMatrix};

use crate::{Links, Network, Node, Trap};

/// How the random surfer moves.
#[derive(Debug, Clone, PartialEq)]
pub struct RandomSurfer {
    /// The chance of following a link and not jumping.
    pub alpha: f64,
    pub keep_traps: bool,
    /// Where the surfer jumps to; every node if there are none.
    pub favourites: Vec<Node>,
}

impl Default for RandomSurfer {
    fn default() -> Self {
        Self { alpha: 1.0, keep_traps: false, favourites: Vec::new() }
    }
}

/// A network's links as matrices over states.
///
/// Nodes without links behave alike, so one last state stands for them all, exactly. The others are
/// ordered by their links, which keeps the components that a product reads most in the cache.
#[derive(Debug, Clone)]
pub struct LinkGraph {
    /// The node of each state but the shared one.
    pub nodes: Vec<Node>,
    /// The state of each node of the catalogue.
    pub states: Vec<u32>,
    into: Arc<SparseMatrix>,
    out_of: OnceLock<Arc<SparseMatrix>>,
    /// The links out of each state.
    outflow: Vec<f64>,
}

/// G or G* for one surfer.
pub struct Google {
    pub chain: MarkovChain,
    pub traps: Vec<Trap>,
}

pub(crate) fn matrix_name(dual: bool) -> &'static str {
    if dual { "G*" } else { "G" }
}

/// What one pass over the links tells of each node.
struct Traffic {
    incoming: Vec<RowLength>,
    /// With their repeats.
    out_links: Vec<u64>,
}

impl Traffic {
    fn of(links: &Links) -> Self {
        let mut incoming = vec![RowLength::default(); links.nodes()];
        let mut out_links = Vec::with_capacity(links.nodes());
        for source in 0..links.nodes() as Node {
            let mut sum = 0;
            for (target, count) in links.from(source) {
                incoming[target as usize].count(count != 1);
                sum += count;
            }
            out_links.push(sum);
        }
        Self { incoming, out_links }
    }
}

impl LinkGraph {
    /// The nodes of `apart` get states of their own even if they have no links.
    pub fn new(network: &Network, apart: &[Node]) -> Self {
        let links = &network.links;
        let all_nodes = 0..links.nodes() as Node;
        let Traffic { incoming, out_links } = Traffic::of(links);

        let mut degrees: Vec<usize> = all_nodes
            .clone()
            .map(|node| incoming[node as usize].entries as usize + links.from(node).len())
            .collect();
        for &node in apart {
            degrees[node as usize] += 1;
        }

        let mut nodes: Vec<Node> =
            all_nodes.clone().filter(|&node| degrees[node as usize] > 0).collect();
        nodes.sort_by_key(|&node| Reverse(degrees[node as usize]));

        let shared_state = nodes.len() as u32;
        let mut states = vec![shared_state; links.nodes()];
        for (state, &node) in (0..).zip(&nodes) {
            states[node as usize] = state;
        }

        // Any node without links can stand for the shared state.
        let unlinked = all_nodes.clone().find(|&node| degrees[node as usize] == 0);
        let by_state = nodes.iter().copied().chain(unlinked);
        let outflow = by_state.clone().map(|node| out_links[node as usize] as f64).collect();
        let row_lengths: Vec<_> = by_state.clone().map(|node| incoming[node as usize]).collect();
        let columns = by_state.map(|node| {
            links.from(node).map(|(target, count)| (states[target as usize], count as f64))
        });
        let into = Arc::new(SparseMatrix::from_columns(columns, &row_lengths));

        Self { nodes, states, into, out_of: OnceLock::new(), outflow }
    }

    /// The number of states.
    pub fn size(&self) -> usize {
        self.into.size()
    }

    pub fn state(&self, node: Node) -> usize {
        self.states[node as usize] as usize
    }

    /// Whether a node has links, or was set apart.
    pub(crate) fn has_own_state(&self, node: Node) -> bool {
        self.state(node) < self.nodes.len()
    }

    /// How many nodes a state stands for.
    pub fn nodes_in(&self, state: usize) -> usize {
        if state < self.nodes.len() { 1 } else { self.states.len() - self.nodes.len() }
    }

    /// A vector over states as one over all nodes. Those of the shared state divide its value.
    pub fn spread(&self, values: &[f64]) -> Vec<f64> {
        self.states
            .iter()
            .map(|&state| values[state as usize] / self.nodes_in(state as usize) as f64)
            .collect()
    }

    /// Row i has the links into state i: in the network, or with `dual` in its reverse.
    pub fn incoming(&self, dual: bool) -> &Arc<SparseMatrix> {
        if dual { self.out_of.get_or_init(|| self.into.transposed().into()) } else { &self.into }
    }

    /// G, or with `dual` G*.
    pub fn google(&self, surfer: &RandomSurfer, dual: bool) -> Google {
        let mut outflow = if dual { self.into.row_sums() } else { self.outflow.clone() };

        // Without its links, a trap sends the surfer anywhere.
        let traps = self.traps(surfer, dual, &outflow);
        if !surfer.keep_traps {
            for &node in traps.iter().flat_map(|trap| &trap.nodes) {
                outflow[self.state(node)] = 0.0;
            }
        }

        let into = self.incoming(dual).clone();
        let nodes = (0..self.size()).map(|state| self.nodes_in(state) as f64).collect();
        let jumps = self.jump_shares(&surfer.favourites);
        Google { chain: MarkovChain::new(into, &outflow, nodes, jumps, surfer.alpha), traps }
    }

    /// Each state's share of the jumps; `None` if they go to every node alike.
    fn jump_shares(&self, favourites: &[Node]) -> Option<Vec<f64>> {
        if favourites.is_empty() {
            return None;
        }
        let mut shares = vec![0.0; self.size()];
        for &node in favourites {
            shares[self.state(node)] += 1.0 / favourites.len() as f64;
        }
        Some(shares)
    }
}
