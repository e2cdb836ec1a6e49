//! A kind of chess piece with its colour.

use super::{BitBoard, PIECE_LETTERS, Piece};
use crate::Color;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ColoredPiece {
    pub color: Color,
    pub piece: Piece,
}

impl ColoredPiece {
    pub const COUNT: usize = 2 * Piece::NUM;

    /// Returns all twelve pieces, in the order of [`Self::index`].
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Piece::ALL
            .into_iter()
            .flat_map(|piece| Color::ALL.iter().map(move |&color| Self { color, piece }))
    }

    /// Returns the piece's index from 0 to 11. The kings come last.
    #[inline]
    pub fn index(self) -> usize {
        2 * self.piece as usize + self.color as usize
    }

    /// Parses a piece's letter as in FEN, where White's are capitals.
    pub fn from_letter(letter: char) -> Option<Self> {
        let index = PIECE_LETTERS.iter().position(|&known| known == letter.to_ascii_uppercase())?;
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(Self { color, piece: Piece::ALL[index] })
    }

    pub fn letter(self) -> char {
        let letter = PIECE_LETTERS[self.piece as usize];
        if self.color == Color::White { letter } else { letter.to_ascii_lowercase() }
    }
}

/// The squares of each [`ColoredPiece`], by its index.
pub type PieceSquares = [BitBoard; ColoredPiece::COUNT];
