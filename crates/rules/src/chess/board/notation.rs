//! Writing moves.

use cozy_chess::{BitBoard, File, Piece};

use super::Board;
use crate::Move;
use crate::chess::{PIECE_LETTERS, San, destination, origin, promotion};

impl Board {
    /// A legal move in standard algebraic notation.
    pub fn san(&self, mv: Move) -> String {
        let mut text = self.san_without_check(mv);
        let mut next = *self;
        next.replay(mv);
        if next.is_king_attacked(next.turn) {
            text.push(if next.legal_moves().next().is_some() { '+' } else { '#' });
        }
        text
    }

    fn san_without_check(&self, mv: Move) -> String {
        let piece = self.moving_piece(mv);
        let from = origin(mv);
        let to = destination(mv);
        if self.is_castling(mv) {
            return if to.file() == File::G { "O-O" } else { "O-O-O" }.into();
        }
        let takes = if self.is_capture(mv) { "x" } else { "" };
        if piece == Piece::Pawn {
            let file = if takes.is_empty() { String::new() } else { from.file().to_string() };
            let promotes = promotion(mv).map(|piece| format!("={}", PIECE_LETTERS[piece as usize]));
            return format!("{file}{takes}{to}{}", promotes.unwrap_or_default());
        }
        let suffices = |origins| {
            let san =
                San::Step { piece: Some(piece), origins, to, promotion: None, captures: false };
            { *self }.play(san).is_ok()
        };
        let hint = match () {
            () if suffices(BitBoard::FULL) => String::new(),
            () if suffices(from.file().bitboard()) => from.file().to_string(),
            () if suffices(from.rank().bitboard()) => from.rank().to_string(),
            () => from.to_string(),
        };
        format!("{}{hint}{takes}{to}", PIECE_LETTERS[piece as usize])
    }
}
