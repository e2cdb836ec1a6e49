//! The PGN reader's fast path, which plays a common move straight from its text.
//!
//! The piece that moves next cannot be predicted, so this code never branches on it.

use std::hint::select_unpredictable;

use cozy_chess::{BitBoard, File, Piece, Rank, Square};

use super::Board;
use crate::Move;
use crate::chess::rays::{ORIGINS, PAWN_CAPTURE, unblocked};
use crate::chess::{PIECE_LETTERS, pack};

/// The piece index that each first byte of a move names. A byte that names no piece means a pawn.
static PIECES: [u8; 256] = {
    let mut pieces = [0; 256];
    let mut piece = 1;
    while piece < 6 {
        pieces[PIECE_LETTERS[piece] as usize] = piece as u8;
        piece += 1;
    }
    pieces
};

/// The squares of the file or rank that each byte names.
static FILES_AND_RANKS: [BitBoard; 256] = {
    let mut lines = [BitBoard::EMPTY; 256];
    let mut line = 0;
    while line < 8 {
        lines[b'a' as usize + line] = File::ALL[line].bitboard();
        lines[b'1' as usize + line] = Rank::ALL[line].bitboard();
        line += 1;
    }
    lines
};

impl Board {
    /// Plays a legal move of the forms `e4`, `exd5`, `Nf3`, `Nbxd7+` or `R1e2`, which is the first
    /// `length` bytes of `text` and starts with a letter. Returns `None` for moves that need
    /// [`Self::play`]: other forms, castling, promotion, en passant, and a choice decided by a pin.
    #[inline(always)]
    pub fn play_common(&mut self, text: [u8; 8], length: usize) -> Option<Move> {
        let word = u64::from_le_bytes(text);
        // The shift puts the last bytes of the move's text into the highest bytes of `ending`.
        let ending = word.wrapping_shl(64u32.wrapping_sub(8 * length as u32));
        let is_check = ending >> 56 == u64::from(b'+');
        let [.., mark, file, rank] =
            select_unpredictable(is_check, ending << 8, ending).to_le_bytes();
        let file = file.wrapping_sub(b'a');
        let rank = rank.wrapping_sub(b'1');
        let piece = usize::from(PIECES[usize::from(text[0])] % 8);
        let is_pawn = piece == 0;
        let captures = mark == b'x';
        let known = 2 + usize::from(is_check) + usize::from(captures) + usize::from(!is_pawn);
        let hints = length.wrapping_sub(known);
        if (file | rank >= 8) | (hints > 1) | (is_pawn & (hints != usize::from(captures))) {
            return None;
        }
        let hint = FILES_AND_RANKS[usize::from(select_unpredictable(is_pawn, text[0], text[1]))];
        let origins = select_unpredictable(hints == 1, hint, BitBoard::FULL);
        let to = Square::index(usize::from(8 * rank + file) % 64);
        let us = self.turn;
        let occupied = self.occupied();
        let target = to.bitboard();
        let kind = select_unpredictable(is_pawn & captures, PAWN_CAPTURE, piece);
        let own = self.sides[us as usize];
        let reach = ORIGINS[us as usize][to as usize][kind % 8] & origins;
        let mover = unblocked(self.pieces[piece] & own & reach, to, occupied);
        let allowed = select_unpredictable(captures, occupied ^ own, !occupied);
        let barred = select_unpredictable(is_pawn, super::BACK_RANKS, BitBoard::EMPTY);
        if !mover.0.is_power_of_two() | !(allowed - barred).has(to) {
            return None;
        }
        let king = self.pieces[Piece::King as usize] & own;
        let king = select_unpredictable(king == mover, target, king).next_square()?;
        if !(self.attackers(king, !us, (occupied ^ mover) | target) - target).is_empty() {
            return None;
        }
        let from = mover.next_square()?;
        self.finish_move(piece, from, to, piece);
        Some(pack(from, to, None))
    }
}
