//! The games of a store as the sequences of an opening tree: whole, or corner by corner.

mod corners;
mod turned;

use std::cmp::Reverse;
use std::ops::Range;

use moveweave_numerics::tree::{Tree, TreeVertex};
use moveweave_rules::go::Corner;
use moveweave_rules::{
    Color, GameHeaders, GameKind, GameMoves, KeyedReplay, Move, ResultCounts, SortableTime, Winner,
};
use moveweave_store::scores::{Gain, GainSums, ScoredGames};
use moveweave_store::{GameId, Selection};

use self::corners::CornerOrigin;
use self::turned::TurnedMoves;

pub(crate) use self::corners::for_each_corner_line;

/// How games become lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LinePlan {
    /// Go lines that mirror each other are one.
    pub fold: bool,
    /// Makes a line of each corner of a Go game. All are written in this, the upper right.
    pub corner: Option<Corner>,
}

/// What the lines of a tree are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineKind {
    pub game: GameKind,
    /// Where they are written, if they are corner lines.
    pub corner: Option<Corner>,
}

/// The games, or the corners, that a tree cannot use.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub struct ExcludedLines {
    pub without_moves: u64,
    /// A corner may have one setup stone, and a game none.
    pub with_setup: u64,
    pub are_corners: bool,
}

/// The games that start from the empty board and have moves, or the corners of all games. Here
/// they are numbered from 0.
///
/// A line of Go is written as if Black had played first. Where White did, in its corner or in its
/// game, its players and its results change sides too.
#[derive(Debug, Clone)]
pub struct Lines {
    pub selection: Selection,
    /// Each line's game in the store.
    pub games: Vec<GameId>,
    pub left_out: ExcludedLines,
    plan: LinePlan,
    /// `None` if the lines are the store's own moves.
    turned: Option<TurnedMoves>,
    /// Empty for whole games.
    origins: Vec<CornerOrigin>,
    /// Whether the lines are all games as they were played, with their colours and setup stones.
    is_every_game: bool,
}

/// A line after `ply` of its moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LinePly {
    pub line: u32,
    pub ply: u16,
}

impl ExcludedLines {
    /// Whether a whole game is a line. If not, it is counted here.
    pub(crate) fn admits(&mut self, play: GameMoves<'_>) -> bool {
        let has_moves = !play.moves.is_empty();
        self.without_moves += u64::from(!has_moves);
        self.with_setup += u64::from(has_moves && play.has_setup());
        has_moves && !play.has_setup()
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.without_moves += other.without_moves;
        self.with_setup += other.with_setup;
    }
}

impl LinePlan {
    pub const fn whole_games(fold: bool) -> Self {
        Self { fold, corner: None }
    }

    /// Folded openings, and then the usual corners if the board has any.
    pub fn every_kind(kind: GameKind) -> impl Iterator<Item = Self> {
        let openings = Self::whole_games(true);
        let corner = kind.size().and_then(Corner::usual).map(|corners| corners[0]);
        [openings].into_iter().chain(corner.map(|corner| Self { corner: Some(corner), ..openings }))
    }
}

impl Lines {
    pub fn new(selection: Selection, plan: LinePlan) -> Self {
        Self::to_depth(selection, plan, usize::MAX)
    }

    /// The same lines, of which no move after the first `plies` will be asked for.
    pub fn to_depth(selection: Selection, plan: LinePlan, plies: usize) -> Self {
        match plan.corner {
            Some(corner) => Self::of_corners(selection, corner, plan.fold, plies),
            None => Self::of_games(selection, plan, plies),
        }
    }

    fn of_games(selection: Selection, plan: LinePlan, plies: usize) -> Self {
        let mut games = selection.ids().to_vec();
        let mut left_out = ExcludedLines::default();
        games.retain(|&game| left_out.admits(selection.play(game)));

        let turned = selection.kind().size().filter(|_| plan.fold).map(|size| {
            let mut turned = TurnedMoves::default();
            for moves in games.iter().map(|&game| selection.play(game).moves) {
                turned.push_folded(&moves[..moves.len().min(plies)], size);
            }
            turned
        });
        Self { selection, games, left_out, plan, turned, origins: Vec::new(), is_every_game: false }
    }

    /// Makes a line of every game as it was played, handicap games too, to follow by position.
    /// With `fold`, Go positions that mirror each other are the same.
    pub fn of_every_game(selection: Selection, fold: bool) -> Self {
        Self {
            games: selection.ids().to_vec(),
            selection,
            left_out: ExcludedLines::default(),
            plan: LinePlan::whole_games(fold),
            turned: None,
            origins: Vec::new(),
            is_every_game: true,
        }
    }

    /// Returns whether the lines are corners, and not whole games.
    pub fn are_corners(&self) -> bool {
        self.plan.corner.is_some()
    }

    pub fn kind(&self) -> GameKind {
        self.selection.kind()
    }

