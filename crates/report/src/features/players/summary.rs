use moveweave_store::players::{AliasSuggestion, PlayerCounter, PlayerStatistics};
use serde::Serialize;

/// How many players there are.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayersSummary {
    /// The different names, after any aliases.
    pub players: u64,
    /// The pairs of names that seem to be one player's.
    pub suggested_aliases: u64,
    /// The games that lack one name or both.
    pub games_without_a_name: u64,
}

pub fn summary(
    players: &[PlayerStatistics],
    suggestions: &[AliasSuggestion],
    census: &PlayerCounter,
) -> PlayersSummary {
    PlayersSummary {
        players: players.len() as u64,
        suggested_aliases: suggestions.len() as u64,
        games_without_a_name: census.unnamed,
    }
}
