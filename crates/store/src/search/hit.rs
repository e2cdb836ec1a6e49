//! The types that describe where a game matches a query, and what was played next.

use std::ops::ControlFlow;

use moveweave_rules::chess::Piece;
use moveweave_rules::go::BoardSymmetry;
use moveweave_rules::{Color, Move};
use serde::{Deserialize, Serialize};

/// A ply of a game after which a query holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "EncodedHit", into = "EncodedHit")]
pub struct QueryHit {
    /// The number of moves played, so that 0 is the position before the first move.
    pub ply: u16,
    /// The index of the query's alternative that holds.
    pub alternative: u8,
    pub orientation: QueryOrientation,
    /// The next move, or `None` if the game ends or never returns to the shape or the corner.
    pub next: Option<MoveAfterHit>,
}

/// The symmetry and the exchange of colours that make a query lie as it does in a game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct QueryOrientation {
    pub symmetry: BoardSymmetry,
    pub swaps_colors: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MoveAfterHit {
    /// The number of the move in the game, counted from 1.
    pub ply: u16,
    pub continuation: QueryOrientedNextMove,
}

/// A move that follows a hit, in the orientation and the colours of the query.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QueryOrientedNextMove {
    pub side: Color,
    pub mv: Move,
    /// The piece that moves in chess. Castling in Chess960 has none, which tells it from a step of
    /// the king between the same squares.
    pub piece: Option<Piece>,
}

/// A callback that receives a game's hits, and breaks when it has enough.
pub(crate) trait HitReceiver: FnMut(QueryHit) -> ControlFlow<()> {}

impl<F: FnMut(QueryHit) -> ControlFlow<()>> HitReceiver for F {}

impl QueryHit {
    /// Makes a hit. The ply fits in 16 bits, since readers refuse longer games.
    pub(crate) fn new(
        ply: usize,
        orientation: QueryOrientation,
        next: Option<MoveAfterHit>,
    ) -> Self {
        Self { ply: ply as u16, alternative: 0, orientation, next }
    }

    /// Returns whether the side to move played elsewhere, or passed, before the continuation came.
    pub fn is_continued_later(&self) -> bool {
        self.next.is_some_and(|next| next.ply > self.ply + 1)
    }
}

impl QueryOrientation {
    /// Converts a side of the query to its colour in the game, or the reverse.
    pub fn color(self, side: Color) -> Color {
        if self.swaps_colors { !side } else { side }
    }
}

impl MoveAfterHit {
    /// Makes the next move from its `index` in the game, counted from 0.
    pub(crate) fn new(index: usize, continuation: QueryOrientedNextMove) -> Self {
        Self { ply: index as u16 + 1, continuation }
    }
}

impl QueryOrientedNextMove {
    pub(crate) fn stone(side: Color, mv: Move) -> Self {
        Self { side, mv, piece: None }
    }
}

/// A [`QueryHit`] as one machine sends it to another, with numbers for its symmetry and its piece.
#[derive(Serialize, Deserialize)]
struct EncodedHit(u16, u8, u8, bool, Option<(u16, Color, Move, Option<u8>)>);

impl From<QueryHit> for EncodedHit {
    fn from(QueryHit { ply, alternative, orientation, next }: QueryHit) -> Self {
        let next = next.map(|MoveAfterHit { ply, continuation: next }| {
            (ply, next.side, next.mv, next.piece.map(|piece| piece as u8))
        });
        Self(ply, alternative, orientation.symmetry.number(), orientation.swaps_colors, next)
    }
}

impl From<EncodedHit> for QueryHit {
    fn from(EncodedHit(ply, alternative, symmetry, swaps_colors, next): EncodedHit) -> Self {
        let symmetry = BoardSymmetry::ALL[usize::from(symmetry) % BoardSymmetry::ALL.len()];
        let next = next.map(|(ply, side, mv, piece)| {
            let piece = piece.and_then(|index| Piece::try_index(index.into()));
            MoveAfterHit { ply, continuation: QueryOrientedNextMove { side, mv, piece } }
        });
        Self { ply, alternative, orientation: QueryOrientation { symmetry, swaps_colors }, next }
    }
}
