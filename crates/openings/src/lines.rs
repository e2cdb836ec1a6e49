//! The games of a store as the sequences of an opening tree.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use moveweave_rules::go::Symmetry;
use moveweave_rules::{Color, Facts, GameStore, Kind, Move, Play, Results};
use moveweave_tree::{Branch, Tree};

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
    folded: Option<FoldedMoves>,
}

impl Lines {
    /// With `fold`, Go games that mirror each other are one line.
    pub fn new(store: Arc<GameStore>, fold: bool) -> Self {
        let mut games = store.all();
        games.retain(|&game| !store.play(game).moves.is_empty());
        let with_moves = games.len();
        games.retain(|&game| !store.play(game).has_setup());

        let left_out = LeftOut {
            without_moves: (store.len() - with_moves) as u64,
            with_setup: (with_moves - games.len()) as u64,
        };
        let folded = match store.kind() {
            Kind::Go { size } if fold => Some(FoldedMoves::of(&store, &games, size)),
            _ => None,
        };
        Self { store, games, left_out, folded }
    }

    pub fn kind(&self) -> Kind {
        self.store.kind()
    }

    pub fn is_folded(&self) -> bool {
        self.folded.is_some()
    }

    /// The number of every line.
    pub(crate) fn numbers(&self) -> Range<u32> {
        0..self.games.len() as u32
    }

    /// A line's game in the store.
    pub fn game(&self, line: u32) -> u32 {
        self.games[line as usize]
    }

    pub(crate) fn facts(&self, line: u32) -> &Facts {
        self.store.view(self.game(line)).facts()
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

    /// A line's moves as the tree has them: folded, if the lines are.
    pub fn moves(&self, line: u32) -> &[Move] {
        match &self.folded {
            Some(folded) => folded.of_line(line),
            None => self.as_played(line).moves,
        }
    }

    pub(crate) fn moves_of(&self, lines: &[u32]) -> Vec<&[Move]> {
        lines.iter().map(|&line| self.moves(line)).collect()
    }

    /// The moves of every line.
    pub fn sequences(&self) -> Vec<&[Move]> {
        self.numbers().map(|line| self.moves(line)).collect()
    }

    pub fn tree(&self) -> Tree {
        Tree::new(&self.sequences())
    }

    /// The moves that lead to a vertex.
    pub fn path(&self, tree: &Tree, branch: &Branch) -> &[Move] {
        match tree.games_of(branch).first() {
            Some(&line) => &self.moves(line)[..branch.depth],
            None => &[],
        }
    }

    /// A vertex's children, most played first.
    pub fn children(&self, tree: &Tree, branch: &Branch) -> Vec<(Move, Branch)> {
        let mut children: Vec<_> =
            tree.children(branch, |line, depth| self.moves(line).get(depth).copied()).collect();
        children.sort_by_key(|(_, child)| Reverse(child.games()));
        children
    }

    pub fn results(&self, lines: &[u32]) -> Results {
        Results::of(&self.store, lines.iter().map(|&line| self.game(line)))
    }
}

/// Go games, each turned to the one form that it shares with its mirror images.
#[derive(Debug, Clone)]
struct FoldedMoves {
    /// All lines, end to end.
    moves: Vec<Move>,
    /// Where each line starts, and then where the last one ends.
    starts: Vec<usize>,
}

impl FoldedMoves {
    fn of(store: &GameStore, games: &[u32], size: u8) -> Self {
        let mut moves = Vec::new();
        let mut starts = vec![0];
        for &game in games {
            let played = store.play(game).moves;
            let symmetry = Symmetry::fold(played, size);
            moves.extend(played.iter().map(|&mv| symmetry.apply(mv, size)));
            starts.push(moves.len());
        }
        Self { moves, starts }
    }

    fn of_line(&self, line: u32) -> &[Move] {
        let line = line as usize;
        &self.moves[self.starts[line]..self.starts[line + 1]]
    }
}
