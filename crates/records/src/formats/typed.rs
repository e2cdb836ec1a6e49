//! Games given as moves, not as files.

use moveweave_rules::go::{self, ThirdStone};
use moveweave_rules::{Color, Kind, Move};

use super::go_record::{GoRecord, RecordedMove};
use super::{Parsed, pgn};
use crate::skip::quoted;
use crate::{Refusal, SkipReason};

/// A game from the usual start: `Q16` and `pass` in Go, SAN or UCI in chess.
pub fn game_from_moves(kind: Kind, moves: &[impl AsRef<str>]) -> Parsed {
    let Kind::Go { size } = kind else { return pgn::game_from_moves(moves) };
    let mut record = GoRecord { size: size.into(), ..GoRecord::new(0, ThirdStone::BottomRight) };
    for (played, text) in moves.iter().map(AsRef::as_ref).enumerate() {
        let mv = go::parse_move(text, size).ok_or_else(|| {
            let detail =
                format!("{} is not a point of the {size}x{size} board", quoted(text.as_bytes()));
            Refusal::new(SkipReason::OffBoard, 0, detail).after(played)
        })?;
        let color = if played % 2 == 0 { Color::Black } else { Color::White };
        record.moves.push(RecordedMove { color, point: go::coordinates(mv), offset: 0 });
    }
    record.check()
}

/// The moves of a line such as `1.e4 c5` or `Q16 D4`.
pub fn parse_line(kind: Kind, line: &str) -> Result<Vec<Move>, Refusal> {
    let words =
        line.split([' ', ',', '.']).filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    game_from_moves(kind, &words.collect::<Vec<_>>()).map(|game| game.moves)
}
