use moveweave_store::hits::Hits;
use serde::Serialize;

/// The numbers of games and hits that a search found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchSummary {
    /// The number of games that have a hit.
    pub games: u64,
    /// The number of hits. A hit is a game and a ply, and for a shape also a place on the board.
    pub hits: u64,
    /// The number of games searched, with a hit or without.
    pub games_searched: u64,
    /// The number of hits after which the game ended, or never returned to the shape or corner.
    pub hits_without_continuation: u64,
}

pub(super) fn summary(hits: &Hits) -> SearchSummary {
    SearchSummary {
        games: hits.games as u64,
        hits: hits.len() as u64,
        games_searched: hits.games_searched as u64,
        hits_without_continuation: hits.without_continuation(),
    }
}
