use moveweave_store::hits::ScoredHits;
use serde::Serialize;

/// How often something was found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchSummary {
    /// The games that have a hit.
    pub games: u64,
    /// Each is a game and a ply, and for a shape a place on the board.
    pub hits: u64,
    /// With a hit or without.
    pub games_searched: u64,
    /// The game ended, or never came back to the shape or the corner.
    pub hits_without_continuation: u64,
}

pub fn summary(hits: &ScoredHits) -> SearchSummary {
    SearchSummary {
        games: hits.games as u64,
        hits: hits.len() as u64,
        games_searched: hits.games_searched as u64,
        hits_without_continuation: hits.without_continuation(),
    }
}
