//! A network as a Google matrix, and its traps.

use std::cmp::Reverse;
use std::sync::Arc;

use moveweave_numerics::{Chain, Sparse, strong_components};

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
    /// Row i has the links into state i.
    pub into: Arc<Sparse>,
    /// Row i has the links out of state i.
    pub out_of: Arc<Sparse>,
}

/// A few nodes that link only to each other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trap {
    pub nodes: Vec<Node>,
    pub links: u64,
    /// Whether it is a trap of the reversed network.
    pub dual: bool,
}

pub struct Google {
    pub chain: Chain,
    pub traps: Vec<Trap>,
}

impl Graph {
    /// The nodes of `apart` get states of their own even if they have no links.
    pub fn new(network: &Network, apart: &[Node]) -> Self {
        let mut degrees = vec![0u32; network.counts.len()];
        apart.iter().for_each(|&node| degrees[node as usize] = 1);
        network.links.iter().for_each(|(source, target, _)| {
            degrees[source as usize] += 1;
            degrees[target as usize] += 1;
        });
        let mut nodes: Vec<Node> =
            (0..degrees.len() as Node).filter(|&node| degrees[node as usize] > 0).collect();
        nodes.sort_by_key(|&node| Reverse(degrees[node as usize]));
        let mut states = vec![nodes.len() as u32; degrees.len()];
        (0..).zip(&nodes).for_each(|(state, &node)| states[node as usize] = state);
        let shared = (0..degrees.len() as Node).find(|&node| degrees[node as usize] == 0);
        let row = |node| {
            network.links.from(node).map(|(target, count)| (states[target as usize], count as f64))
        };
        let out_of = Sparse::from_rows(
            nodes.iter().copied().chain(shared).map(row),
            network.links.distinct(),
        );
        Self { into: Arc::new(out_of.transposed()), out_of: Arc::new(out_of), nodes, states }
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

    /// The links into and out of each state, in the network or in its reverse.
    pub fn oriented(&self, dual: bool) -> (&Arc<Sparse>, &Arc<Sparse>) {
        if dual { (&self.out_of, &self.into) } else { (&self.into, &self.out_of) }
    }

    /// G, or with `dual` G*.
    pub fn google(&self, surfer: &Surfer, dual: bool) -> Google {
        let (into, out_of) = self.oriented(dual);
        let mut weights = out_of.row_sums();
        let traps =
            if surfer.alpha == 1.0 { self.traps(out_of, &weights, dual) } else { Vec::new() };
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
    fn traps(&self, out_of: &Sparse, weights: &[f64], dual: bool) -> Vec<Trap> {
        let component = strong_components(out_of);
        let mut states: Vec<usize> = (0..self.nodes.len()).collect();
        states.sort_unstable_by_key(|&state| (component[state], self.nodes[state]));
        let groups = states.chunk_by(|&a, &b| component[a] == component[b]);
        let weight =
            |group: &[usize]| group.iter().map(|&state| weights[state]).sum::<f64>() as u64;
        let main =
            groups.clone().max_by_key(|group| (weight(group), Reverse(self.nodes[group[0]])));
        let stays_inside = |&state: &usize| {
            out_of.columns(state).iter().all(|&next| component[next as usize] == component[state])
        };
        let closed = groups.filter(|&group| {
            Some(group[0]) != main.map(|main| main[0])
                && weight(group) > 0
                && group.iter().all(stays_inside)
        });
        let mut traps: Vec<_> = closed
            .map(|group| Trap {
                nodes: group.iter().map(|&state| self.nodes[state]).collect(),
                links: weight(group),
                dual,
            })
            .collect();
        traps.sort_unstable_by_key(|trap| trap.nodes[0]);
        traps
    }
}
