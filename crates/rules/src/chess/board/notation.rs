//! Writes chess positions as FEN and moves in standard algebraic notation.

use cozy_chess::{BitBoard, File, Piece, Rank, Square};

use super::{Board, attacks};
use crate::chess::{PIECE_LETTERS, SanMove, destination, letters, origin, promotion};
use crate::{Color, Move};

impl Board {
    /// Returns the first four fields of an X-FEN. As the standard requires, the fourth names the
    /// square that a pawn has just skipped, whether or not the pawn can be captured.
    pub fn fen(&self) -> String {
        let ranks: Vec<_> = Rank::ALL.into_iter().rev().map(|rank| self.fen_rank(rank)).collect();
        let turn = if self.to_move() == Color::White { 'w' } else { 'b' };

        let castling = self.castling_field();
        let castling = if castling.is_empty() { "-" } else { &castling };

        let skipped = self.skipped().map_or("-".into(), |square| square.to_string());
        format!("{} {turn} {castling} {skipped}", ranks.join("/"))
    }

    /// Returns the castling rights as X-FEN, which names a rook's file only if another rook stands
    /// further out.
    fn castling_field(&self) -> String {
        let mut letters = String::new();
        for (color, rank) in [(Color::White, Rank::First), (Color::Black, Rank::Eighth)] {
            let king = self.squares_of(color, Piece::King).next_square();
            let rooks = self.squares_of(color, Piece::Rook) & rank.bitboard();
            let castling = Vec::from_iter(self.castling_rooks() & rooks);

            for &rook in castling.iter().rev() {
                let letter = match Some(rook) > king {
                    true if rooks.into_iter().last() == Some(rook) => 'k',
                    false if rooks.next_square() == Some(rook) => 'q',
                    _ => rook.file().into(),
                };
                letters.push(if color == Color::White {
                    letter.to_ascii_uppercase()
                } else {
                    letter
                });
            }
        }
        letters
    }

    fn fen_rank(&self, rank: Rank) -> String {
        let letters = File::ALL.map(|file| self.letter_on(Square::new(file, rank)));
        let runs = letters.chunk_by(|a, b| a.is_none() && b.is_none());
        runs.map(|run| run[0].unwrap_or(char::from(b'0' + run.len() as u8))).collect()
    }

    /// Returns the FEN letter of the piece on a square. White's letters are capitals.
    pub fn letter_on(&self, square: Square) -> Option<char> {
        let (color, piece) = self.piece_on(square)?;
        let letter = PIECE_LETTERS[piece as usize];
        Some(if color == Color::White { letter } else { letter.to_ascii_lowercase() })
    }

    /// Returns a legal move in standard algebraic notation.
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
            return if to > from { "O-O" } else { "O-O-O" }.into();
        }
        let [file, rank] = letters(from);
        let captures = self.is_capture(mv);
        let suffices = |origins| {
            let san =
                SanMove::Step { piece: Some(piece), origins, to, promotion: None, captures: false };
            { *self }.play(san).is_ok()
        };
        let rivals = self.own(piece) & attacks(self.to_move(), piece, to, self.occupied());

        let mut text = String::with_capacity(8);
        text.extend((piece != Piece::Pawn).then_some(PIECE_LETTERS[piece as usize]));
        match () {
            () if piece == Piece::Pawn => text.extend(captures.then_some(file)),
            () if rivals.len() == 1 || suffices(BitBoard::FULL) => {}
            () if suffices(from.file().bitboard()) => text.push(file),
            () if suffices(from.rank().bitboard()) => text.push(rank),
            () => text.extend([file, rank]),
        }
        text.extend(captures.then_some('x').into_iter().chain(letters(to)));
        text.extend(
            promotion(mv).into_iter().flat_map(|piece| ['=', PIECE_LETTERS[piece as usize]]),
        );
        text
    }
}
