use crate::Histogram;
use crate::tree::{BranchRatioHistogram, PrefixTree};

/// The statistics of how a tree branches: out-degrees, branching ratios and depths of uniqueness.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct BranchingStatistics {
    /// The number of children of each vertex above the depth limit that has any.
    pub out_degree: Histogram,
    /// The branching ratios under parents with at least [`Self::LEAST_PARENT`] games, counted once
    /// for each edge. `ratios_per_game` counts each edge once for each of its games.
    pub ratios_per_edge: BranchRatioHistogram,
    pub ratios_per_game: BranchRatioHistogram,
    /// The depth at which each game first differs from all others, ignoring the depth limit.
    pub uniqueness: Histogram,
    pub never_alone: u64,
}

impl BranchingStatistics {
    /// The fewest games of a parent whose ratios count. Smaller parents allow only a few ratios.
    pub const LEAST_PARENT: usize = 100;

    pub fn of(tree: &PrefixTree, depth: usize) -> Self {
        let mut statistics = Self::default();
        tree.for_each_shared(depth, |vertex, children| {
            statistics
                .add_vertex(vertex.games() as u64, children.iter().map(|&child| child.into()));
        });
        for (shared, length) in tree.shared_depths() {
            statistics.out_degree.add(1, length.min(depth).saturating_sub(shared + 1) as u64);
            statistics.uniqueness.add(shared as u64 + 1, u64::from(shared < length));
            statistics.never_alone += u64::from(shared == length);
        }
        statistics
    }

    /// Counts a vertex that several games share, given the number of games of each child.
    pub fn add_vertex(&mut self, games: u64, children: impl ExactSizeIterator<Item = u64>) {
        self.out_degree.add(children.len() as u64, u64::from(children.len() > 0));
        for child in children.filter(|_| games >= Self::LEAST_PARENT as u64) {
            self.ratios_per_edge.add(child, games, 1);
            self.ratios_per_game.add(child, games, child);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.out_degree.merge(&other.out_degree);
        self.ratios_per_edge.merge(&other.ratios_per_edge);
        self.ratios_per_game.merge(&other.ratios_per_game);
        self.uniqueness.merge(&other.uniqueness);
        self.never_alone += other.never_alone;
    }
}
