//! A tree as an opening book, whatever its notation.

use moveweave_numerics::tree::{Tree, TreeVertex};
use moveweave_rules::{Move, ResultCounts};

use crate::Lines;

/// One move of a book.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BookEntry {
    /// The ply's index, from 0.
    pub index: usize,
    pub mv: Move,
    pub results: ResultCounts,
    /// Its place among its siblings, from 0 for the most played.
    pub place: usize,
    /// The number of moves from its vertex, itself included.
    pub siblings: usize,
}

/// A step of a depth-first walk.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BookStep {
    /// The moves from one vertex, before any of them is entered.
    Choices(Vec<BookEntry>),
    Enter(BookEntry),
    Leave(BookEntry),
}

/// When a walk enters the most played move of a vertex.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MainLineOrder {
    /// Before the side lines, as in SGF.
    First,
    /// After them, as in PGN.
    Last,
}

/// What a walk has still to do. Games can be too long for recursion.
enum Pending {
    /// Offer the moves from a vertex.
    Choose(TreeVertex),
    Enter(BookEntry, TreeVertex),
    Leave(BookEntry),
}

impl Lines {
    /// Walks the lines that `min_games` games share, down to `depth`.
    pub fn book(
        &self,
        tree: &Tree,
        depth: usize,
        min_games: usize,
        main_line: MainLineOrder,
        mut visit: impl FnMut(BookStep),
    ) {
        let mut pending = vec![Pending::Choose(tree.root())];
        while let Some(task) = pending.pop() {
            match task {
                Pending::Choose(branch) if branch.depth >= depth => {}
                Pending::Choose(branch) => {
                    let mut choices = self.book_choices(tree, &branch, min_games);
                    if choices.is_empty() {
                        continue;
                    }
                    visit(BookStep::Choices(choices.iter().map(|(entry, _)| *entry).collect()));

                    if main_line == MainLineOrder::Last {
                        choices.rotate_left(1);
                    }
                    for (entry, child) in choices.into_iter().rev() {
                        pending.push(Pending::Enter(entry, child));
                    }
                }
                Pending::Enter(entry, branch) => {
                    visit(BookStep::Enter(entry));
                    pending.push(Pending::Leave(entry));
                    pending.push(Pending::Choose(branch));
                }
                Pending::Leave(entry) => visit(BookStep::Leave(entry)),
            }
        }
    }

    /// The moves from a vertex that enough games share, most played first, and where each leads.
    fn book_choices(
        &self,
        tree: &Tree,
        branch: &TreeVertex,
        min_games: usize,
    ) -> Vec<(BookEntry, TreeVertex)> {
        let mut children = self.children(tree, branch);
        children.retain(|(_, child)| child.games() >= min_games);
        let siblings = children.len();

        let mut choices = Vec::with_capacity(siblings);
        for (place, (mv, child)) in children.into_iter().enumerate() {
            let results = self.results(tree.games_of(&child));
            choices.push((BookEntry { index: branch.depth, mv, results, place, siblings }, child));
        }
        choices
    }
}
