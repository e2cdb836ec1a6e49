//! The games of a selection as the move sequences of an opening tree, whole or corner by corner.

mod corners;
mod plan;
mod transformed;

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use moveweave_numerics::random::mix;
use moveweave_numerics::tree::{PrefixTree, PrefixTreeVertex};
use moveweave_rules::go::{BoardSymmetry, GoCornerRegion};
use moveweave_rules::{
    Color, GameDateTimeSortKey, GameHeaders, GameKind, GameMoves, Move, PositionKeyIter,
    WinDrawCounts, Winner, line_text,
};
use moveweave_store::positions::CornerLineOrigin;
use moveweave_store::scores::{Gain, ScoreGainSums, ScoredGames};
use moveweave_store::{GameId, Selection};

use self::transformed::TransformedOpeningLines;

pub(crate) use self::corners::for_each_corner_line;
pub use self::plan::{
    ExcludedOpeningCounts, LinePrefix, OpeningLineKind, OpeningLinePlan, scoring_side,
};

/// The index of a line in its [`Lines`], from 0.
pub type LineId = u32;

/// The move sequences of an opening tree: either the games of a selection that have moves and were
/// not set up, or the corners of its games.
///
/// In the tree, a line of Chess960 begins with its start position. [`Self::as_played`] and
/// [`LineAndPly`] have only the game's own moves.
///
/// A Go line is written as if Black had played first. If White did, in the corner or in the game,
/// the line's players and result change sides too.
#[derive(Debug, Clone)]
pub struct Lines {
    pub selection: Selection,
    /// The game of each line.
    pub games: Vec<GameId>,
    pub left_out: ExcludedOpeningCounts,
    plan: OpeningLinePlan,
    /// The moves of folded, corner or Chess960 lines, or `None` if the store's moves are the lines.
    transformed: Option<TransformedOpeningLines>,
    /// The origin of each corner line. The list is empty for whole games.
    origins: Vec<CornerLineOrigin>,
    /// A hash of each token, if the games are sequences, which have no moves.
    tokens: Vec<Vec<u64>>,
    /// Whether the lines are all games as they were played, with their colours and setup stones.
    is_every_game: bool,
}

/// A position in a line: the line after `ply` of its moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineAndPly {
    pub line: LineId,
    pub ply: u16,
}

impl Lines {
    pub fn new(selection: Selection, plan: OpeningLinePlan) -> Self {
        Self::to_depth(selection, plan, usize::MAX)
    }

    /// Returns lines whose moves may be cut short after the first `plies`.
    pub fn to_depth(selection: Selection, plan: OpeningLinePlan, plies: usize) -> Self {
        let mut games = Vec::with_capacity(selection.len());
        let (mut origins, mut tokens) = (Vec::new(), Vec::new());
        let mut left_out =
            ExcludedOpeningCounts { are_corners: plan.corner.is_some(), ..Default::default() };
        let mut moves = TransformedOpeningLines::default();
        let folded_size = selection.kind().size().filter(|_| plan.fold);
        let is_chess960 = selection.kind() == GameKind::Chess960;

        for &game in selection.ids() {
            let play = selection.play(game);
            if let Some(corner) = plan.corner {
                let add = |origin, line: &[Move]| {
                    moves.push(line.iter().copied());
                    games.push(game);
                    origins.push(origin);
                };
                for_each_corner_line(play, corner, plan.fold, plies, &mut left_out, add);
            } else if play.kind == GameKind::Sequence {
                let own = selection.game(game).tokens().iter().take(plies);
                tokens.push(own.map(|token| FixedState::default().hash_one(token)).collect());
                games.push(game);
            } else if left_out.admits(play) {
                games.push(game);
                if let Some(size) = folded_size {
                    moves.push_folded(play.until(plies).moves, size);
                } else if is_chess960 {
                    moves.push(play.until(plies).line());
                }
            }
        }

        let differ = plan.corner.is_some() || folded_size.is_some() || is_chess960;
        let transformed = differ.then_some(moves);
        Self {
            selection,
            games,
            left_out,
            plan,
            transformed,
            origins,
            tokens,
            is_every_game: false,
        }
    }

    /// Makes a line of every game as it was played, handicap games too, for lookups by position.
    /// With `fold`, Go positions that mirror each other are the same.
    pub fn of_every_game(selection: Selection, fold: bool) -> Self {
        Self {
            games: selection.ids().to_vec(),
            selection,
            left_out: ExcludedOpeningCounts::default(),
            plan: OpeningLinePlan::whole_games(fold),
            transformed: None,
            origins: Vec::new(),
            tokens: Vec::new(),
            is_every_game: true,
        }
    }

