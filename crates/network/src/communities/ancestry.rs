//! Groups nodes that are reached from the same nodes.

use crate::{LinkMatrices, Node};

/// The thresholds that are tried in turn when the user gives none.
const EPSILONS: [f64; 9] = [0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7];

/// Some nodes, and the number of predecessors that each pair of them shares.
pub struct SharedPredecessors {
    nodes: Vec<Node>,
    /// A lower triangular matrix over `nodes`. The diagonal counts each node's own predecessors.
    shared: Vec<Vec<f64>>,
}

impl SharedPredecessors {
    /// Counts the shared predecessors in the network, or with `dual` in its reverse.
    pub fn new(graph: &LinkMatrices, dual: bool, nodes: Vec<Node>) -> Self {
        let sets: Vec<_> = nodes.iter().map(|&node| predecessors(graph, dual, node)).collect();

        let mut shared = Vec::new();
        for (index, set) in sets.iter().enumerate() {
            shared.push(sets[..=index].iter().map(|other| common_bits(set, other)).collect());
        }
        Self { nodes, shared }
    }

    /// Returns the lowest threshold that leaves no group with over half the nodes, or the highest.
    pub fn dividing_epsilon(&self) -> f64 {
        let [lesser @ .., greatest] = EPSILONS;
        let is_small = |group: &Vec<Node>| 2 * group.len() <= self.nodes.len();
        let divides = |&epsilon: &f64| self.groups(epsilon).iter().all(is_small);
        lesser.into_iter().find(divides).unwrap_or(greatest)
    }

    /// Returns the groups. Each starts at the first ungrouped node, and takes in every node that is
    /// related to one of its members.
    pub fn groups(&self, epsilon: f64) -> Vec<Vec<Node>> {
        let mut ungrouped: Vec<usize> = (0..self.nodes.len()).collect();
        let mut groups = Vec::new();
        while !ungrouped.is_empty() {
            let mut group = vec![ungrouped.remove(0)];
            let mut followed = 0;
            while let Some(&member) = group.get(followed) {
                let related =
                    ungrouped.extract_if(.., |other| self.are_related(member, *other, epsilon));
                group.extend(related);
                followed += 1;
            }

            group.sort_unstable();
            groups.push(group.into_iter().map(|index| self.nodes[index]).collect());
        }
        groups
    }

    /// Returns whether two nodes share over `epsilon` of the smaller set of predecessors.
    fn are_related(&self, a: usize, b: usize, epsilon: f64) -> bool {
        let fewer = self.shared[a][a].min(self.shared[b][b]);
        self.shared[a.max(b)][a.min(b)] > epsilon * fewer
    }
}

/// Returns a node's predecessors as a bit set over the states.
fn predecessors(graph: &LinkMatrices, dual: bool, node: Node) -> Vec<u64> {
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
