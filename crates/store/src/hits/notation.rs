//! Writes the moves that follow hits as text.

use moveweave_rules::chess::{self, PIECE_LETTERS, Piece};
use moveweave_rules::{Color, GameMoves, Move, Position};

use crate::hits::{ContinuationStatistics, Hits, QueryHitWithGameId};
use crate::search::{GoSearchTarget, QueryOrientedNextMove};

impl Hits {
    /// Returns the name of a hit's continuation, as [`Self::name`] gives it.
    pub fn name_after(&self, found: &QueryHitWithGameId) -> Option<String> {
        Some(self.name_in(found.hit.alternative, found.hit.next?.continuation))
    }

    /// Returns a continuation's name for programs: UCI in chess, `Q16` after a Go position, `X C17`
    /// after a shape, and after a corner line the words that extend it, `R14` or `pass R14`.
    pub fn name(&self, count: &ContinuationStatistics) -> String {
        self.name_in(count.alternative, count.continuation)
    }

    /// Returns a continuation for people. Chess has SAN if all hits are one position, or `Ng1-f3`.
    pub fn text(&self, count: &ContinuationStatistics) -> String {
        if !self.selection.kind().is_chess() {
            return self.name(count);
        }
        let QueryOrientedNextMove { mv, piece, .. } = count.continuation;
        if !self.query.alternatives()[usize::from(count.alternative)].is_whole_chess_board() {
            return piece.map_or_else(|| chess960_castling(mv), |piece| long_algebraic(piece, mv));
        }
        Position::after(self.play_until(&count.example)).notation(mv)
    }

    /// Returns the side that plays a continuation, in the words of the query.
    pub fn side(&self, count: &ContinuationStatistics) -> &'static str {
        let side = count.continuation.side;
        match self.go_target(count.alternative) {
            Some(GoSearchTarget::Shape(_)) => stone_symbol(side),
            Some(GoSearchTarget::Corner(_)) if side == Color::Black => "first",
            Some(GoSearchTarget::Corner(_)) => "second",
            _ => side.name(),
        }
    }

    /// Returns a game's moves up to one of its hits.
    pub fn play_until(&self, found: &QueryHitWithGameId) -> GameMoves<'_> {
        self.selection.play(found.game).until(found.hit.ply.into())
    }

    fn name_in(&self, alternative: u8, continuation: QueryOrientedNextMove) -> String {
        let QueryOrientedNextMove { side, mv, .. } = continuation;
        let point = self.selection.kind().move_text(mv);
        match self.go_target(alternative) {
            Some(GoSearchTarget::Shape(_)) => format!("{} {point}", stone_symbol(side)),
            Some(GoSearchTarget::Corner(lines)) if lines[0].to_move() != side => {
                format!("pass {point}")
            }
            _ => point,
        }
    }

    fn go_target(&self, alternative: u8) -> Option<&GoSearchTarget> {
        self.selection.kind().size()?;
        self.query.alternatives()[usize::from(alternative)].go.as_deref()
    }
}

fn stone_symbol(side: Color) -> &'static str {
    if side == Color::Black { "X" } else { "O" }
}

/// Writes a move such as `Ng1-f3`. No capture is marked, since that differs from hit to hit.
fn long_algebraic(piece: Piece, mv: Move) -> String {
    let from = chess::origin(mv);
    let to = chess::destination(mv);
    let letter = |piece: Piece| PIECE_LETTERS[piece as usize];
    match (piece, to.file() as i8 - from.file() as i8, chess::promotion(mv)) {
        (Piece::King, 2, _) => "O-O".into(),
        (Piece::King, -2, _) => "O-O-O".into(),
        (Piece::Pawn, _, Some(new_piece)) => format!("{from}-{to}={}", letter(new_piece)),
        (Piece::Pawn, ..) => format!("{from}-{to}"),
        _ => format!("{}{from}-{to}", letter(piece)),
    }
}

/// Writes castling with the squares that king and rook leave, such as `O-O (Kf1, Rg1)`.
fn chess960_castling(mv: Move) -> String {
    let (king, rook) = (chess::origin(mv), chess::destination(mv));
    format!("{} (K{king}, R{rook})", if rook > king { "O-O" } else { "O-O-O" })
}