    pub fn are_corners(&self) -> bool {
        self.plan.corner.is_some()
    }

    pub fn kind(&self) -> GameKind {
        self.selection.kind()
    }

    pub fn line_kind(&self) -> OpeningLineKind {
        OpeningLineKind { game: self.kind(), corner: self.plan.corner }
    }

    pub fn plan(&self) -> OpeningLinePlan {
        self.plan
    }

    pub fn is_folded(&self) -> bool {
        self.plan.fold && !self.kind().is_chess()
    }

    /// Returns the ids of all lines.
    pub fn numbers(&self) -> Range<LineId> {
        0..self.games.len() as LineId
    }

    pub fn game(&self, line: LineId) -> GameId {
        self.games[line as usize]
    }

    /// Returns the corner of its game that a line was played in, or `None` for a whole game.
    pub fn corner(&self, line: LineId) -> Option<GoCornerRegion> {
        self.origins.get(line as usize).map(|origin| origin.corner)
    }

    /// Returns the move number in the game of a corner line's move at `index`. A setup stone has
    /// number 0, and a pass has the number of the stone after it.
    pub fn ply_in_game(&self, line: LineId, index: usize) -> Option<usize> {
        self.origins.get(line as usize)?.ply_in_game(self.selection.play(self.game(line)), index)
    }

    /// Returns whether no player chose a line's item at `index`, as it is a setup stone or a start
    /// of Chess960.
    pub fn is_setup(&self, line: LineId, index: usize) -> bool {
        index < self.kind().start_depth() || index == 0 && self.ply_in_game(line, 0) == Some(0)
    }

    /// Returns how many moves of a line's game have been played by a ply of the line.
    pub fn game_ply_at(&self, at: LineAndPly) -> usize {
        match usize::from(at.ply).checked_sub(1).filter(|_| self.are_corners()) {
            Some(last) => self.ply_in_game(at.line, last).unwrap_or(0),
            None => at.ply.into(),
        }
    }

    /// Returns the symmetry that maps a game's board to the board of [`Self::as_played`].
    pub fn turn_from_game(&self, line: LineId) -> BoardSymmetry {
        self.origins.get(line as usize).map_or_else(BoardSymmetry::default, |origin| origin.turn)
    }

    pub fn facts(&self, line: LineId) -> GameHeaders {
        self.selection.game(self.game(line)).facts()
    }

    /// Returns the name of the player who has this side of a line.
    pub fn player(&self, line: LineId, side: Color) -> Option<&str> {
        self.selection.game(self.game(line)).players()[self.color_in_game(line, side) as usize]
    }

    /// Returns the colour that a side of a line has in the line's game.
    pub fn color_in_game(&self, line: LineId, side: Color) -> Color {
        if self.swaps_colors(line) { !side } else { side }
    }

    /// Returns the colour, in the line's game, of the side that makes the move at `index`.
    pub fn mover(&self, line: LineId, index: usize) -> Color {
        self.color_in_game(line, GameMoves::from_start(self.kind(), &[]).mover(index))
    }

    pub(crate) fn swaps_colors(&self, line: LineId) -> bool {
        let first = match self.origins.get(line as usize) {
            Some(origin) => origin.first_color,
            None if self.is_every_game || self.kind().is_chess() => return false,
            None => self.selection.play(self.game(line)).first_player,
        };
        is_swapped(first, self.kind())
    }

