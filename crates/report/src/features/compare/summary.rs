use serde::Serialize;

use super::section::GameGroupTestResults;

/// The measures of how two groups of games, A and B, differ.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompareSummary {
    /// The names of groups A and B.
    pub groups: [String; 2],
    /// The number of games in the smaller group, to which the larger was sampled down.
    pub games_per_group: usize,
    /// The number of players that the sampled games of each group were assigned to.
    pub players: [usize; 2],
    /// The number of equally busy players that each group amounts to in the tests over all moves.
    pub effective_players: [f64; 2],
    /// The Go network paper's r: the mean difference in outgoing links, relative to group A.
    pub r: f64,
    /// The mean of r between groups that differ by chance alone.
    pub r_null_mean: f64,
    /// The standard deviation of r between groups that differ by chance alone.
    pub r_null_sd: f64,
    /// The source of the chance values of r: two samples of `a` or of `b`, or `shuffled` groups.
    pub r_null_from: String,
    /// The mean Jensen-Shannon divergence of the nodes' outgoing links, in bits.
    pub divergence: f64,
    /// The divergence less its mean between shuffled groups. This is the size of the difference.
    pub divergence_excess: f64,
    /// The p-value from shuffling games, which tests whether these particular games differ.
    pub p_value: f64,
    /// The p-value from shuffling players, which tests if such players differ. Each group needs 10.
    pub p_value_players: Option<f64>,
    /// Spearman's correlation of the two PageRanks over the compared nodes.
    pub rank_correlation: Option<f64>,
    /// The number of nodes that are among the 30 highest in both groups.
    pub top_30_shared: usize,
    /// The full number of games in each group. The tests of patterns, replies and lines use all.
    pub games: [usize; 2],
    /// The number of players in each group who have at least 500 moves.
    pub players_with_enough_moves: [usize; 2],
    /// The unit that votes on features: `players`, or `games` if a group has under 10 such players.
    pub units: String,
    /// The number of patterns, replies and lines that were common enough to test.
    pub features_tested: usize,
    /// The number of patterns that differ between the groups.
    pub distinctive_patterns: usize,
    /// The number of replies that differ between the groups.
    pub distinctive_replies: usize,
    /// The number of openings and corner lines that differ between the groups.
    pub distinctive_lines: usize,
    /// The conclusion of the comparison, in words.
    pub verdict: String,
}

pub(super) fn summary(compared: &GameGroupTestResults) -> CompareSummary {
    let GameGroupTestResults { names, comparison, contrast, .. } = compared;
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
        players_with_enough_moves: contrast.voter_counts.map(|group| group.voters),
        units: contrast.unit.name().into(),
        features_tested: contrast.tested.total(),
        distinctive_patterns: found.patterns,
        distinctive_replies: found.replies,
        distinctive_lines: found.lines,
        verdict: compared.verdict(),
    }
}
