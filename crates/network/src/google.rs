//! A network as a Google matrix, and its traps.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use moveweave_numerics::{Chain, RowLength, Sparse, strong_components};

use crate::{Network, Node};

/// How the random surfer moves.
#[derive(Debug, Clone, PartialEq)]
pub struct Surfer {
    pub alpha: f64,
    pub keep_traps: bool,
    /// Where the surfer jumps to; every node if there are none.
    pub favourites: Vec<Node>,
}

impl Default for Surfer {
    fn default() -> Self {
        Self { alpha: 1.0, keep_traps: false, favourites: Vec::new() }
    }
}

/// A network's links as matrices over states.
///
/// Nodes without links behave alike, so one last state stands for them all, exactly. The others are
/// ordered by their links, which keeps the components that a product reads most in the cache.
#[derive(Debug, Clone)]
pub struct Graph {
    /// The node of each state but the shared one.
    pub nodes: Vec<Node>,
    /// The state of each node of the catalogue.
    pub states: Vec<u32>,
    into: Arc<Sparse>,
    out_of: OnceLock<Arc<Sparse>>,
    /// The links out of each state.
    outflow: Vec<f64>,
}

/// A few nodes that link only to each other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trap {
    pub nodes: Vec<Node>,
    pub links: u64,
    /// Whether it is a trap of the reversed network.
    pub dual: bool,
    /// Whether its links stay in the matrix, where they absorb the ranking.
    pub is_kept: bool,
}

impl Trap {
    pub fn matrix_name(&self) -> &'static str {
        if self.dual { "G*" } else { "G" }
    }
}

pub struct Google {
    pub chain: Chain,
    pub traps: Vec<Trap>,
}

impl Graph {
    /// The nodes of `apart` get states of their own even if they have no links.
    pub fn new(network: &Network, apart: &[Node]) -> Self {
        let mut incoming = vec![RowLength::default(); network.links.nodes()];
        let count_links_of = |source| {
            let links = network.links.from(source);
            links.fold(0, |sum, (target, count)| {
                incoming[target as usize].count(count != 1);
                sum + count
            })
        };
        let out_links: Vec<u64> = (0..network.links.nodes() as Node).map(count_links_of).collect();
        let mut degrees: Vec<usize> = (0..)
            .zip(&incoming)
            .map(|(node, into)| into.entries as usize + network.links.from(node).len())
            .collect();
        apart.iter().for_each(|&node| degrees[node as usize] += 1);
        let mut nodes: Vec<Node> =
            (0..degrees.len() as Node).filter(|&node| degrees[node as usize] > 0).collect();
        nodes.sort_by_key(|&node| Reverse(degrees[node as usize]));
        let mut states = vec![nodes.len() as u32; degrees.len()];
        (0..).zip(&nodes).for_each(|(state, &node)| states[node as usize] = state);
        let shared = (0..degrees.len() as Node).find(|&node| degrees[node as usize] == 0);
        let row = |node| {
            network.links.from(node).map(|(target, count)| (states[target as usize], count as f64))
        };
        let in_order = nodes.iter().copied().chain(shared);
        let outflow = in_order.clone().map(|node| out_links[node as usize] as f64).collect();
        let lengths: Vec<_> = in_order.clone().map(|node| incoming[node as usize]).collect();
        let into = Arc::new(Sparse::from_columns(in_order.map(row), &lengths));
        Self { into, out_of: OnceLock::new(), outflow, nodes, states }
    }

    pub fn size(&self) -> usize {
        self.into.size()
    }

    pub fn state(&self, node: Node) -> usize {
        self.states[node as usize] as usize
    }

    /// How many nodes a state stands for.
    pub fn nodes_in(&self, state: usize) -> usize {
        if state < self.nodes.len() { 1 } else { self.states.len() - self.nodes.len() }
    }

    /// A vector over states as one over all nodes, the shared state's value divided among its nodes.
    pub fn spread(&self, values: &[f64]) -> Vec<f64> {
        self.states
            .iter()
            .map(|&state| values[state as usize] / self.nodes_in(state as usize) as f64)
            .collect()
    }

    /// Row i has the links into state i: in the network, or with `dual` in its reverse.
    pub fn incoming(&self, dual: bool) -> &Arc<Sparse> {
        if dual { self.out_of.get_or_init(|| self.into.transposed().into()) } else { &self.into }
    }

    /// G, or with `dual` G*.
    pub fn google(&self, surfer: &Surfer, dual: bool) -> Google {
        let into = self.incoming(dual);
        let mut weights = if dual { self.into.row_sums() } else { self.outflow.clone() };
        let traps =
            if surfer.alpha == 1.0 { self.traps(into, &weights, dual, surfer) } else { Vec::new() };
        for &node in traps.iter().flat_map(|trap| &trap.nodes).filter(|_| !surfer.keep_traps) {
            weights[self.state(node)] = 0.0;
        }
        let nodes = (0..self.size()).map(|state| self.nodes_in(state) as f64).collect();
        let teleport = (!surfer.favourites.is_empty()).then(|| {
            let mut shares = vec![0.0; self.size()];
            surfer
                .favourites
                .iter()
                .for_each(|&node| shares[self.state(node)] += 1.0 / surfer.favourites.len() as f64);
            shares
        });
        Google { chain: Chain::new(into.clone(), &weights, nodes, teleport, surfer.alpha), traps }
    }

    /// The strong components that hold a link and that no link leaves, but for the main one.
    fn traps(&self, into: &Sparse, weights: &[f64], dual: bool, surfer: &Surfer) -> Vec<Trap> {
        let component = strong_components(into);
        let mut states: Vec<usize> = (0..self.nodes.len()).collect();
        states.sort_unstable_by_key(|&state| (component[state], self.nodes[state]));
        let groups = states.chunk_by(|&a, &b| component[a] == component[b]);
        let weight =
            |group: &[usize]| group.iter().map(|&state| weights[state]).sum::<f64>() as u64;
        let main =
            groups.clone().max_by_key(|group| (weight(group), Reverse(self.nodes[group[0]])));
        let mut is_left = vec![false; self.size()];
        for (state, &own) in component.iter().enumerate() {
            let sources = into.columns(state).iter().map(|&source| component[source as usize]);
            sources.filter(|&other| other != own).for_each(|other| is_left[other as usize] = true);
        }
        let closed = groups.filter(|&group| {
            Some(group[0]) != main.map(|main| main[0])
                && weight(group) > 0
                && !is_left[component[group[0]] as usize]
        });
        let mut traps: Vec<_> = closed
            .map(|group| Trap {
                nodes: group.iter().map(|&state| self.nodes[state]).collect(),
                links: weight(group),
                dual,
                is_kept: surfer.keep_traps,
            })
            .collect();
        traps.sort_unstable_by_key(|trap| trap.nodes[0]);
        traps
    }
}
