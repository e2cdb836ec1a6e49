//! A tree as an opening book, whatever its notation.

use moveweave_rules::Move;
use moveweave_tree::Tree;

use crate::{Lines, Results};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct BookEntry {
    /// The ply's index, from 0.
    pub index: usize,
    pub mv: Move,
    pub results: Results,
    /// Its place among its siblings, most played first, and their number.
    pub place: usize,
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

impl Lines {
    /// Walks the lines that `min_games` games share, down to `depth`. PGN lists the side lines before
    /// it goes on with the main line, and SGF after; `main_line_last` chooses.
    pub fn book(
        &self,
        tree: &Tree,
        depth: usize,
        min_games: usize,
        main_line_last: bool,
        mut visit: impl FnMut(BookStep),
    ) {
        let mut pending = vec![(None, Some(tree.root()))];
        while let Some((entry, branch)) = pending.pop() {
            let Some(branch) = branch else {
                entry.into_iter().for_each(|entry| visit(BookStep::Leave(entry)));
                continue;
            };
            entry.into_iter().for_each(|entry| visit(BookStep::Enter(entry)));
            pending.push((entry, None));
            let mut children =
                if branch.depth < depth { self.children(tree, &branch) } else { Vec::new() };
            children.retain(|(_, child)| child.games() >= min_games);
            let siblings = children.len();
            let describe = |(place, (mv, child))| {
                (
                    BookEntry {
                        index: branch.depth,
                        mv,
                        results: self.results(tree.games_of(&child)),
                        place,
                        siblings,
                    },
                    child,
                )
            };
            let mut entries: Vec<_> = children.into_iter().enumerate().map(describe).collect();
            if !entries.is_empty() {
                visit(BookStep::Choices(entries.iter().map(|(entry, _)| *entry).collect()));
                entries.rotate_left(usize::from(main_line_last));
            }
            pending
                .extend(entries.into_iter().rev().map(|(entry, child)| (Some(entry), Some(child))));
        }
    }
}
