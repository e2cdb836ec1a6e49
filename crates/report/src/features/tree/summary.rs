use moveweave_openings::{ExcludedLines, TreeStatistics};
use serde::Serialize;

/// The main figures of an opening tree. In a tree of corner lines, each corner counts as a game.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TreeSummary {
    /// The games in the tree.
    pub games: u64,
    /// Games left out for having no moves.
    pub games_without_moves: u64,
    /// Games left out for having setup stones, or corners for having several.
    pub games_with_setup: u64,
    /// The vertices down to the depth limit.
    pub vertices: u64,
    /// The exponent of popularity over all depths; Zipf's law is 2.
    pub pooled_exponent: Option<f64>,
    /// The pooled exponent's standard error, from halves of the players if those are enough.
    pub pooled_exponent_error: Option<f64>,
    /// The least popularity that it was fitted to.
    pub pooled_x_min: Option<u64>,
    /// The exponent of the number of children.
    pub out_degree_exponent: Option<f64>,
    /// The median depth at which a game is first alone.
    pub median_uniqueness: Option<u64>,
    /// The games that never are.
    pub never_unique: u64,
}

impl TreeSummary {
    #[doc(hidden)]
    pub fn of(study: &TreeStatistics, left_out: ExcludedLines) -> Self {
        let pooled = study.laws.pooled_law().map(|law| law.fit);
        Self {
            games: study.games as u64,
            games_without_moves: left_out.without_moves,
            games_with_setup: left_out.with_setup,
            vertices: study.laws.pooled.total(),
            pooled_exponent: pooled.map(|fit| fit.exponent),
            pooled_exponent_error: study.laws.pooled_law().and_then(|law| law.error),
            pooled_x_min: pooled.map(|fit| fit.x_min),
            out_degree_exponent: study.out_degree_law.map(|law| law.fit.exponent),
            median_uniqueness: study.median_uniqueness(),
            never_unique: study.shape.never_alone,
        }
    }
}
