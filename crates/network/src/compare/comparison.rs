//! The inputs and the results of a comparison of two groups of games.

use moveweave_numerics::mean_and_deviation;
use moveweave_store::GameId;

use crate::{NetworkDefinition, Node};

/// One group of a comparison: some games, and a definition of which of their moves count.
#[derive(Debug, Clone)]
pub struct ComparedGameGroup {
    pub definition: NetworkDefinition,
    /// The ids of the games, sorted.
    pub games: Vec<GameId>,
}

#[derive(Debug, Clone, Copy)]
pub struct ComparisonSettings {
    /// The number of top-ranked nodes that are compared.
    pub nodes: usize,
    pub permutations: u32,
    pub seed: u64,
}

/// One of the two compared groups. An array of two values has the value of group A first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GroupAOrB {
    A,
    B,
}

impl GroupAOrB {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    pub fn name(self) -> &'static str {
        match self {
            Self::A => "a",
            Self::B => "b",
        }
    }

    /// Returns this group's element of a pair.
    pub fn of<T>(self, pair: &[T; 2]) -> &T {
        &pair[self as usize]
    }
}

/// The way in which a comparison draws groups that differ only by chance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NullSamplingMethod {
    /// Two samples of one group, which is the published method.
    Within(GroupAOrB),
    /// Both groups shuffled together, because neither has enough games for two samples.
    Shuffled,
}

impl NullSamplingMethod {
    pub fn name(self) -> &'static str {
        match self {
            Self::Within(side) => side.name(),
            Self::Shuffled => "shuffled",
        }
    }
}

/// The result of a permutation test: the divergences of the shuffled groups, and the p-value.
#[derive(Debug, Clone, PartialEq)]
pub struct PermutationTest {
    pub null: Vec<f64>,
    pub p_value: f64,
}

impl PermutationTest {
    pub fn is_significant(&self) -> bool {
        self.p_value < 0.05
    }

    /// Returns the excess divergence that this test would detect four times in five.
    pub fn reach(&self) -> f64 {
        const ERRORS: f64 = 1.645 + 0.842;
        let (_, deviation) = mean_and_deviation(&self.null);
        ERRORS * deviation
    }

    /// Returns whether no shuffle reached the observed divergence, so that p is an upper bound.
    pub fn is_bound(&self) -> bool {
        self.p_value * (self.null.len() + 1) as f64 <= 1.0
    }
}

/// The difference between two groups in one node's outgoing links, relative to group A.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct OutLinkDifference {
    pub node: Node,
    /// The node's statistic r, or `None` if the node has no links in group A.
    pub r: Option<f64>,
    /// The node's statistic r in the first draw of the baseline.
    pub r_null: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct GameGroupComparison {
    pub games_per_group: usize,
    pub players: [usize; 2],
    /// The effective number of players in each group, with each player weighted by their games.
    pub effective_players: [f64; 2],
    /// The compared nodes, by falling PageRank in both groups together.
    pub nodes: Vec<OutLinkDifference>,
    /// The mean of the statistic r over the compared nodes.
    pub r: f64,
    /// The mean of the statistic r in each draw of the baseline.
    pub r_null: Vec<f64>,
    pub baseline: NullSamplingMethod,
    pub divergence: f64,
    pub by_games: PermutationTest,
    pub by_players: Option<PermutationTest>,
    /// Spearman's correlation of the two groups' PageRanks over the compared nodes.
    pub rank_correlation: Option<f64>,
    /// The number of nodes that are among the top 30 of both groups.
    pub top_overlap: usize,
}

impl GameGroupComparison {
    pub fn r_null_mean(&self) -> f64 {
        mean_and_deviation(&self.r_null).0
    }

    pub fn r_null_sd(&self) -> f64 {
        mean_and_deviation(&self.r_null).1
    }

    /// Returns how far the divergence lies above its mean between shuffled groups of games.
    pub fn divergence_excess(&self) -> f64 {
        self.divergence - mean_and_deviation(&self.by_games.null).0
    }

    /// Returns the excess divergence as a share of the divergence that chance gives.
    pub fn relative_excess(&self) -> f64 {
        let excess = self.divergence_excess();
        excess / (self.divergence - excess)
    }

    pub fn p_value_players(&self) -> Option<f64> {
        self.by_players.as_ref().map(|test| test.p_value)
    }
}
