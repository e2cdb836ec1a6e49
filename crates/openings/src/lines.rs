//! The games of a store as the sequences of an opening tree.

use std::cmp::Reverse;
use std::sync::Arc;

use moveweave_rules::go::Symmetry;
use moveweave_rules::{Color, GameStore, Kind, Move, Play};
use moveweave_tree::{Branch, Tree};

use crate::Results;

/// The games that a tree cannot use.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct LeftOut {
    pub without_moves: u64,
    pub with_setup: u64,
}

/// The games that start from the empty board and have moves. Here they are numbered from 0.
#[derive(Debug, Clone)]
pub struct Lines {
    pub store: Arc<GameStore>,
    /// Each line's game in the store.
    pub games: Vec<u32>,
    pub left_out: LeftOut,
    /// The folded moves of Go games, and where each line's start.
    folded: Option<(Vec<Move>, Vec<usize>)>,
}

impl Lines {
    pub fn new(store: Arc<GameStore>, fold: bool) -> Self {
        let mut games = store.all();
        games.retain(|&game| !store.play(game).moves.is_empty());
        let with_moves = games.len();
        games.retain(|&game| !store.play(game).has_setup());
        let folded = store.kind().size().filter(|_| fold).map(|size| {
            let (mut folded, mut starts) = (Vec::new(), vec![0]);
            for &game in &games {
                let moves = store.play(game).moves;
                let symmetry = Symmetry::fold(moves, size);
                folded.extend(moves.iter().map(|&mv| symmetry.apply(mv, size)));
                starts.push(folded.len());
            }
            (folded, starts)
        });
        Self {
            left_out: LeftOut {
                without_moves: (store.len() - with_moves) as u64,
                with_setup: (with_moves - games.len()) as u64,
            },
            games,
            folded,
            store,
        }
    }

    pub fn kind(&self) -> Kind {
        self.store.kind()
    }

    pub fn is_folded(&self) -> bool {
        self.folded.is_some()
    }

    /// The number of every line.
    pub(crate) fn numbers(&self) -> std::ops::Range<u32> {
        0..self.games.len() as u32
    }

    /// A line's game in the store.
    pub fn game(&self, line: u32) -> u32 {
        self.games[line as usize]
    }

    pub fn player(&self, line: u32, color: Color) -> Option<&str> {
        self.store.players(self.game(line))[color as usize]
    }

    /// A line's game as it was played, whether or not the lines are folded.
    pub fn as_played(&self, line: u32) -> Play<'_> {
        self.store.play(self.game(line))
    }

    /// A move of the tree, turned back to the way in which a line's game was played.
    pub(crate) fn unfold(&self, line: u32, mv: Move) -> Move {
        match self.kind() {
            Kind::Go { size } if self.is_folded() => {
                Symmetry::fold(self.as_played(line).moves, size).inverse().apply(mv, size)
            }
            _ => mv,
        }
    }

    pub fn moves(&self, line: u32) -> &[Move] {
        match &self.folded {
            Some((moves, starts)) => &moves[starts[line as usize]..starts[line as usize + 1]],
            None => self.store.play(self.games[line as usize]).moves,
        }
    }

    pub fn sequences(&self) -> Vec<&[Move]> {
        (0..self.games.len() as u32).map(|line| self.moves(line)).collect()
    }

    pub fn tree(&self) -> Tree {
        Tree::new(&self.sequences())
    }

    /// The moves that lead to a vertex.
    pub fn path(&self, tree: &Tree, branch: &Branch) -> &[Move] {
        tree.games_of(branch).first().map_or(&[], |&line| &self.moves(line)[..branch.depth])
    }

    /// A vertex's children, most played first.
    pub fn children(&self, tree: &Tree, branch: &Branch) -> Vec<(Move, Branch)> {
        let mut children: Vec<_> =
            tree.children(branch, |line, depth| self.moves(line).get(depth).copied()).collect();
        children.sort_by_key(|(_, child)| Reverse(child.games()));
        children
    }

    pub fn results(&self, lines: &[u32]) -> Results {
        Results::of(&self.store, lines.iter().map(|&line| self.games[line as usize]))
    }
}
