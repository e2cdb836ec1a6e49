use moveweave_network::NetworkDefinition;
use moveweave_network::anomalies::Anomalies;
use serde::Serialize;

use crate::features::network::Definition;

/// How many games stand out.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AnomaliesSummary {
    /// The network that the games were judged by.
    pub definition: Definition,
    /// The games with a link, which are those that can be judged.
    pub games: usize,
    /// Those with a score of 5 or more.
    pub suspects: usize,
    /// The games on whose links a trap or an eigenvector rests.
    pub traced_games: usize,
}

pub fn summary(definition: &NetworkDefinition, anomalies: &Anomalies) -> AnomaliesSummary {
    AnomaliesSummary {
        definition: Definition::of(definition),
        games: anomalies.verdicts.len(),
        suspects: anomalies.suspects(),
        traced_games: anomalies.traced_games(),
    }
}
