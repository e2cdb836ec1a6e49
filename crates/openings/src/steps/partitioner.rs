//! Decides which part of a tree each line goes to.

use moveweave_numerics::tree::PrefixTree;
use moveweave_rules::Move;
use serde::{Deserialize, Serialize};

use crate::batch::PackedOpeningLines;

/// The rough minimum number of subtrees in a part, which makes the parts come out even.
const SUBTREES_A_PART: usize = 16;
/// The number of lines to sample for each part.
pub const SAMPLE_A_PART: usize = 16 * SUBTREES_A_PART;

/// A rule that assigns lines to the parts of a tree, and knows which vertices the parts share.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TreePartitioner {
    /// The sorted paths to the deepest heavy vertices, which have too many lines for one part.
    heavy_paths: Vec<Vec<Move>>,
    /// The sorted paths to the first subtree of each part but the first.
    boundaries: Vec<Vec<Move>>,
    parts: usize,
}

impl TreePartitioner {
    /// Builds the rule from a sample of the lines to be split, which has each line at most once.
    pub fn new(sample: &PackedOpeningLines, parts: usize) -> Self {
        let lines = sample.sequences();
        let tree = PrefixTree::new(&lines);

        let heavy = (lines.len() / (parts * SUBTREES_A_PART)).max(2);
        let heavy_paths = deepest_heavy_paths(&lines, &tree, heavy);

        let mut partitioner = Self { heavy_paths, boundaries: Vec::new(), parts };
        partitioner.boundaries = partitioner.even_boundaries(&lines, &tree);
        partitioner
    }

    /// Splits a batch into one batch per part, and numbers its lines from `first`. The parts are
    /// consecutive ranges of the sorted lines, and no boundary lies within a subtree.
    pub fn split(&self, batch: &PackedOpeningLines, first: u64) -> Vec<PackedOpeningLines> {
        let mut parts = vec![PackedOpeningLines::default(); self.parts];
        for (number, (mut line, moves)) in (first..).zip(batch.iter()) {
            line.number = number;
            let part = self.boundaries.partition_point(|boundary| boundary.as_slice() <= moves);
            parts[part].push(line, moves);
        }
        parts
    }

    /// Returns how many of a line's first moves lead to heavy vertices.
    pub(super) fn heavy_depth(&self, moves: &[Move]) -> usize {
        // The two sorted paths on either side of a line have the longest prefix in common with it.
        let after = self.heavy_paths.partition_point(|path| path.as_slice() < moves);
        let neighbours = self.heavy_paths.iter().skip(after.saturating_sub(1)).take(2);
        neighbours.map(|path| common_prefix_length(path, moves)).max().unwrap_or(0)
    }

    /// Returns the boundaries that give each part an equal number of the sample's lines.
    fn even_boundaries(&self, lines: &[&[Move]], tree: &PrefixTree) -> Vec<Vec<Move>> {
        // A line's subtree starts at its first vertex that is not heavy.
        let sorted = tree.order.iter().map(|&line| lines[line as usize]);
        let subtrees = Vec::from_iter(sorted.filter_map(|it| it.get(..=self.heavy_depth(it))));
        (1..self.parts)
            .filter_map(|part| subtrees.get(part * subtrees.len() / self.parts))
            .map(|path| path.to_vec())
            .collect()
    }
}

/// Returns the sorted paths to the vertices that have `heavy` lines and no child with as many.
fn deepest_heavy_paths(lines: &[&[Move]], tree: &PrefixTree, heavy: usize) -> Vec<Vec<Move>> {
    let mut paths = Vec::new();
    tree.for_each_shared(tree.height(), |vertex, child_sizes| {
        if vertex.games() >= heavy && child_sizes.iter().all(|&size| (size as usize) < heavy) {
            let line = tree.games_of(&vertex)[0];
            paths.push(lines[line as usize][..vertex.depth].to_vec());
        }
    });
    paths.sort_unstable();
    paths
}

pub(super) fn common_prefix_length(a: &[Move], b: &[Move]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
