//! Accessors for the state of a chess board: pieces, turn, castling rights and en passant.

use cozy_chess::{BitBoard, Color as Side, Piece, Square, get_pawn_attacks};

use super::{Board, side_of};
use crate::Color;
use crate::chess::{ColoredPiece, pack};

impl Board {
    #[inline]
    pub fn occupied(&self) -> BitBoard {
        self.sides[0] | self.sides[1]
    }

    #[inline]
    pub fn squares_of(&self, color: Color, piece: Piece) -> BitBoard {
        self.pieces[piece as usize] & self.sides[side_of(color) as usize]
    }

    #[inline]
    pub fn to_move(&self) -> Color {
        if self.turn == Side::White { Color::White } else { Color::Black }
    }

    pub fn is_chess960(&self) -> bool {
        self.is_chess960
    }

    pub fn is_check(&self) -> bool {
        self.is_king_attacked(self.turn)
    }

    /// Returns whether the side that is not to move is in check, which no legal position allows.
    pub(crate) fn can_take_king(&self) -> bool {
        self.is_king_attacked(!self.turn)
    }

    /// Returns the squares of the rooks that still have the right to castle.
    #[inline]
    pub fn castling_rooks(&self) -> BitBoard {
        let kings = self.unmoved & self.pieces[Piece::King as usize];
        let home_ranks =
            kings.into_iter().fold(BitBoard::EMPTY, |all, king| all | king.rank().bitboard());
        self.unmoved & self.pieces[Piece::Rook as usize] & home_ranks
    }

    /// Returns the square that a pawn has just skipped with its double step.
    #[inline]
    pub fn skipped(&self) -> Option<Square> {
        self.skipped.next_square()
    }

    /// Returns the square on which the side to move may legally capture en passant.
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        self.skipped().filter(|&to| self.could_take_en_passant(to))
    }

    /// Returns whether a capture en passant would be legal if a pawn had just skipped `to`.
    pub fn could_take_en_passant(&self, to: Square) -> bool {
        let board = Self { skipped: to.bitboard(), ..*self };
        let capturers = get_pawn_attacks(to, !self.turn) & self.own(Piece::Pawn);
        capturers.into_iter().any(|from| { board }.try_play(pack(from, to, None)).is_ok())
    }

    /// Returns bits that are equal exactly for positions with the same pieces, turn and rights.
    #[inline]
    pub(crate) fn identifying_bits(&self) -> [u64; 8] {
        let en_passant = self.en_passant().map_or(0, |to| to.bitboard().0);
        let extra = self.castling_rooks().0 | en_passant | (self.turn as u64) << 8;
        let [p, n, b, r, q, k, ..] = self.pieces.map(|set| set.0);
        [p, n, b, r, q, k, self.sides[0].0, extra]
    }
}

impl ColoredPiece {
    #[inline]
    pub fn squares(self, board: &Board) -> BitBoard {
        board.squares_of(self.color, self.piece)
    }
}
