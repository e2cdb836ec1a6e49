//! The public opening tree and its vertices.

use std::fmt;
use std::sync::Arc;

use moveweave_numerics::tree::{PrefixTree, PrefixTreeVertex};
use moveweave_openings::Lines;
use moveweave_rules::line_text;
use moveweave_store::scores::ScoredGames;
use moveweave_store::search::chess::opening_of;

use crate::{Color, Gain, Move};

/// The tree of all sequences of moves that a database's games began with.
///
/// ```
/// use moveweave::{Database, Input, Symmetry};
///
/// let games = Input::chess_games(&[["d4", "d5"], ["e4", "c5"], ["e4", "e5"]])?;
/// let tree = Database::open(&games)?.tree(Symmetry::Fold)?;
/// let commonest = &tree.root().children()[0];
/// assert_eq!((commonest.to_string(), commonest.games()), ("1.e4".into(), 2));
/// # Ok::<(), moveweave::Error>(())
/// ```
#[derive(Clone)]
pub struct OpeningTree {
    lines: Arc<Lines>,
    sorted: Arc<PrefixTree>,
    scored: Arc<ScoredGames>,
}

impl OpeningTree {
    pub(super) fn new(tree: &moveweave_analysis::OpeningTreeAnalyses) -> Self {
        Self { lines: tree.lines().clone(), sorted: tree.sorted(), scored: tree.scored().clone() }
    }

    /// Returns the vertex of the starting position, which every game of the tree shares.
    pub fn root(&self) -> Vertex<'_> {
        Vertex { tree: self, branch: self.sorted.root() }
    }
}

/// A sequence of moves in an [`OpeningTree`], which displays as `1.e4 c5` or `Q16 D4`.
#[derive(Clone)]
pub struct Vertex<'a> {
    tree: &'a OpeningTree,
    branch: PrefixTreeVertex,
}

impl<'a> Vertex<'a> {
    /// Returns the moves that lead here, in the canonical orientation if the tree folds symmetries.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator {
        let kind = self.tree.lines.kind();
        self.path().iter().map(move |&mv| Move::new(kind, mv))
    }

    /// Returns, in chess, the ECO code and the name of the last named position on the way here.
    pub fn opening(&self) -> Option<(&'static str, &'static str)> {
        opening_of(self.tree.lines.kind(), self.path()).map(|opening| (opening.eco, opening.name))
    }

    /// Returns the number of games that began with these moves.
    pub fn games(&self) -> usize {
        self.branch.games()
    }

    /// Returns the points per game of `side`, a draw being half, or `None` if no game has a result.
    pub fn score(&self, side: Color) -> Option<f64> {
        self.tree.lines.results(self.tree.sorted.games_of(&self.branch)).score(side)
    }

    /// Returns how much more `side` scored than ratings and colour predict, if any game is rated.
    pub fn gain(&self, side: Color) -> Option<Gain> {
        self.tree.lines.gain(self.tree.sorted.games_of(&self.branch), side, &self.tree.scored)
    }

    /// Returns the vertices that are one move deeper, most played first.
    pub fn children(&self) -> Vec<Vertex<'a>> {
        let children = self.tree.lines.children(&self.tree.sorted, &self.branch);
        children.into_iter().map(|(_, branch)| Vertex { tree: self.tree, branch }).collect()
    }

    fn path(&self) -> &'a [moveweave_rules::Move] {
        self.tree.lines.path(&self.tree.sorted, &self.branch)
    }
}

impl fmt::Display for Vertex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&line_text(self.tree.lines.kind(), self.path()))
    }
}

impl fmt::Debug for Vertex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vertex")
            .field("line", &self.to_string())
            .field("games", &self.games())
            .finish()
    }
}

impl fmt::Debug for OpeningTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpeningTree").field("games", &self.root().games()).finish_non_exhaustive()
    }
}
