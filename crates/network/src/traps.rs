//! Groups of nodes that a surfer who never jumps cannot leave.

use std::cmp::Reverse;

use moveweave_numerics::strong_components;

use crate::google::matrix_name;
use crate::{LinkGraph, Node, RandomSurfer};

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
        matrix_name(self.dual)
    }
}

impl LinkGraph {
    /// The strong components that hold a link and that no link leaves, but for the main one.
    ///
    /// `outflow` has the links out of each state.
    pub(crate) fn traps(&self, surfer: &RandomSurfer, dual: bool, outflow: &[f64]) -> Vec<Trap> {
        if surfer.alpha != 1.0 {
            return Vec::new();
        }

        let into = self.incoming(dual);
        let component_of = strong_components(into);
        let mut has_exit = vec![false; self.size()];
        for (state, &component) in component_of.iter().enumerate() {
            for &source in into.columns(state) {
                let source_component = component_of[source as usize];
                if source_component != component {
                    has_exit[source_component as usize] = true;
                }
            }
        }

        let mut states: Vec<usize> = (0..self.nodes.len()).collect();
        states.sort_unstable_by_key(|&state| (component_of[state], self.nodes[state]));
        let components = states.chunk_by(|&a, &b| component_of[a] == component_of[b]);
        let main_component = components
            .clone()
            .max_by_key(|members| (links_from(members, outflow), Reverse(self.nodes[members[0]])))
            .map(|members| component_of[members[0]]);

        let mut traps = Vec::new();
        for members in components {
            let component = component_of[members[0]];
            let links = links_from(members, outflow);
            if Some(component) != main_component && links > 0 && !has_exit[component as usize] {
                let nodes = members.iter().map(|&state| self.nodes[state]).collect();
                traps.push(Trap { nodes, links, dual, is_kept: surfer.keep_traps });
            }
        }
        traps.sort_unstable_by_key(|trap| trap.nodes[0]);
        traps
    }
}

fn links_from(states: &[usize], outflow: &[f64]) -> u64 {
    states.iter().map(|&state| outflow[state]).sum::<f64>() as u64
}
