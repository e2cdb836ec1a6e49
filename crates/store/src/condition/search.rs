//! Parses the conditions that look at the board into the alternatives of a query.

use moveweave_rules::line_words;

use crate::condition::key::BoardConditionKey;
use crate::condition::opening::line_in_each_kind;
use crate::condition::range::{ValueRange, numbers};
use crate::search::chess::ChessPositionPattern;
use crate::search::go::{CornerMoveSequence, GoShapeFinder};
use crate::search::{GoSearchTarget, PlyRange, QueryAlternative};

/// The game results with which pasted moves may end.
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

pub fn parse(key: BoardConditionKey, written: &str) -> Result<QueryAlternative, String> {
    let (value, range) = split_plies(written);
    let plies = range.map_or(Ok(PlyRange::ALL), plies)?;
    if value.is_empty() {
        return Err(format!("'{written}' gives a range of plies, but nothing to find in them"));
    }

    let (chess, go) = match key {
        BoardConditionKey::Position if is_fen(value) => {
            (Some(ChessPositionPattern::position(value)?), None)
        }
        BoardConditionKey::Position => {
            let moves: Vec<_> = line_words(value).filter(|word| !RESULTS.contains(word)).collect();
            let lines = line_in_each_kind(&moves.join(" "))?;
            let in_chess = lines.iter().find(|(kind, _)| kind.is_chess());
            let pattern =
                in_chess.map(|(kind, line)| ChessPositionPattern::position_after(*kind, line));
            (pattern, Some(GoSearchTarget::position(&lines)))
        }
        BoardConditionKey::Pieces => (Some(ChessPositionPattern::pieces(value)?), None),
        BoardConditionKey::Pawns => (Some(ChessPositionPattern::pawns(value)?), None),
        BoardConditionKey::Material => (Some(ChessPositionPattern::material(value)?), None),
        BoardConditionKey::Eco => (Some(eco(value)?), None),
        BoardConditionKey::OpeningName => (Some(ChessPositionPattern::opening_name(value)?), None),
        BoardConditionKey::Shape => (None, Some(GoSearchTarget::Shape(shape(value)?.into()))),
        BoardConditionKey::Corner => {
            (None, Some(GoSearchTarget::Corner(CornerMoveSequence::on_each_board(value)?)))
        }
    };
    Ok(QueryAlternative { text: format!("{key}={written}"), plies, chess, go: go.map(Into::into) })
}

fn is_fen(value: &str) -> bool {
    value.split_whitespace().any(|word| word.contains('/') && !RESULTS.contains(&word))
}

/// Splits a value from the `LOW..HIGH` after its last colon. Any other colon is part of the value.
pub fn split_plies(written: &str) -> (&str, Option<&str>) {
    let is_range = |text: &str| {
        let text = text.trim();
        text.starts_with("..")
            || text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic)
    };
    match written.rsplit_once(':') {
        Some((value, range)) if is_range(range) => (value.trim(), Some(range.trim())),
        _ => (written, None),
    }
}

fn plies(range: &str) -> Result<PlyRange, String> {
    let ValueRange { low, high } = numbers(range).map_err(|problem| {
        format!("write the plies after the colon as a range such as 1..20: {problem}")
    })?;
    Ok(PlyRange {
        first: low.map_or(PlyRange::ALL.first, |low| low as usize),
        last: high.map_or(PlyRange::ALL.last, |high| high as usize),
    })
}

/// Parses ECO codes, written as `B90`, `B9*` or `B20..B99`.
fn eco(value: &str) -> Result<ChessPositionPattern, String> {
    let refusal =
        || format!("'{value}' is not an ECO code; write B90, B9* or B20..B99, from A00 to E99");
    let pattern = if value.contains('*') {
        let codes = moveweave_rules::WildcardPattern::new(value);
        ChessPositionPattern::opening(|opening| codes.matches(opening.eco))
    } else {
        let code = |text: &str| match text.to_ascii_uppercase().as_bytes() {
            &[volume @ b'A'..=b'E', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                Ok([volume, tens, ones])
            }
            _ => Err(refusal()),
        };
        let codes = ValueRange::parse(value, code)?.ordered(value)?;
        ChessPositionPattern::opening(|opening| {
            code(opening.eco).is_ok_and(|code| codes.contains(&code))
        })
    };
    pattern.ok_or_else(refusal)
}

fn shape(value: &str) -> Result<GoShapeFinder, String> {
    if value.starts_with('@') {
        return Err("a shape cannot be read from a file here; write out its rows".into());
    }
    value.parse().map(GoShapeFinder::new).map_err(|problem| {
        let is_file = [".sgf", ".txt"].iter().any(|ending| value.to_lowercase().ends_with(ending));
        if is_file {
            format!("write shape=@{value} to read the shape from that file")
        } else {
            problem
        }
    })
}
