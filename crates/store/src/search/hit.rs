//! One place where a game has what was asked for.

use std::ops::ControlFlow;

use moveweave_rules::chess::Piece;
use moveweave_rules::go::Symmetry;
use moveweave_rules::{Color, Move};

/// A ply after which a query holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hit {
    /// 0 is the position before the first move.
    pub ply: u16,
    /// Which of the query's alternatives holds.
    pub alternative: u8,
    pub orientation: Orientation,
    /// `None` if the game ends, or never returns to the shape or the corner.
    pub next: Option<Next>,
}

/// How the query must be turned to lie as it does in the game.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Orientation {
    pub symmetry: Symmetry,
    pub swaps_colors: bool,
}

/// The move that follows a hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Next {
    /// Its number in the game.
    pub ply: u16,
    pub continuation: Continuation,
}

/// A move in the orientation and the colours of the query.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Continuation {
    pub side: Color,
    pub mv: Move,
    /// In chess, the piece that moves.
    pub piece: Option<Piece>,
}

/// Takes a game's hits, and says when it has enough.
pub(crate) trait Receiver: FnMut(Hit) -> ControlFlow<()> {}

impl<F: FnMut(Hit) -> ControlFlow<()>> Receiver for F {}

impl Hit {
    /// Readers refuse games whose plies would not fit.
    pub(crate) fn new(ply: usize, orientation: Orientation, next: Option<Next>) -> Self {
        Self { ply: ply as u16, alternative: 0, orientation, next }
    }

    /// Whether the side to move played elsewhere, or passed, before the continuation came.
    pub fn is_continued_later(&self) -> bool {
        self.next.is_some_and(|next| next.ply > self.ply + 1)
    }
}

impl Orientation {
    /// A side of the query as it is in the game, or the reverse.
    pub fn color(self, side: Color) -> Color {
        if self.swaps_colors { !side } else { side }
    }
}

impl Next {
    /// The game's move at `index`, counted from 0.
    pub(crate) fn new(index: usize, continuation: Continuation) -> Self {
        Self { ply: index as u16 + 1, continuation }
    }
}

impl Continuation {
    pub(crate) fn stone(side: Color, mv: Move) -> Self {
        Self { side, mv, piece: None }
    }
}
