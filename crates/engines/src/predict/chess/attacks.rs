//! The squares that chess pieces attack, and the material that captures win. Pins are ignored.

use moveweave_rules::chess::{self, BitBoard, Board, Piece, Square};
use moveweave_rules::{Color, Move};

use crate::predict::features::{FeatureCategory, flag};

/// Returns a piece's value in pawns. The king is worth more than everything else together.
fn value(piece: Piece) -> i32 {
    [1, 3, 3, 5, 9, 100][piece as usize]
}

/// The squares that one side attacks.
pub struct AttackMap {
    side: Color,
    /// The attacked squares for each type of piece, indexed by [`Piece`].
    by_piece: [BitBoard; 6],
    pub all: BitBoard,
    /// The total number of squares that the side's pieces attack, counted once for each piece.
    pub mobility: u32,
}

impl AttackMap {
    pub fn of(board: &Board, side: Color) -> Self {
        let mut attacks =
            Self { side, by_piece: [BitBoard::EMPTY; 6], all: BitBoard::EMPTY, mobility: 0 };
        for piece in Piece::ALL {
            for square in board.squares_of(side, piece) {
                let squares = chess::attacks(side, piece, square, board.occupied());
                attacks.by_piece[piece as usize] |= squares;
                attacks.all |= squares;
                attacks.mobility += squares.len();
            }
        }
        attacks
    }

    pub fn cheapest(&self, square: Square) -> Option<Piece> {
        Piece::ALL.into_iter().find(|&piece| self.by_piece[piece as usize].has(square))
    }

    /// Returns the most material that this side could win by one capture and the recapture.
    pub fn threat(&self, board: &Board, defence: &Self) -> i32 {
        let mut most = 0;
        for target in &Piece::ALL[..Piece::King as usize] {
            for square in board.squares_of(!self.side, *target) & self.all {
                let attacker = self.cheapest(square).filter(|_| defence.all.has(square));
                most = most.max(value(*target) - attacker.map_or(0, value));
            }
        }
        most
    }
}

/// Returns the piece that a move captures, including a pawn that is taken en passant.
pub fn victim(board: &Board, mv: Move) -> Option<Piece> {
    let occupant = board.piece_on(chess::destination(mv)).map(|(_, piece)| piece);
    occupant.or(board.is_capture(mv).then_some(Piece::Pawn))
}

/// Returns what a move wins if both sides keep recapturing, cheapest first, as long as it pays.
pub fn exchange(board: &Board, mv: Move) -> i32 {
    let occupant = chess::promotion(mv).unwrap_or(board.moving_piece(mv));
    let promoted = value(occupant) - value(board.moving_piece(mv));
    let occupied = board.occupied() - chess::origin(mv).bitboard();
    let answer = best_capture(board, !board.to_move(), chess::destination(mv), occupant, occupied);
    victim(board, mv).map_or(0, value) + promoted - answer
}

fn best_capture(
    board: &Board,
    side: Color,
    square: Square,
    occupant: Piece,
    occupied: BitBoard,
) -> i32 {
    for piece in Piece::ALL {
        let own = board.squares_of(side, piece) & occupied;
        if let Some(from) = (chess::attacks(!side, piece, square, occupied) & own).next_square() {
            let answer = best_capture(board, !side, square, piece, occupied - from.bitboard());
            return (value(occupant) - answer).max(0);
        }
    }
    0
}

/// Returns the squares that the piece on `square` attacks.
pub fn reach(board: &Board, square: Square) -> BitBoard {
    let attacks = |(side, piece)| chess::attacks(side, piece, square, board.occupied());
    board.piece_on(square).map_or(BitBoard::EMPTY, attacks)
}

pub fn neighbours(square: Square) -> BitBoard {
    chess::attacks(Color::White, Piece::King, square, BitBoard::EMPTY)
}

pub fn pieces_of(board: &Board, side: Color) -> BitBoard {
    Piece::ALL.into_iter().fold(BitBoard::EMPTY, |all, piece| all | board.squares_of(side, piece))
}

pub fn material(board: &Board, side: Color) -> i32 {
    Piece::ALL.map(|piece| value(piece) * board.squares_of(side, piece).len() as i32).iter().sum()
}

/// Returns a feature for each side's pawns on a square's file, and enemy pawns on adjacent files.
pub fn pawns_on_file(board: &Board, side: Color, square: Square) -> FeatureCategory {
    let has_pawn =
        |side, files: BitBoard| flag(!board.squares_of(side, Piece::Pawn).is_disjoint(files));
    let file = square.file();
    has_pawn(side, file.bitboard())
        .and(has_pawn(!side, file.bitboard()))
        .and(has_pawn(!side, file.adjacent()))
}

#[test]
fn an_exchange_goes_on_for_as_long_as_it_pays() {
    let gain = |line: &str| {
        let moves: Vec<_> = line.split(' ').filter_map(chess::parse_uci).collect();
        let (&last, earlier) = moves.split_last().unwrap();
        let mut board = Board::START;
        earlier.iter().for_each(|&mv| board.replay(mv));
        exchange(&board, last)
    };
    assert_eq!(gain("e2e4 e7e5 g1f3 a7a6 f3e5"), 1, "an unguarded pawn");
    assert_eq!(gain("e2e4 e7e5 g1f3 b8c6 f3e5"), -2, "a knight for a pawn");
    assert_eq!(gain("e2e4 d7d5 e4d5"), 0, "the queen takes back");
    assert_eq!(gain("e2e4 d7d5 b1c3 a7a6 e4d5"), 1, "the queen dare not");
    assert_eq!(gain("e2e4 e7e5 f1a6"), -3, "a bishop for nothing");
    assert_eq!(gain("e2e4 a7a6 e4e5 d7d5 e5d6"), 0, "en passant");
}
