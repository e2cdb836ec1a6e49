use serde::Serialize;

use crate::features::compare::section::GroupComparison;

/// How two groups differ.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompareSummary {
    /// The names of A and B.
    pub groups: [String; 2],
    /// The size of the smaller group, to which the larger was sampled down.
    pub games_per_group: usize,
    /// The players that those games were assigned to.
    pub players: [usize; 2],
    /// How many equally busy players would weigh as those do, in the tests over all moves.
    pub effective_players: [f64; 2],
    /// The paper's mean difference in outgoing links, relative to A.
    pub r: f64,
    /// Its mean between groups that differ by chance alone.
    pub r_null_mean: f64,
    /// Its standard deviation there.
    pub r_null_sd: f64,
    /// Where those came from: two samples of `a` or of `b`, or `shuffled` groups.
    pub r_null_from: String,
    /// The mean Jensen-Shannon divergence of the nodes' outgoing links, in bits.
    pub divergence: f64,
    /// How much that exceeds its mean between shuffled groups: the size of the difference.
    pub divergence_excess: f64,
    /// From shuffling games: do these games differ?
    pub p_value: f64,
    /// From shuffling players: do such players differ? It needs 10 in each group.
    pub p_value_players: Option<f64>,
    /// Spearman's correlation of the two PageRanks over the compared nodes.
    pub rank_correlation: Option<f64>,
    /// How many of the 30 highest nodes the groups share.
    pub top_30_shared: usize,
    /// The whole of each group. The tests of patterns, replies and lines use all of them.
    pub games: [usize; 2],
    /// The players with 500 moves in each group.
    pub players_with_enough_moves: [usize; 2],
    /// What has one vote in those tests: `players`, or `games` if a group has under 10 of those.
    pub units: String,
    /// The patterns, replies and lines that were common enough to test.
    pub features_tested: usize,
    /// The patterns that differ.
    pub distinctive_patterns: usize,
    /// The replies that differ.
    pub distinctive_replies: usize,
    /// The openings and corner lines that differ.
    pub distinctive_lines: usize,
    /// The answer in words.
    pub verdict: String,
}

pub fn summary(compared: &GroupComparison) -> CompareSummary {
    let GroupComparison { names, comparison, contrast, .. } = compared;
    let found = contrast.found();
    CompareSummary {
        groups: names.clone(),
        games_per_group: comparison.games_per_group,
        players: comparison.players,
        r: comparison.r,
        r_null_mean: comparison.r_null_mean(),
        r_null_sd: comparison.r_null_sd(),
        r_null_from: comparison.baseline.name().into(),
        divergence: comparison.divergence,
        divergence_excess: comparison.divergence_excess(),
        p_value: comparison.by_games.p_value,
        p_value_players: comparison.p_value_players(),
        rank_correlation: comparison.rank_correlation,
        top_30_shared: comparison.top_overlap,
        games: compared.games,
        effective_players: comparison.effective_players,
        players_with_enough_moves: contrast.electorates.map(|group| group.voters),
        units: contrast.unit.name().into(),
        features_tested: contrast.tested.total(),
        distinctive_patterns: found.patterns,
        distinctive_replies: found.replies,
        distinctive_lines: found.lines,
        verdict: compared.verdict(),
    }
}
