use moveweave_network::NetworkDefinition;
use moveweave_network::communities::{LabelledCommunity, modularity};
use serde::Serialize;

use crate::features::network::Definition;

/// What the search for communities found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CommunitiesSummary {
    /// The network that was analysed.
    pub definition: Definition,
    /// How many there are.
    pub communities: usize,
    /// For Leiden, the directed modularity of the partition.
    pub modularity: Option<f64>,
}

pub fn summary(
    definition: &NetworkDefinition,
    communities: &[LabelledCommunity],
) -> CommunitiesSummary {
    CommunitiesSummary {
        definition: Definition::of(definition),
        communities: communities.len(),
        modularity: modularity(communities),
    }
}