    /// Returns a line in the orientation that players know: a whole game as it was played, even if
    /// the lines are folded, and a corner line as the tree has it.
    pub fn as_played(&self, line: LineId) -> GameMoves<'_> {
        match self.plan.corner {
            Some(_) => GameMoves::from_start(self.kind(), self.moves(line)),
            None => self.selection.play(self.game(line)),
        }
    }

    /// Returns a line as it was played, up to a ply.
    pub fn until(&self, at: LineAndPly) -> GameMoves<'_> {
        self.as_played(at.line).until(at.ply.into())
    }

    /// Returns the first of the places that were reached by the commonest order of moves.
    pub fn commonest_order(&self, places: &[LineAndPly]) -> LineAndPly {
        let mut ways: Vec<_> =
            places.iter().map(|&place| (self.until(place).moves, place)).collect();
        ways.sort_unstable();
        let commonest = ways.chunk_by(|a, b| a.0 == b.0).min_by_key(|same| Reverse(same.len()));
        commonest.expect("a position that is judged has games")[0].1
    }

    /// Returns the move that a line, as it was played, has after a ply.
    pub fn next_move(&self, at: LineAndPly) -> Option<Move> {
        self.as_played(at.line).moves.get(usize::from(at.ply)).copied()
    }

    /// Returns the positions of a line as it was played, from its start.
    pub fn replay(&self, line: LineId) -> PositionKeyIter<'_> {
        PositionKeyIter::new(self.as_played(line), self.is_folded())
    }

    /// Returns a value by which lines sort in the order in which they were played.
    pub fn precedence(&self, line: LineId) -> (GameDateTimeSortKey, LineId) {
        (self.facts(line).moment(), line)
    }

    /// Returns a value by which the latest lines sort first, and undated ones last.
    pub fn recency(&self, line: LineId) -> impl Ord + use<> {
        (self.facts(line).date.is_none(), Reverse(self.precedence(line)))
    }

    /// Returns a line's moves as the tree has them, which are folded if the lines are.
    pub fn moves(&self, line: LineId) -> &[Move] {
        match &self.transformed {
            Some(transformed) => transformed.get(line as usize),
            None => self.selection.play(self.game(line)).moves,
        }
    }

    /// Returns the moves of every line.
    pub fn sequences(&self) -> Vec<&[Move]> {
        self.numbers().map(|line| self.moves(line)).collect()
    }

    pub fn tree(&self) -> PrefixTree {
        match self.kind() {
            GameKind::Sequence => {
                PrefixTree::new(&Vec::from_iter(self.tokens.iter().map(Vec::as_slice)))
            }
            _ => PrefixTree::new(&self.sequences()),
        }
    }

    /// Returns a number for a line's move or token at `index`, which is equal for equal ones.
    #[inline]
    pub fn item(&self, line: LineId, index: usize) -> Option<u64> {
        match self.tokens.get(line as usize) {
            Some(tokens) => tokens.get(index).copied(),
            None => self.moves(line).get(index).map(|mv| mv.0.into()),
        }
    }

    /// Returns the first `depth` items of a line with their text.
    pub fn prefix(&self, line: LineId, depth: usize) -> LinePrefix {
        let moves = self.moves(line).get(..depth).unwrap_or_default().to_vec();
        let text = match self.kind() {
            GameKind::Sequence => self.selection.game(self.game(line)).tokens().text(depth),
            kind => line_text(kind, &moves),
        };
        LinePrefix { kind: self.line_kind(), moves, text }
    }

    /// Returns the [`OpeningLineKind::opening_key`] of a line, which may be a sequence of tokens.
    pub fn opening_key(&self, line: LineId, plies: usize) -> u64 {
        match self.tokens.get(line as usize) {
            Some(tokens) => tokens.iter().take(plies).fold(0, |key, token| mix(key ^ token)),
            None => self.line_kind().opening_key(self.moves(line), plies, self.plan.fold),
        }
    }

    /// Returns the moves that lead to a vertex.
    pub fn path(&self, tree: &PrefixTree, vertex: &PrefixTreeVertex) -> &[Move] {
        tree.games_of(vertex).first().map_or(&[], |&line| &self.moves(line)[..vertex.depth])
    }

    /// Returns a vertex's children, most played first.
    pub fn children(
        &self,
        tree: &PrefixTree,
        vertex: &PrefixTreeVertex,
    ) -> Vec<(Move, PrefixTreeVertex)> {
        let mut children: Vec<_> =
            tree.children(vertex, |line, depth| self.moves(line).get(depth).copied()).collect();
        children.sort_by_key(|(_, child)| Reverse(child.games()));
        children
    }

    /// Returns the winner of a line's game, as a side of the line.
    pub fn winner(&self, line: LineId) -> Option<Winner> {
        let winner = self.facts(line).winner;
        if self.swaps_colors(line) { winner.map(Winner::opposite) } else { winner }
    }

    /// Counts the results of some lines, by the sides of the lines.
    pub fn results(&self, lines: &[LineId]) -> WinDrawCounts {
        WinDrawCounts::of(lines.iter().map(|&line| self.winner(line)))
    }

    /// Returns the gain of one side of these lines. `scored` must cover their games.
    pub fn gain(&self, lines: &[LineId], side: Color, scored: &ScoredGames) -> Option<Gain> {
        let games = lines.iter().map(|&at| (&scored[self.game(at)], self.color_in_game(at, side)));
        ScoreGainSums::from_iter(games).gain()
    }
}

/// Returns whether a line's sides have swapped colours, as when White starts a game of Go.
pub(crate) fn is_swapped(first_color: Color, kind: GameKind) -> bool {
    first_color != kind.first_player()
}
