//! All that tells one position from another.

use cozy_chess::{BitBoard, Color as Side, Piece, Square, get_pawn_attacks};

use super::Board;
use crate::Color;
use crate::chess::pack;

impl Board {
    #[inline]
    pub fn occupied(&self) -> BitBoard {
        self.sides[0] | self.sides[1]
    }

    #[inline]
    pub fn squares_of(&self, color: Color, piece: Piece) -> BitBoard {
        let side = if color == Color::White { Side::White } else { Side::Black };
        self.pieces[piece as usize] & self.sides[side as usize]
    }

    #[inline]
    pub fn to_move(&self) -> Color {
        if self.turn == Side::White { Color::White } else { Color::Black }
    }

    /// The rooks that still have the right to castle.
    #[inline]
    pub fn castling_rooks(&self) -> BitBoard {
        let kings = self.unmoved & self.pieces[Piece::King as usize];
        let home_ranks =
            kings.into_iter().fold(BitBoard::EMPTY, |all, king| all | king.rank().bitboard());
        self.unmoved & self.pieces[Piece::Rook as usize] & home_ranks
    }

    /// The square that a pawn has just skipped.
    #[inline]
    pub fn skipped(&self) -> Option<Square> {
        self.skipped.next_square()
    }

    /// Where the side to move may capture en passant.
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        self.skipped().filter(|&to| self.could_take_en_passant(to))
    }

    /// Whether the capture would be legal if a pawn had just skipped this square.
    pub fn could_take_en_passant(&self, to: Square) -> bool {
        let board = Self { skipped: to.bitboard(), ..*self };
        let takers = get_pawn_attacks(to, !self.turn) & self.own(Piece::Pawn);
        takers.into_iter().any(|from| { board }.try_play(pack(from, to, None)).is_ok())
    }

    /// Returns bits that are equal just for positions with the same pieces, turn and rights.
    #[inline]
    pub(crate) fn identifying_bits(&self) -> [u64; 8] {
        let en_passant = self.en_passant().map_or(0, |to| to.bitboard().0);
        let extra = self.castling_rooks().0 | en_passant | (self.turn as u64) << 8;
        let [p, n, b, r, q, k, ..] = self.pieces.map(|set| set.0);
        [p, n, b, r, q, k, self.sides[0].0, extra]
    }
}
