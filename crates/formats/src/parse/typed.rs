//! Games given as moves, not as files.

use moveweave_rules::go::{self, HandicapCustom};
use moveweave_rules::{Color, GameKind, Move, line_words};

use super::go_record::{GoRecord, RecordedMove};
use super::setup::Point;
use super::{Parsed, pgn};
use crate::skip::quoted;
use crate::{ParseFailure, SkipReason};

/// A game from the usual start: `Q16` and `pass` in Go, SAN or UCI in chess.
pub fn game_from_moves(kind: GameKind, moves: &[impl AsRef<str>]) -> Parsed {
    let GameKind::Go { size } = kind else { return pgn::game_from_moves(moves) };
    let mut record = GoRecord { size: size.into(), ..GoRecord::new(0, HandicapCustom::Japanese) };
    for (played, text) in moves.iter().map(AsRef::as_ref).enumerate() {
        let point = go_point(text, size).map_err(|refusal| refusal.after(played))?;
        let color = if played % 2 == 0 { Color::Black } else { Color::White };
        record.moves.push(RecordedMove { color, point, offset: 0 });
    }
    record.check()
}

/// A point such as `Q16`, or `None` for `pass`.
pub(super) fn go_point(word: &str, size: u8) -> Result<Option<Point>, ParseFailure> {
    go::parse_move(word, size).map(go::coordinates).ok_or_else(|| {
        let word = quoted(word.as_bytes());
        ParseFailure::new(
            SkipReason::OffBoard,
            0,
            format!("{word} is not a point of the {size}x{size} board"),
        )
    })
}

/// The moves of a line such as `1.e4 c5` or `Q16 D4`.
pub fn parse_line(kind: GameKind, line: &str) -> Result<Vec<Move>, ParseFailure> {
    game_from_moves(kind, &line_words(line).collect::<Vec<_>>()).map(|game| game.moves)
}
