//! The values that both games share: colours, kinds of game, moves, and a game's move list.

use std::fmt;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::named_enum;

named_enum! {
    /// The colour of a player, a stone or a piece.
    pub enum Color {
        /// The black side.
        Black = "black",
        /// The white side.
        White = "white",
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// The game that is played, Go or chess, with the size of a Go board. An analysis covers one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum GameKind {
    Go { size: u8 },
    Chess,
}

impl GameKind {
    pub fn game(self) -> &'static str {
        match self {
            Self::Go { .. } => "go",
            Self::Chess => "chess",
        }
    }

    /// Returns the number of lines of a Go board, or `None` for chess.
    pub fn size(self) -> Option<u8> {
        match self {
            Self::Go { size } => Some(size),
            Self::Chess => None,
        }
    }

    /// Returns the text of the filter condition that selects the games of this kind.
    pub fn condition(self) -> String {
        self.size().map_or("game=chess".into(), |size| format!("size={size}"))
    }

    /// Returns the side that moves first from the usual start.
    pub fn first_player(self) -> Color {
        match self {
            Self::Go { .. } => Color::Black,
            Self::Chess => Color::White,
        }
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Go { size } => write!(f, "{size}x{size} Go"),
            Self::Chess => f.write_str("chess"),
        }
    }
}

/// A Go or chess move in two bytes. [`crate::go`] and [`crate::chess`] define the bits.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize,
)]
pub struct Move(pub u16);

/// The setup stones and moves of a game, which are all that a replay needs. Colours alternate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameMoves<'a> {
    pub kind: GameKind,
    pub first_player: Color,
    pub setup_black: &'a [Move],
    pub setup_white: &'a [Move],
    pub moves: &'a [Move],
}

impl<'a> GameMoves<'a> {
    /// Duplicates of a game share at least this many first moves, if they are that long.
    pub const DUPLICATE_PREFIX_PLIES: usize = 20;

    /// Returns the game that plays `moves` from the usual start.
    pub fn from_start(kind: GameKind, moves: &'a [Move]) -> Self {
        Self { kind, first_player: kind.first_player(), setup_black: &[], setup_white: &[], moves }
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

    /// Returns whether the game has no setup stones and the usual side moves first.
    #[inline]
    pub fn has_usual_start(&self) -> bool {
        !self.has_setup() && self.first_player == self.kind.first_player()
    }

    pub fn has_setup(&self) -> bool {
        !self.setup_black.is_empty() || !self.setup_white.is_empty()
    }
}
