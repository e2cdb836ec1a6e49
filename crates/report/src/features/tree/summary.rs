use moveweave_openings::{ExcludedOpeningCounts, TreeStatistics};
use serde::Serialize;

/// The main measures of an opening tree. In a tree of corner lines, each corner counts as a game.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeSummary {
    /// The number of games in the tree.
    pub games: u64,
    /// The number of games left out because they have no moves.
    pub games_without_moves: u64,
    /// The number of games left out for having setup stones or a set-up position, or of corners
    /// for having several setup stones.
    pub games_with_setup: u64,
    /// The number of vertices down to the depth limit.
    pub vertices: u64,
    /// The power-law exponent of the popularity of openings over all depths. Zipf's law has 2.
    pub pooled_exponent: Option<f64>,
    /// The pooled exponent's standard error, from halves of the players if those are enough.
    pub pooled_exponent_error: Option<f64>,
    /// The least popularity that the pooled exponent was fitted to.
    pub pooled_x_min: Option<u64>,
    /// The power-law exponent of the number of children of a vertex.
    pub out_degree_exponent: Option<f64>,
    /// The median depth at which a game first differs from every other game.
    pub median_uniqueness: Option<u64>,
    /// The number of games that never have a path of their own in the tree.
    pub never_unique: u64,
}

impl TreeSummary {
    pub(super) fn of(stats: &TreeStatistics, left_out: ExcludedOpeningCounts) -> Self {
        let pooled = stats.laws.pooled_law();
        Self {
            games: stats.games as u64,
            games_without_moves: left_out.without_moves,
            games_with_setup: left_out.with_setup,
            vertices: stats.laws.pooled.total(),
            pooled_exponent: pooled.map(|law| law.fit.exponent),
            pooled_exponent_error: pooled.and_then(|law| law.error),
            pooled_x_min: pooled.map(|law| law.fit.x_min),
            out_degree_exponent: stats.out_degree_law.map(|law| law.fit.exponent),
            median_uniqueness: stats.median_uniqueness(),
            never_unique: stats.shape.never_alone,
        }
    }
}
