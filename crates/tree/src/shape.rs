use moveweave_numerics::Histogram;

use crate::{RatioHistogram, Tree};

/// How a tree branches.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shape {
    /// The number of children of each vertex above the depth limit that has any.
    pub out_degree: Histogram,
    /// Under parents of [`Self::LEAST_PARENT`] games: once an edge, and once for each game on it.
    pub ratios_per_edge: RatioHistogram,
    pub ratios_per_game: RatioHistogram,
    /// The depth at which each game is first alone, however deep.
    pub uniqueness: Histogram,
    pub never_alone: u64,
}

impl Shape {
    /// Under smaller parents a ratio can take only a few values.
    pub const LEAST_PARENT: usize = 100;

    pub fn of(tree: &Tree, depth: usize) -> Self {
        let mut shape = Self::default();
        tree.for_each_shared(depth, |branch, children| {
            shape.out_degree.add(children.len() as u64, u64::from(!children.is_empty()));
            for &child in children.iter().filter(|_| branch.games() >= Self::LEAST_PARENT) {
                shape.ratios_per_edge.add(child, branch.games() as u32, 1);
                shape.ratios_per_game.add(child, branch.games() as u32, child.into());
            }
        });
        for (shared, length) in tree.company() {
            shape.out_degree.add(1, length.min(depth).saturating_sub(shared + 1) as u64);
            shape.uniqueness.add(shared as u64 + 1, u64::from(shared < length));
            shape.never_alone += u64::from(shared == length);
        }
        shape
    }
}
