//! The rules and notation of chess, built on the attack tables of `cozy-chess`.
//!
//! A [`Move`] holds its origin (6 bits, a1 = 0), its destination (6 bits) and the piece it promotes
//! to (0 for none). Castling is stored as the king's move of two squares.

mod board;
mod fen_text;
mod rays;
mod san;

pub use board::{Board, attacks, reach};
pub use cozy_chess::{BitBoard, File, Piece, Rank, Square};
pub use fen_text::fen_fields;
pub use san::{SanMove, SanMoveError};

use crate::Move;

/// The letters of the chess pieces, in the order of [`Piece`].
pub const PIECE_LETTERS: [char; 6] = ['P', 'N', 'B', 'R', 'Q', 'K'];

#[inline]
pub fn pack(from: Square, to: Square, promotion: Option<Piece>) -> Move {
    Move(from as u16 | (to as u16) << 6 | promotion.map_or(0, |piece| piece as u16) << 12)
}

#[inline]
pub fn origin(mv: Move) -> Square {
    Square::index(usize::from(mv.0 & 63))
}

#[inline]
pub fn destination(mv: Move) -> Square {
    Square::index(usize::from(mv.0 >> 6 & 63))
}

#[inline]
pub fn promotion(mv: Move) -> Option<Piece> {
    Piece::try_index(usize::from(mv.0 >> 12)).filter(|&piece| piece != Piece::Pawn)
}

/// Returns a square's column and row, counted from the upper left as White sees the board.
pub fn coordinates(square: Square) -> (u8, u8) {
    (square.file() as u8, 7 - square.rank() as u8)
}

pub fn uci(mv: Move) -> String {
    let mut text = format!("{}{}", origin(mv), destination(mv));
    text.extend(promotion(mv).map(char::from));
    text
}

pub fn parse_uci(text: &str) -> Option<Move> {
    let promotion = match text.get(4..)? {
        "" => None,
        "n" | "b" | "r" | "q" => text[4..].parse().ok(),
        _ => return None,
    };
    Some(pack(text.get(..2)?.parse().ok()?, text.get(2..4)?.parse().ok()?, promotion))
}
