//! Groups of moves that belong together.

mod grouping;
mod label;
mod labelled;
mod partition;
mod profile;

use foldhash::HashSet;
pub use label::Label;
pub use labelled::{LabelledCommunity, modularity};
use moveweave_rules::named_enum;
pub use partition::leiden;
pub use profile::{Occurrence, Profile, Profiles};
use rayon::prelude::*;

use crate::{Graph, Node, Spectrum};

/// The components of an eigenvector that the methods need: 100 after dropping up to 30.
pub const COMPONENTS: usize = 130;
/// The size of `top` and `filtered` groups, and of the ranking's head that is filtered out.
pub const TOP: usize = 30;
/// Groups that share this much of their union are one.
const NEAR_IDENTICAL: f64 = 0.7;

named_enum! {
    /// How communities are found.
    #[non_exhaustive]
    pub enum Method {
        /// An eigenvector's 30 largest components.
        Top = "top",
        /// The same, without the 30 highest in the ranking.
        Filtered = "filtered",
        /// Large components that are reached from the same nodes.
        Ancestry = "ancestry",
        /// Large components that point the same way in the complex plane.
        Angle = "angle",
        /// A partition of the whole network by modularity.
        Leiden = "leiden",
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Community {
    pub method: Method,
    pub dual: bool,
    /// The eigenvectors that gave it, numbered from 1. The members are the first one's.
    pub eigenvectors: Vec<usize>,
    pub epsilon: Option<f64>,
    /// The largest first.
    pub members: Vec<Node>,
    /// The share of its outgoing links that stay inside.
    pub persistence: Option<f64>,
    /// Its share of all incoming links, which is what persistence would be by chance.
    pub chance: f64,
    /// Its share of all outgoing links.
    pub outflow: f64,
}

/// What the methods that read eigenvectors share.
pub struct Search<'a> {
    pub graph: &'a Graph,
    pub spectrum: &'a Spectrum,
    /// The nodes highest in the same matrix's ranking.
    pub head: &'a [Node],
    pub eigenvector: Option<usize>,
    pub epsilon: Option<f64>,
    pub start: Option<Node>,
}

impl Search<'_> {
    pub fn find(&self, method: Method) -> Vec<Community> {
        // The first eigenvector is the ranking itself, and a conjugate repeats its partner.
        let is_telling = |number: usize| {
            let value = self.spectrum.pairs[number - 1].value;
            number > 1 && value.im >= 0.0 && value.norm() > 1e-6
        };
        let numbers: Vec<_> = (1..=self.spectrum.pairs.len())
            .filter(|&number| {
                self.eigenvector.map_or_else(|| is_telling(number), |asked| asked == number)
            })
            .collect();
        let groups: Vec<_> = numbers
            .par_iter()
            .map(|&number| self.groups(method, &self.spectrum.pairs[number - 1]))
            .collect();
        let (mut found, mut sets): (Vec<Community>, Vec<HashSet<Node>>) = Default::default();
        for (number, (epsilon, groups)) in numbers.into_iter().zip(groups) {
            for members in
                groups.into_iter().filter(|members| members.len() >= 2 || self.start.is_some())
            {
                let is_like = |set: &HashSet<Node>| {
                    let shared = members.iter().filter(|member| set.contains(member)).count();
                    shared as f64 >= NEAR_IDENTICAL * (set.len() + members.len() - shared) as f64
                };
                if let Some(earlier) = sets.iter().position(is_like) {
                    let community = &mut found[earlier];
                    // One eigenvector may show only the larger part of a group that another shows whole.
                    if members.len() > community.members.len() {
                        community.eigenvectors.insert(0, number);
                        (community.members, community.epsilon) = (members, epsilon);
                    } else {
                        community.eigenvectors.push(number);
                    }
                } else {
                    sets.push(members.iter().copied().collect());
                    found.push(Community {
                        eigenvectors: vec![number],
                        epsilon,
                        ..Community::new(method, self.spectrum.dual, members)
                    });
                }
            }
        }
        measure(self.graph, &mut found);
        found
    }
}

impl Community {
    fn new(method: Method, dual: bool, members: Vec<Node>) -> Self {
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
}

/// Fills in persistence and chance, in the network or its reverse as each community asks.
fn measure(graph: &Graph, communities: &mut [Community]) {
    let total: f64 = graph.incoming(false).row_sums().iter().sum();
    communities.par_iter_mut().for_each_init(
        || vec![false; graph.size()],
        |is_member, community| {
            let (into, out_of) = (graph.incoming(community.dual), graph.incoming(!community.dual));
            let states: Vec<_> = community.members.iter().map(|&node| graph.state(node)).collect();
            states.iter().for_each(|&state| is_member[state] = true);
            let links = states.iter().flat_map(|&state| out_of.row(state));
            let (leaving, staying) = links.fold((0.0, 0.0), |(all, inside), (target, weight)| {
                (all + weight, if is_member[target] { inside + weight } else { inside })
            });
            community.persistence = (leaving > 0.0).then(|| staying / leaving);
            community.outflow = leaving / total;
            community.chance = states.iter().map(|&state| into.row_sum(state)).sum::<f64>() / total;
            states.iter().for_each(|&state| is_member[state] = false);
        },
    );
}

/// Whether the eigenvector of this number, from 1, can show a group. The first is the ranking
/// itself, and a conjugate repeats its partner.
pub(crate) fn is_telling(number: usize, pair: &crate::Eigenpair) -> bool {
    number > 1 && pair.value.im >= 0.0 && pair.value.norm() > 1e-6
}
