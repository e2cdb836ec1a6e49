//! Where games leave those of a reference.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use moveweave_rules::{Move, Results};
use moveweave_tree::Tree;
use rayon::prelude::*;

use crate::Lines;

const MOST_ALTERNATIVES: usize = 3;

/// Games to hold others against. They must be folded if the others are.
#[derive(Debug, Clone, Copy)]
pub struct Reference<'a> {
    pub lines: &'a Lines,
    pub tree: &'a Tree,
}

/// A game's first move that no game of the reference has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Departure {
    pub line: u32,
    /// The moves before it.
    pub depth: usize,
    /// False for a game that stays in the reference to its end.
    pub leaves: bool,
    /// The reference's games that got this far.
    pub reference_games: usize,
    /// Its three most played moves there.
    pub alternatives: Vec<Alternative>,
}

/// A move that the reference plays where a game leaves it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Alternative {
    /// Turned as the game was played.
    pub mv: Move,
    pub results: Results,
}

impl Reference<'_> {
    /// Where each of the `chosen` among `lines` leaves the reference.
    pub(super) fn departures(self, lines: &Lines, chosen: &[u32]) -> Vec<Departure> {
        chosen.par_iter().map(|&line| self.departure(lines, line)).collect()
    }

    fn departure(self, lines: &Lines, line: u32) -> Departure {
        let moves = lines.moves(line);

        let mut branch = self.tree.root();
        let mut children = self.lines.children(self.tree, &branch);
        for played in moves {
            let Some((_, child)) = children.iter().find(|(mv, _)| mv == played) else { break };
            branch = child.clone();
            children = self.lines.children(self.tree, &branch);
        }

        let alternatives = children.iter().take(MOST_ALTERNATIVES).map(|(mv, child)| Alternative {
            mv: lines.unfold(line, *mv),
            results: self.lines.results(self.tree.games_of(child)),
        });
        Departure {
            line,
            depth: branch.depth,
            leaves: branch.depth < moves.len(),
            reference_games: branch.games(),
            alternatives: alternatives.collect(),
        }
    }
}

impl Departure {
    /// The moves that the game shares with the reference, as it played them.
    pub fn shared_moves<'a>(&self, lines: &'a Lines) -> &'a [Move] {
        &lines.as_played(self.line).moves[..self.depth]
    }

    /// The move with which the game leaves, as it played it.
    pub fn leaving_move(&self, lines: &Lines) -> Option<Move> {
        lines.as_played(self.line).moves.get(self.depth).copied()
    }

    /// Groups the games that leave by the same move in the same line, the largest group first.
    pub fn grouped<'a>(lines: &Lines, departures: &'a [Self]) -> Vec<Vec<&'a Self>> {
        let mut by_path = BTreeMap::<&[Move], Vec<&Self>>::new();
        for departure in departures.iter().filter(|departure| departure.leaves) {
            let path = &lines.moves(departure.line)[..=departure.depth];
            by_path.entry(path).or_default().push(departure);
        }

        let mut groups: Vec<_> = by_path.into_values().collect();
        groups.sort_by_key(|group| Reverse((group.len(), group[0].reference_games)));
        groups
    }
}
