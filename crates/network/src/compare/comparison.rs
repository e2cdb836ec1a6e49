//! What a comparison finds.

use moveweave_numerics::mean_and_deviation;

use crate::Node;

/// One of the two groups. An array of two has A's value first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GroupSide {
    A,
    B,
}

impl GroupSide {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    pub fn name(self) -> &'static str {
        match self {
            Self::A => "a",
            Self::B => "b",
        }
    }

    /// This group's one of a pair.
    pub fn of<T>(self, pair: &[T; 2]) -> &T {
        &pair[self as usize]
    }
}

/// Where the values of r by chance come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Baseline {
    /// Two samples of one group, as in the paper.
    Within(GroupSide),
    /// Shuffled groups, as neither has the games for two samples.
    Shuffled,
}

impl Baseline {
    pub fn name(self) -> &'static str {
        match self {
            Self::Within(side) => side.name(),
            Self::Shuffled => "shuffled",
        }
    }
}

/// The divergences under one way of shuffling.
#[derive(Debug, Clone, PartialEq)]
pub struct PermutationTest {
    pub null: Vec<f64>,
    pub p_value: f64,
}

impl PermutationTest {
    pub fn is_significant(&self) -> bool {
        self.p_value < 0.05
    }

    /// The excess that this test would show four times in five.
    pub fn reach(&self) -> f64 {
        const ERRORS: f64 = 1.645 + 0.842;
        let (_, deviation) = mean_and_deviation(&self.null);
        ERRORS * deviation
    }

    /// Whether no shuffle got as far, so that p is only the least that their number can show.
    pub fn is_bound(&self) -> bool {
        self.p_value * (self.null.len() + 1) as f64 <= 1.0
    }
}

/// The difference in one node's outgoing links, relative to A.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NodeDifference {
    pub node: Node,
    /// `None` if it has no links in A.
    pub r: Option<f64>,
    /// The same in the baseline's first draw.
    pub r_null: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct Comparison {
    pub games_per_group: usize,
    pub players: [usize; 2],
    /// Each weighs as the games that were given to them.
    pub effective_players: [f64; 2],
    /// By falling pooled PageRank.
    pub nodes: Vec<NodeDifference>,
    /// The mean over those nodes.
    pub r: f64,
    /// The same in each draw of the baseline.
    pub r_null: Vec<f64>,
    pub baseline: Baseline,
    pub divergence: f64,
    pub by_games: PermutationTest,
    pub by_players: Option<PermutationTest>,
    /// Spearman's, of the two PageRanks over the compared nodes.
    pub rank_correlation: Option<f64>,
    /// How many of each group's 30 highest nodes the other has among its own.
    pub top_overlap: usize,
}

impl Comparison {
    pub fn r_null_mean(&self) -> f64 {
        mean(&self.r_null)
    }

    pub fn r_null_sd(&self) -> f64 {
        let (_, deviation) = mean_and_deviation(&self.r_null);
        deviation
    }

    /// How far the divergence lies above its mean between shuffled games.
    pub fn divergence_excess(&self) -> f64 {
        self.divergence - mean(&self.by_games.null)
    }

    /// That excess as a share of what chance gives.
    pub fn relative_excess(&self) -> f64 {
        let excess = self.divergence_excess();
        excess / (self.divergence - excess)
    }

    pub fn p_value_players(&self) -> Option<f64> {
        self.by_players.as_ref().map(|test| test.p_value)
    }
}

pub(super) fn mean(values: &[f64]) -> f64 {
    let (mean, _) = mean_and_deviation(values);
    mean
}
