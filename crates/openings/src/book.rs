//! Walks a tree as an opening book, independently of the notation that the book is written in.

use std::cmp::Reverse;

use moveweave_numerics::tree::{PrefixTree, PrefixTreeVertex};
use moveweave_rules::{Move, WinDrawCounts};

use crate::{LineId, Lines, scoring_side};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BookEntry {
    /// The index of the move in its line, from 0.
    pub index: usize,
    pub mv: Move,
    pub results: WinDrawCounts,
    /// The move's rank among its siblings, from 0 for the most played.
    pub place: usize,
    /// The number of book moves from the same vertex, including this move.
    pub siblings: usize,
    /// The move's share of the games that reach the position before it.
    pub share: f64,
    /// The years of the first and the last dated game with the move.
    pub years: Option<[u16; 2]>,
    /// The game to study, if the move is the last of a line of the book.
    pub model_game: Option<LineId>,
}

/// An event in the depth-first walk of an opening book.
#[derive(Debug, Clone, PartialEq)]
pub enum BookTraversalEvent {
    /// The moves from one vertex, before any of them is entered.
    Choices(Vec<BookEntry>),
    Enter(BookEntry),
    Leave(BookEntry),
}

/// The order in which the walk of a book enters the most played move of a vertex.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MainLineFirstOrLast {
    /// The main line comes before the side lines, as in SGF.
    First,
    /// The main line comes after the side lines, as in PGN.
    Last,
}

/// An item on the explicit stack of a book's walk. Games can be too long for recursion.
enum BookTraversalTask {
    /// A vertex whose moves are still to be listed.
    Choose(PrefixTreeVertex),
    Enter(BookEntry, PrefixTreeVertex),
    Leave(BookEntry),
}

impl Lines {
    /// Walks the moves that at least `min_games` games share, down to `depth`.
    pub fn book(
        &self,
        tree: &PrefixTree,
        depth: usize,
        min_games: usize,
        main_line: MainLineFirstOrLast,
        mut visit: impl FnMut(BookTraversalEvent),
    ) {
        let mut pending = vec![BookTraversalTask::Choose(tree.root())];
        while let Some(task) = pending.pop() {
            match task {
                BookTraversalTask::Choose(vertex) if vertex.depth >= depth => {}
                BookTraversalTask::Choose(vertex) => {
                    let mut choices = self.book_choices(tree, &vertex, depth, min_games);
                    if choices.is_empty() {
                        continue;
                    }
                    let entries = choices.iter().map(|&(entry, _)| entry).collect();
                    visit(BookTraversalEvent::Choices(entries));

                    if main_line == MainLineFirstOrLast::Last {
                        choices.rotate_left(1);
                    }
                    for (entry, child) in choices.into_iter().rev() {
                        pending.push(BookTraversalTask::Enter(entry, child));
                    }
                }
                BookTraversalTask::Enter(entry, vertex) => {
                    visit(BookTraversalEvent::Enter(entry));
                    pending.push(BookTraversalTask::Leave(entry));
                    pending.push(BookTraversalTask::Choose(vertex));
                }
                BookTraversalTask::Leave(entry) => visit(BookTraversalEvent::Leave(entry)),
            }
        }
    }

    /// Returns the book's moves from a vertex with their target vertices, most played first.
    fn book_choices(
        &self,
        tree: &PrefixTree,
        vertex: &PrefixTreeVertex,
        depth: usize,
        min_games: usize,
    ) -> Vec<(BookEntry, PrefixTreeVertex)> {
        let mut children = self.children(tree, vertex);
        children.retain(|(_, child)| child.games() >= min_games);
        let siblings = children.len();

        let mut choices = Vec::with_capacity(siblings);
        for (place, (mv, child)) in children.into_iter().enumerate() {
            let games = tree.games_of(&child);
            let years = games.iter().filter_map(|&line| Some(self.facts(line).date?.year()));
            let goes_on = child.depth < depth
                && self.children(tree, &child).iter().any(|(_, next)| next.games() >= min_games);
            let entry = BookEntry {
                index: vertex.depth,
                mv,
                results: self.results(games),
                place,
                siblings,
                share: child.games() as f64 / vertex.games() as f64,
                years: years.clone().min().zip(years.max()).map(Into::into),
                model_game: (!goes_on).then(|| self.model_game(games, child.depth)).flatten(),
            };
            choices.push((entry, child));
        }
        choices
    }

    /// Returns the line with the best result for the side that made the move at `depth`. Among
    /// those, it is the one in which that side is strongest, and then the latest.
    fn model_game(&self, lines: &[LineId], depth: usize) -> Option<LineId> {
        let side = scoring_side(self.kind(), depth);
        lines.iter().copied().max_by_key(|&line| {
            let half_points = self.winner(line).map(|winner| (2.0 * winner.points(side)) as u8);
            let (facts, own) = (self.facts(line), self.color_in_game(line, side) as usize);
            (half_points, facts.ranks[own], facts.elos[own], Reverse(self.recency(line)))
        })
    }
}
