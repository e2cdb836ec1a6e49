use moveweave_network::NetworkDefinition;
use moveweave_network::communities::{LabelledCommunity, modularity};
use serde::Serialize;

use crate::features::network::Definition;

/// The result of a search for communities in a network.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CommunitiesSummary {
    /// The definition of the network that was analysed.
    pub definition: Definition,
    /// The number of communities found.
    pub communities: usize,
    /// The directed modularity of the partition, if the Leiden method was used.
    pub modularity: Option<f64>,
}

pub(super) fn summary(
    definition: &NetworkDefinition,
    communities: &[LabelledCommunity],
) -> CommunitiesSummary {
    CommunitiesSummary {
        definition: Definition::of(definition),
        communities: communities.len(),
        modularity: modularity(communities),
    }
}
