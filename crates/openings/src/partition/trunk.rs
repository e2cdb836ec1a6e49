use moveweave_rules::Move;
use moveweave_tree::Tree;
use serde::{Deserialize, Serialize};

use super::Batch;

/// A subtree holds at most about this share of a part, so that parts come out even.
const SUBTREES_A_PART: usize = 16;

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
    /// Lines to sample for each part.
    pub const SAMPLE_A_PART: u64 = 16 * SUBTREES_A_PART as u64;

    /// The sample's lines must be among those that are split, each at most once.
    pub fn new(sample: &Batch, parts: usize) -> Self {
        let games = sample.sequences();
        let (tree, mut tips) = (Tree::new(&games), Vec::new());
        let heavy = (games.len() / (parts * SUBTREES_A_PART)).max(2);
        tree.for_each_shared(tree.height(), |branch, children| {
            if branch.games() >= heavy && children.iter().all(|&child| (child as usize) < heavy) {
                tips.push(games[tree.games_of(&branch)[0] as usize][..branch.depth].to_vec());
            }
        });
        tips.sort_unstable();
        let mut trunk = Self { tips, boundaries: Vec::new(), parts };
        let subtrees: Vec<_> =
            tree.order.iter().filter_map(|&game| trunk.subtree(games[game as usize])).collect();
        trunk.boundaries = (1..parts)
            .filter_map(|part| Some(subtrees.get(part * subtrees.len() / parts)?.to_vec()))
            .collect();
        trunk
    }

    pub fn parts(&self) -> usize {
        self.parts
    }

    /// How many of a line's moves stay in the trunk.
    pub(super) fn depth_of(&self, moves: &[Move]) -> usize {
        let after = self.tips.partition_point(|tip| tip.as_slice() < moves);
        let shared = |tip: &Vec<Move>| tip.iter().zip(moves).take_while(|(a, b)| a == b).count();
        self.tips.iter().skip(after.saturating_sub(1)).take(2).map(shared).max().unwrap_or(0)
    }

    /// The path to a line's first vertex outside the trunk.
    fn subtree<'a>(&self, moves: &'a [Move]) -> Option<&'a [Move]> {
        moves.get(..=self.depth_of(moves))
    }

    /// A line that ends in the trunk needs no company, and can go anywhere.
    pub(super) fn part_of(&self, moves: &[Move], number: u64) -> usize {
        self.subtree(moves).map_or((number % self.parts as u64) as usize, |path| {
            self.boundaries.partition_point(|boundary| boundary.as_slice() <= path)
        })
    }
}
