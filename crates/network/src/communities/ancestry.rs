//! Groups nodes that are reached from the same nodes.

use crate::{LinkGraph, Node};

/// Tried in turn when none is given.
const EPSILONS: [f64; 9] = [0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7];

/// Some nodes, and how many predecessors each two of them share.
pub struct Ancestry {
    nodes: Vec<Node>,
    /// By place in `nodes`: the lower triangle, with each node's own number on the diagonal.
    shared: Vec<Vec<f64>>,
}

impl Ancestry {
    /// In the network, or with `dual` in its reverse.
    pub fn new(graph: &LinkGraph, dual: bool, nodes: Vec<Node>) -> Self {
        let sets: Vec<_> = nodes.iter().map(|&node| predecessors(graph, dual, node)).collect();

        let mut shared = Vec::new();
        for (place, set) in sets.iter().enumerate() {
            shared.push(sets[..=place].iter().map(|other| common_bits(set, other)).collect());
        }
        Self { nodes, shared }
    }

    /// The least that leaves no group with more than half the nodes, or else the greatest tried.
    pub fn dividing_epsilon(&self) -> f64 {
        let [lesser @ .., greatest] = EPSILONS;
        lesser.into_iter().find(|&epsilon| self.is_divided_at(epsilon)).unwrap_or(greatest)
    }

    fn is_divided_at(&self, epsilon: f64) -> bool {
        self.groups(epsilon).iter().all(|group| 2 * group.len() <= self.nodes.len())
    }

    /// Each grows from the first node that is left, and takes in the kin of all its members.
    pub fn groups(&self, epsilon: f64) -> Vec<Vec<Node>> {
        let mut ungrouped: Vec<usize> = (0..self.nodes.len()).collect();
        let mut groups = Vec::new();
        while !ungrouped.is_empty() {
            let mut group = vec![ungrouped.remove(0)];
            let mut followed = 0;
            while let Some(&member) = group.get(followed) {
                let kin = ungrouped.extract_if(.., |other| self.are_kin(member, *other, epsilon));
                group.extend(kin);
                followed += 1;
            }

            group.sort_unstable();
            groups.push(group.into_iter().map(|place| self.nodes[place]).collect());
        }
        groups
    }

    /// Whether two nodes share more than `epsilon` of the predecessors of the one that has fewer.
    fn are_kin(&self, a: usize, b: usize, epsilon: f64) -> bool {
        let fewer = self.shared[a][a].min(self.shared[b][b]);
        self.shared[a.max(b)][a.min(b)] > epsilon * fewer
    }
}

/// One bit for each state.
fn predecessors(graph: &LinkGraph, dual: bool, node: Node) -> Vec<u64> {
    let mut bits = vec![0u64; graph.size().div_ceil(64)];
    for &state in graph.incoming(dual).columns(graph.state(node)) {
        bits[state as usize / 64] |= 1 << (state % 64);
    }
    bits
}

fn common_bits(a: &[u64], b: &[u64]) -> f64 {
    let common: u32 = a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum();
    f64::from(common)
}
