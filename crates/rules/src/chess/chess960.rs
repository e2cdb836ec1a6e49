//! The 960 start positions of Chess960, and their numbers.

use std::fmt;

use super::{PIECE_LETTERS, Piece};
use crate::Move;

/// The bit that marks a [`Move`] as the drawing of a start position. No chess move has it.
const START_MARK: u16 = 1 << 15;
/// The places of the two knights among the five squares that bishops and queen leave free.
const KNIGHTS: [[usize; 2]; 10] =
    [[0, 1], [0, 2], [0, 3], [0, 4], [1, 2], [1, 3], [1, 4], [2, 3], [2, 4], [3, 4]];

/// A start position of Chess960 by Scharnagl's number. Its text is the back rank, as `RNBQKBNR`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chess960Start(u16);

impl Chess960Start {
    /// The start of ordinary chess.
    pub const USUAL: Self = Self(518);

    pub fn new(number: u16) -> Option<Self> {
        (number < 960).then_some(Self(number))
    }

    pub fn number(self) -> u16 {
        self.0
    }

    /// Returns the pieces from the a-file to the h-file.
    pub fn back_rank(self) -> [Piece; 8] {
        let number = usize::from(self.0);
        let mut rank = [Piece::Rook; 8];
        let mut free = Vec::from_iter(0..8);
        for file in [2 * (number % 4) + 1, 2 * (number / 4 % 4)] {
            rank[file] = Piece::Bishop;
            free.retain(|&other| other != file);
        }

        rank[free.remove(number / 16 % 6)] = Piece::Queen;
        for place in KNIGHTS[number / 96].into_iter().rev() {
            rank[free.remove(place)] = Piece::Knight;
        }
        rank[free[1]] = Piece::King;
        rank
    }

    /// Returns the start that has these pieces, if Chess960 allows them.
    pub fn with_back_rank(rank: [Piece; 8]) -> Option<Self> {
        let bishop = |first: usize| (0..4).position(|pair| rank[first + 2 * pair] == Piece::Bishop);
        let bishops = bishop(1)? + 4 * bishop(0)?;
        let mut candidates = (bishops as u16..960).step_by(16).map(Self);
        let queen =
            rank.iter().filter(|&&it| it != Piece::Bishop).position(|&it| it == Piece::Queen)?;
        candidates.find(|it| usize::from(it.0 / 16 % 6) == queen && it.back_rank() == rank)
    }

    /// Parses a back rank such as `BBQNNRKR`, in either case.
    pub fn parse(text: &str) -> Option<Self> {
        let letters: [u8; 8] = *text.as_bytes().as_array()?;
        let mut rank = [Piece::Pawn; 8];
        for (piece, letter) in rank.iter_mut().zip(letters) {
            *piece = char::from(letter.to_ascii_lowercase()).try_into().ok()?;
        }
        Self::with_back_rank(rank)
    }

    /// Returns the first item of a line in a Chess960 tree, which sets up this position.
    pub fn as_move(self) -> Move {
        Move(START_MARK | self.0)
    }

    /// Returns the start that `mv` stands for, or `None` for a real move.
    #[inline]
    pub fn of_move(mv: Move) -> Option<Self> {
        Self::new(mv.0.checked_sub(START_MARK)?)
    }
}

impl fmt::Display for Chess960Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_iter(self.back_rank().map(|piece| PIECE_LETTERS[piece as usize])))
    }
}

#[test]
fn every_number_has_the_position_that_cozy_chess_gives_it() {
    for start in (0..960).map(Chess960Start) {
        let peer = cozy_chess::Board::chess960_startpos(start.0.into()).to_string();
        assert_eq!(start.to_string(), peer[..8].to_uppercase());
        assert_eq!(Chess960Start::parse(&peer[..8]), Some(start));
        assert_eq!(Chess960Start::of_move(start.as_move()), Some(start));
    }
    for wrong in ["RNBQKNBR", "KRRQBBNN", "RNBQKBN", "RNBKKBNR", "Nf3"] {
        assert_eq!(Chess960Start::parse(wrong), None, "{wrong}");
    }
}