    pub fn line_kind(&self) -> LineKind {
        LineKind { game: self.kind(), corner: self.plan.corner }
    }

    pub fn plan(&self) -> LinePlan {
        self.plan
    }

    pub fn is_folded(&self) -> bool {
        self.plan.fold && self.kind() != GameKind::Chess
    }

    /// The number of every line.
    pub fn numbers(&self) -> Range<u32> {
        0..self.games.len() as u32
    }

    /// A line's game in the store.
    pub fn game(&self, line: u32) -> GameId {
        self.games[line as usize]
    }

    pub fn facts(&self, line: u32) -> GameHeaders {
        self.selection.game(self.game(line)).facts()
    }

    /// Who plays this side of a line.
    pub fn player(&self, line: u32, side: Color) -> Option<&str> {
        self.selection.game(self.game(line)).players()[self.color_in_game(line, side) as usize]
    }

    /// The colour that a side of a line has in its game.
    pub fn color_in_game(&self, line: u32, side: Color) -> Color {
        if self.swaps_colors(line) { !side } else { side }
    }

    /// The colour in its game of the side that makes a line's move at `index`.
    pub fn mover(&self, line: u32, index: usize) -> Color {
        self.color_in_game(line, GameMoves::from_start(self.kind(), &[]).mover(index))
    }

    pub(crate) fn swaps_colors(&self, line: u32) -> bool {
        let first = match self.origins.get(line as usize) {
            Some(origin) => origin.first_color,
            None if self.is_every_game || self.kind() == GameKind::Chess => return false,
            None => self.selection.play(self.game(line)).first_player,
        };
        is_swapped(first, self.kind())
    }

    /// A line as its players would know it: a game as it was played, whether or not the lines are
    /// folded, and a corner as the tree has it.
    pub fn as_played(&self, line: u32) -> GameMoves<'_> {
        match self.plan.corner {
            Some(_) => GameMoves::from_start(self.kind(), self.moves(line)),
            None => self.selection.play(self.game(line)),
        }
    }

    /// Returns a line as it was played, up to a ply.
    pub fn until(&self, at: LinePly) -> GameMoves<'_> {
        self.as_played(at.line).until(at.ply.into())
    }

    /// Returns the move that a line, as it was played, has after a ply.
    pub fn next_move(&self, at: LinePly) -> Option<Move> {
        self.as_played(at.line).moves.get(usize::from(at.ply)).copied()
    }

    /// Returns the positions of a line as it was played, from its start.
    pub fn replay(&self, line: u32) -> KeyedReplay<'_> {
        KeyedReplay::new(self.as_played(line), self.is_folded())
    }

    /// Returns a value by which lines sort in the order in which they were played.
    pub fn precedence(&self, line: u32) -> (SortableTime, u32) {
        (self.facts(line).moment(), line)
    }

    /// A line's moves as the tree has them: folded, if the lines are.
    pub fn moves(&self, line: u32) -> &[Move] {
        match &self.turned {
            Some(turned) => turned.of_line(line),
            None => self.selection.play(self.game(line)).moves,
        }
    }

    /// The moves of every line.
    pub fn sequences(&self) -> Vec<&[Move]> {
        self.numbers().map(|line| self.moves(line)).collect()
    }

    pub fn tree(&self) -> Tree {
        Tree::new(&self.sequences())
    }

    /// The moves that lead to a vertex.
    pub fn path(&self, tree: &Tree, branch: &TreeVertex) -> &[Move] {
        match tree.games_of(branch).first() {
            Some(&line) => &self.moves(line)[..branch.depth],
            None => &[],
        }
    }

    /// A vertex's children, most played first.
    pub fn children(&self, tree: &Tree, branch: &TreeVertex) -> Vec<(Move, TreeVertex)> {
        let mut children: Vec<_> =
            tree.children(branch, |line, depth| self.moves(line).get(depth).copied()).collect();
        children.sort_by_key(|(_, child)| Reverse(child.games()));
        children
    }

    /// By the sides of the line.
    pub fn winner(&self, line: u32) -> Option<Winner> {
        let winner = self.facts(line).winner;
        if self.swaps_colors(line) { winner.map(Winner::opposite) } else { winner }
    }

    /// By the sides of the lines.
    pub fn results(&self, lines: &[u32]) -> ResultCounts {
        let mut results = ResultCounts::default();
        lines.iter().for_each(|&line| results.add(self.winner(line)));
        results
    }

    /// Returns the gain of one side of these lines. `scored` has the games of their store.
    pub fn gain(&self, lines: &[u32], side: Color, scored: &ScoredGames) -> Option<Gain> {
        let games = lines.iter().map(|&at| (&scored[self.game(at)], self.color_in_game(at, side)));
        GainSums::from_iter(games).gain()
    }
}

/// Whether a line's sides have each other's colours, as when White starts a game of Go.
pub(crate) fn is_swapped(first_color: Color, kind: GameKind) -> bool {
    first_color != kind.first_player()
}
