use moveweave_network::NetworkDefinition;
use moveweave_network::anomalies::GameAnomalies;
use serde::Serialize;

use crate::features::network::Definition;

/// The numbers of games that the search for anomalies judged and found unusual.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AnomaliesSummary {
    /// The definition of the network that the games were judged by.
    pub definition: Definition,
    /// The number of games that have a link. Only such games can be judged.
    pub games: usize,
    /// The number of games with an anomaly score of 5 or more.
    pub suspects: usize,
    /// The number of games whose links cause a trap or an eigenvector.
    pub traced_games: usize,
}

pub(super) fn summary(
    definition: &NetworkDefinition,
    anomalies: &GameAnomalies,
) -> AnomaliesSummary {
    AnomaliesSummary {
        definition: Definition::of(definition),
        games: anomalies.game_scores.len(),
        suspects: anomalies.suspects(),
        traced_games: anomalies.traced_games(),
    }
}
