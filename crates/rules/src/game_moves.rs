//! A borrowed view of a game's start and moves.

use crate::chess::{Chess960Start, ChessStart};
use crate::{Color, GameKind, Move};

/// The start and the moves of a game, which are all that a replay needs. Colours alternate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameMoves<'a> {
    pub kind: GameKind,
    pub first_player: Color,
    pub setup_black: &'a [Move],
    pub setup_white: &'a [Move],
    /// The start of a chess game. Every game of Chess960 has one, and other games only if they
    /// were set up.
    pub chess_start: Option<&'a ChessStart>,
    pub moves: &'a [Move],
}

impl<'a> GameMoves<'a> {
    /// Duplicates of a game share at least this many first moves, if they are that long.
    pub const DUPLICATE_PREFIX_PLIES: usize = 20;

    /// Returns the game that plays `moves` from the usual start.
    ///
    /// Chess960 has no usual start. There `moves` must begin with [`Chess960Start::as_move`], as
    /// the lines of a tree do. That item takes a ply, and counts as Black's move 0.
    pub fn from_start(kind: GameKind, moves: &'a [Move]) -> Self {
        let first_player = if kind == GameKind::Chess { Color::White } else { Color::Black };
        Self { kind, first_player, setup_black: &[], setup_white: &[], chess_start: None, moves }
    }

    /// Returns the game up to `plies` moves, or all of it if it is shorter.
    #[inline]
    pub fn until(self, plies: usize) -> Self {
        Self { moves: &self.moves[..self.moves.len().min(plies)], ..self }
    }

    /// Returns the side that makes the move at `index`, counted from 0.
    pub fn mover(&self, index: usize) -> Color {
        if index.is_multiple_of(2) { self.first_player } else { !self.first_player }
    }

    /// Returns the number that players give the move at `index`. Chess counts a move of each side
    /// as one, from the number in the game's FEN.
    pub fn move_number(&self, index: usize) -> usize {
        if !self.kind.is_chess() {
            return index + 1;
        }
        let usual = (self.kind == GameKind::Chess).into();
        let first = self.chess_start.map_or(usual, ChessStart::move_number);
        usize::from(first) + (index + usize::from(self.first_player == Color::Black)) / 2
    }

    /// Returns whether the game starts as one that [`Self::from_start`] makes.
    pub fn has_usual_start(&self) -> bool {
        self.until(0) == Self::from_start(self.kind, &[])
    }

    /// Returns whether the game has setup stones, or starts from a chess position that was set up.
    #[inline]
    pub fn has_setup(&self) -> bool {
        let is_set_up = self.chess_start.is_some() && self.chess960_start().is_none();
        is_set_up || !self.setup_black.is_empty() || !self.setup_white.is_empty()
    }

    /// Returns the start that was drawn for a game of Chess960, unless the game was set up.
    #[inline]
    pub fn chess960_start(&self) -> Option<Chess960Start> {
        self.chess_start.filter(|_| self.kind == GameKind::Chess960)?.as_chess960()
    }

    /// Returns the game as a line of a tree: its moves, after the start if it is one of Chess960.
    #[inline]
    pub fn line(&self) -> impl Iterator<Item = Move> + use<'a> {
        let start = self.chess960_start().map(Chess960Start::as_move);
        start.into_iter().chain(self.moves.iter().copied())
    }

    /// Returns the FEN of a chess game's start, or `None` for the usual one.
    pub fn fen(&self) -> Option<String> {
        self.chess_start.filter(|start| !start.is_usual()).map(ChessStart::fen)
    }
}

impl GameKind {
    /// Returns the depth in a tree at which play begins. It is 1 in Chess960, whose lines begin
    /// with the start position, and otherwise 0.
    #[inline]
    pub fn start_depth(self) -> usize {
        (self == Self::Chess960).into()
    }
}
