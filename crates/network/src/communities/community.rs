//! A community, and how well it holds together.

use moveweave_rules::named_enum;
use rayon::prelude::*;

use crate::{LinkMatrices, Node};

named_enum! {
    /// The method by which communities are found.
    #[non_exhaustive]
    pub enum Method {
        /// An eigenvector's 30 largest components.
        Top = "top",
        /// An eigenvector's 30 largest components, leaving out the 30 top-ranked nodes.
        Filtered = "filtered",
        /// Large components that are reached from the same nodes.
        Ancestry = "ancestry",
        /// Large components that point the same way in the complex plane.
        Angle = "angle",
        /// A partition of the whole network by modularity.
        Leiden = "leiden",
    }
}

/// A group of nodes that belong together, with measures of how well it holds together.
#[derive(Debug, Clone, PartialEq)]
pub struct Community {
    pub method: Method,
    pub dual: bool,
    /// The eigenvectors that show the community, numbered from 1. The first gave the members.
    pub eigenvectors: Vec<usize>,
    pub epsilon: Option<f64>,
    /// The member nodes, by falling component or, for the Leiden method, by falling degree.
    pub members: Vec<Node>,
    /// The share of the members' outgoing links that stay inside the community.
    pub persistence: Option<f64>,
    /// The community's share of all incoming links, which is the persistence expected by chance.
    pub chance: f64,
    /// The community's share of all outgoing links.
    pub outflow: f64,
}

impl Community {
    /// Returns a community whose shares of links are still to be set by [`measure_all`].
    pub(super) fn new(method: Method, dual: bool, members: Vec<Node>) -> Self {
        Self {
            method,
            dual,
            eigenvectors: Vec::new(),
            epsilon: None,
            members,
            persistence: None,
            chance: 0.0,
            outflow: 0.0,
        }
    }

    pub fn persistence_beyond_chance(&self) -> f64 {
        self.persistence.unwrap_or(0.0) - self.chance
    }

    /// Sets the shares. `is_member` is scratch space with a flag per state, false before and after.
    fn measure(&mut self, graph: &LinkMatrices, all_links: f64, is_member: &mut [bool]) {
        let into = graph.incoming(self.dual);
        let out_of = graph.incoming(!self.dual);
        let states: Vec<_> = self.members.iter().map(|&node| graph.state(node)).collect();
        for &state in &states {
            is_member[state] = true;
        }

        let mut outgoing = 0.0;
        let mut staying = 0.0;
        for &state in &states {
            for (target, weight) in out_of.row(state) {
                outgoing += weight;
                if is_member[target] {
                    staying += weight;
                }
            }
        }
        let incoming: f64 = states.iter().map(|&state| into.row_sum(state)).sum();

        self.persistence = (outgoing > 0.0).then(|| staying / outgoing);
        self.outflow = outgoing / all_links;
        self.chance = incoming / all_links;

        for &state in &states {
            is_member[state] = false;
        }
    }
}

/// Sets each community's shares of the links of the network, or of its reverse if `dual`.
pub(super) fn measure_all(graph: &LinkMatrices, communities: &mut [Community]) {
    let all_links: f64 = graph.incoming(false).row_sums().iter().sum();
    communities.par_iter_mut().for_each_init(
        || vec![false; graph.size()],
        |is_member, community| community.measure(graph, all_links, is_member),
    );
}
