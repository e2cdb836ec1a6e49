//! What a continuation is called.

use moveweave_rules::chess::{self, PIECE_LETTERS, Piece};
use moveweave_rules::{Color, GameMoves, Move, Position};

use crate::hits::{ContinuationCount, GameHit, Hits};
use crate::search::{Continuation, GoTarget};

impl Hits {
    /// The name of a hit's continuation, as [`Self::name`] gives it.
    pub fn name_after(&self, found: &GameHit) -> Option<String> {
        Some(self.name_in(found.hit.alternative, found.hit.next?.continuation))
    }

    /// As programs read it: UCI in chess, `Q16` after a Go position, `X C17` after a shape, and
    /// after a corner's line what makes it longer: `R14` or `pass R14`.
    pub fn name(&self, row: &ContinuationCount) -> String {
        self.name_in(row.alternative, row.continuation)
    }

    /// As people write it: in chess, SAN where all hits have one position, and else `Ng1-f3`.
    pub fn text(&self, row: &ContinuationCount) -> String {
        let Continuation { mv, piece: Some(piece), .. } = row.continuation else {
            return self.name(row);
        };
        if !self.query.alternatives()[usize::from(row.alternative)].is_whole_chess_board() {
            return long_algebraic(piece, mv);
        }
        Position::after(self.play_until(&row.example)).notation(mv)
    }

    /// The side that plays it, in the words of the query.
    pub fn side(&self, row: &ContinuationCount) -> &'static str {
        let side = row.continuation.side;
        match self.go_target(row.alternative) {
            Some(GoTarget::Shape(_)) => stone_symbol(side),
            Some(GoTarget::Corner(_)) if side == Color::Black => "first",
            Some(GoTarget::Corner(_)) => "second",
            _ => side.name(),
        }
    }

    /// A game up to one of its hits.
    pub fn play_until(&self, found: &GameHit) -> GameMoves<'_> {
        let play = self.selection.play(found.game);
        GameMoves { moves: &play.moves[..found.hit.ply.into()], ..play }
    }

    fn name_in(&self, alternative: u8, Continuation { side, mv, .. }: Continuation) -> String {
        let point = self.selection.kind().move_text(mv);
        match self.go_target(alternative) {
            Some(GoTarget::Shape(_)) => format!("{} {point}", stone_symbol(side)),
            Some(GoTarget::Corner(lines)) if lines[0].to_move() != side => format!("pass {point}"),
            _ => point,
        }
    }

    fn go_target(&self, alternative: u8) -> Option<&GoTarget> {
        self.selection.kind().size()?;
        self.query.alternatives()[usize::from(alternative)].go.as_deref()
    }
}

fn stone_symbol(side: Color) -> &'static str {
    if side == Color::Black { "X" } else { "O" }
}

/// Whether it takes a piece differs from hit to hit, so no capture is marked.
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
