//! Sorts the lines of a part. Parts are consecutive ranges, so their orders can be concatenated.

use moveweave_numerics::tree::PrefixTree;
use moveweave_rules::Move;
use serde::{Deserialize, Serialize};

use super::partitioner::common_prefix_length;
use crate::LineId;
use crate::batch::PackedOpeningLines;

#[derive(Serialize, Deserialize)]
pub struct SortedTreePartition {
    /// The tree of the part, whose lines are numbered as in the whole input.
    pub tree: PrefixTree,
    first: Vec<Move>,
    last: Vec<Move>,
}

impl SortedTreePartition {
    pub fn with_capacity(lines: usize) -> Self {
        Self { tree: PrefixTree::with_capacity(lines), first: Vec::new(), last: Vec::new() }
    }

    pub fn of(part: &PackedOpeningLines) -> Self {
        let lines = part.sequences();
        let mut tree = PrefixTree::new(&lines);
        let moves = |line: Option<&LineId>| {
            line.map_or_else(Vec::new, |&line| lines[line as usize].to_vec())
        };
        let first = moves(tree.order.first());
        let last = moves(tree.order.last());
        tree.order.iter_mut().for_each(|line| *line = part.lines[*line as usize].number as LineId);
        Self { tree, first, last }
    }

    pub fn append(&mut self, later: Self) {
        if !later.tree.order.is_empty() {
            self.tree.append(&later.tree, common_prefix_length(&self.last, &later.first));
            self.last = later.last;
        }
    }
}
