//! Which part of a tree each line goes to.

use moveweave_numerics::tree::Tree;
use moveweave_rules::Move;
use serde::{Deserialize, Serialize};

use super::Batch;

/// A subtree holds at most about this share of a part, so that parts come out even.
const SUBTREES_A_PART: usize = 16;
/// Lines to sample for each part.
pub const SAMPLE_A_PART: usize = 16 * SUBTREES_A_PART;

/// The vertices that parts share, and which part has each subtree below them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trunk {
    /// The paths to its deepest vertices, sorted.
    tips: Vec<Vec<Move>>,
    /// The path to the first subtree of each part but the first, sorted.
    boundaries: Vec<Vec<Move>>,
    parts: usize,
}

impl Trunk {
    /// The sample's lines must be among those that are split, each at most once.
    pub fn new(sample: &Batch, parts: usize) -> Self {
        let games = sample.sequences();
        let tree = Tree::new(&games);

        let heavy = (games.len() / (parts * SUBTREES_A_PART)).max(2);
        let tips = deepest_heavy_paths(&games, &tree, heavy);

        let mut trunk = Self { tips, boundaries: Vec::new(), parts };
        trunk.boundaries = trunk.even_boundaries(&games, &tree);
        trunk
    }

    pub fn parts(&self) -> usize {
        self.parts
    }

    /// How many of a line's moves stay in the trunk.
    pub(super) fn depth_of(&self, moves: &[Move]) -> usize {
        // Of sorted paths, those on either side of a line share the most with it.
        let after = self.tips.partition_point(|tip| tip.as_slice() < moves);
        let neighbours = self.tips.iter().skip(after.saturating_sub(1)).take(2);
        neighbours.map(|tip| shared_length(tip, moves)).max().unwrap_or(0)
    }

    /// The path to a line's first vertex outside the trunk.
    fn subtree<'a>(&self, moves: &'a [Move]) -> Option<&'a [Move]> {
        moves.get(..=self.depth_of(moves))
    }

    /// The boundaries that give each part as many of the sample's games as the others.
    fn even_boundaries(&self, games: &[&[Move]], tree: &Tree) -> Vec<Vec<Move>> {
        let subtrees: Vec<_> =
            tree.order.iter().filter_map(|&game| self.subtree(games[game as usize])).collect();
        (1..self.parts)
            .filter_map(|part| subtrees.get(part * subtrees.len() / self.parts))
            .map(|path| path.to_vec())
            .collect()
    }

    /// No boundary lies within a subtree, and the parts follow each other in the lines' order.
    pub(super) fn part_of(&self, moves: &[Move]) -> usize {
        self.boundaries.partition_point(|boundary| boundary.as_slice() <= moves)
    }
}

/// The sorted paths to the vertices that have `heavy` games, and no child with as many.
fn deepest_heavy_paths(games: &[&[Move]], tree: &Tree, heavy: usize) -> Vec<Vec<Move>> {
    let mut paths = Vec::new();
    tree.for_each_shared(tree.height(), |branch, child_sizes| {
        if branch.games() >= heavy && child_sizes.iter().all(|&size| (size as usize) < heavy) {
            let game = tree.games_of(&branch)[0];
            paths.push(games[game as usize][..branch.depth].to_vec());
        }
    });
    paths.sort_unstable();
    paths
}

pub(super) fn shared_length(a: &[Move], b: &[Move]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
