//! Makes boards that no legal move leads to: start positions, and those after a null move.

use cozy_chess::{BitBoard, Color as Side, File, Piece, Rank, Square};

use super::{BACK_RANKS, Board, NO_PIECE, side_of};
use crate::Color;
use crate::chess::ColoredPiece;

impl Board {
    pub(crate) fn set_up(
        pieces: impl Iterator<Item = (Square, ColoredPiece)>,
        to_move: Color,
        castling_rooks: BitBoard,
        skipped: Option<Square>,
        is_chess960: bool,
    ) -> Self {
        let mut board = Self {
            pieces: Default::default(),
            squares: [NO_PIECE; 64],
            sides: Default::default(),
            turn: side_of(to_move),
            unmoved: castling_rooks,
            skipped: skipped.into_iter().collect(),
            is_chess960,
        };
        for (square, ColoredPiece { color, piece }) in pieces {
            board.put(side_of(color), piece, square);
        }

        for side in Side::ALL {
            let home = Rank::First.relative_to(side).bitboard();
            board.unmoved |= board.pieces[Piece::King as usize] & board.sides[side as usize] & home;
        }
        // A FEN may name a skipped square on which a piece stands.
        board.skipped -= board.occupied() | BACK_RANKS;
        board
    }

    /// Returns the board of Chess960 before its start position is drawn, which has only pawns.
    pub(crate) fn before_the_draw() -> Self {
        let pawns = [(Color::White, Rank::Second), (Color::Black, Rank::Seventh)];
        let pawns = pawns.into_iter().flat_map(|(color, rank)| {
            let pawn = ColoredPiece { color, piece: Piece::Pawn };
            File::ALL.map(|file| (Square::new(file, rank), pawn))
        });
        Self::set_up(pawns, Color::Black, BitBoard::EMPTY, None, true)
    }

    pub(super) fn put(&mut self, side: Side, piece: Piece, square: Square) {
        self.pieces[piece as usize] |= square.bitboard();
        self.sides[side as usize] |= square.bitboard();
        self.squares[square as usize] = piece as u8;
    }

    /// Gives the move to the other side, as a null move does.
    pub fn pass_turn(&mut self) {
        self.skipped = BitBoard::EMPTY;
        self.turn = !self.turn;
    }
}
