//! A kind of piece with its colour.

use moveweave_rules::Color;
use moveweave_rules::chess::{BitBoard, Board, PIECE_LETTERS, Piece};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ColoredPiece {
    pub color: Color,
    pub piece: Piece,
}

impl ColoredPiece {
    pub(crate) const COUNT: usize = 2 * Piece::NUM;

    /// In the order of [`Self::index`].
    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        Piece::ALL
            .into_iter()
            .flat_map(|piece| Color::ALL.iter().map(move |&color| Self { color, piece }))
    }

    /// The kings come last.
    #[inline]
    pub(crate) fn index(self) -> usize {
        2 * self.piece as usize + self.color as usize
    }

    /// As in FEN, with White's in capitals.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        let place = PIECE_LETTERS.iter().position(|&known| known == letter.to_ascii_uppercase())?;
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(Self { color, piece: Piece::ALL[place] })
    }

    pub fn letter(self) -> char {
        let letter = PIECE_LETTERS[self.piece as usize];
        if self.color == Color::White { letter } else { letter.to_ascii_lowercase() }
    }

    #[inline]
    pub(crate) fn squares(self, board: &Board) -> BitBoard {
        board.squares_of(self.color, self.piece)
    }
}

/// The squares of each [`ColoredPiece`], by its index.
pub(crate) type Layout = [BitBoard; ColoredPiece::COUNT];
