//! The order of a part's lines. The parts follow each other in that order, so theirs join up.

use moveweave_numerics::tree::Tree;
use moveweave_rules::Move;
use serde::{Deserialize, Serialize};

use super::Batch;
use super::trunk::shared_length;

#[derive(Serialize, Deserialize)]
pub struct SortedPart {
    /// Its games are the lines' numbers in the whole input.
    pub tree: Tree,
    first: Vec<Move>,
    last: Vec<Move>,
}

impl SortedPart {
    pub fn with_capacity(lines: usize) -> Self {
        Self { tree: Tree::with_capacity(lines), first: Vec::new(), last: Vec::new() }
    }

    pub fn of(part: &Batch) -> Self {
        let lines = part.sequences();
        let mut tree = Tree::new(&lines);
        let moves =
            |line: Option<&u32>| line.map_or_else(Vec::new, |&line| lines[line as usize].to_vec());
        let first = moves(tree.order.first());
        let last = moves(tree.order.last());
        tree.order.iter_mut().for_each(|line| *line = part.lines[*line as usize].number as u32);
        Self { tree, first, last }
    }

    pub fn append(&mut self, later: Self) {
        if !later.tree.order.is_empty() {
            self.tree.append(&later.tree, shared_length(&self.last, &later.first));
            self.last = later.last;
        }
    }
}
