//! Tests whether a game starts with a given line of moves.

use moveweave_formats::parse::parse_line;
use moveweave_rules::go::{self, BoardSymmetry};
use moveweave_rules::{GameKind, GameMoves, Move, line_words};

#[derive(Debug, Clone, PartialEq)]
pub struct OpeningMovesCondition {
    /// The line as each kind of game reads it.
    lines: Vec<(GameKind, Vec<Move>)>,
    is_folded: bool,
    written: String,
}

impl OpeningMovesCondition {
    pub fn parse(text: &str, is_folded: bool) -> Result<Self, String> {
        Ok(Self { lines: line_in_each_kind(text)?, is_folded, written: text.into() })
    }

    /// Returns the line's moves in this kind of game, or `None` if it cannot be played there.
    pub fn line_in(&self, game: GameKind) -> Option<&[Move]> {
        self.lines.iter().find(|(kind, _)| *kind == game).map(|(_, line)| &line[..])
    }

    /// Says why this kind of game cannot play the line.
    pub fn why_not_in(&self, kind: GameKind) -> String {
        let cause = parse_line(kind, &self.written).err().map(|refusal| refusal.detail);
        format!("'{}' is not an opening of {kind}: {}", self.written, cause.unwrap_or_default())
    }

    pub fn passes(&self, play: GameMoves<'_>) -> bool {
        let Some(line) = self.line_in(play.kind) else { return false };
        if play.chess_start.is_some() {
            return !play.has_setup() && play.line().take(line.len()).eq(line.iter().copied());
        }
        let Some(start) = play.moves.get(..line.len()) else { return false };
        match play.kind {
            GameKind::Go { size } if self.is_folded => BoardSymmetry::ALL.iter().any(|symmetry| {
                start.iter().map(|&mv| symmetry.apply(mv, size)).eq(line.iter().copied())
            }),
            _ => start == line,
        }
    }
}

/// Parses a line from the usual start, in each kind of game that can play it. A line that begins
/// with a back rank is one of Chess960.
pub fn line_in_each_kind(text: &str) -> Result<Vec<(GameKind, Vec<Move>)>, String> {
    if line_words(text).next().is_some_and(is_meant_as_back_rank) {
        let line = parse_line(GameKind::Chess960, text).map_err(|refusal| {
            format!("'{text}' is not an opening such as 'BBQNNRKR c4': {}", refusal.detail)
        })?;
        return Ok(vec![(GameKind::Chess960, line)]);
    }

    let kinds = (1..=go::MAX_SIZE).map(|size| GameKind::Go { size }).chain([GameKind::Chess]);
    let lines: Vec<_> =
        kinds.filter_map(|kind| Some((kind, parse_line(kind, text).ok()?))).collect();
    let refusal = match parse_line(GameKind::Chess, text) {
        Err(refusal) if !could_be_go(text) => refusal,
        // The game whose parser got furthest is the one that the user meant.
        Err(as_chess) if lines.is_empty() => match parse_line(GameKind::Go { size: 19 }, text) {
            Err(as_go) if as_go.move_number > as_chess.move_number => as_go,
            _ => as_chess,
        },
        _ => return Ok(lines),
    };
    let place = refusal.move_number.map(|number| format!("move {number}: ")).unwrap_or_default();
    let if_go = if lines.is_empty() { "" } else { "; if it is Go, write it in capitals" };
    Err(format!(
        "'{text}' is not an opening such as 'e4 c5' or 'Q16 D4': {place}{}{if_go}",
        refusal.detail
    ))
}

/// Returns false for lower case that starts on a chess square, so a chess typo is not read as Go.
fn could_be_go(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    text.contains(|c: char| c.is_ascii_uppercase())
        || text.contains("pass")
        || !matches!(first.as_bytes(), [b'a'..=b'h', b'1'..=b'8'])
}

/// Returns whether a word is eight letters of pieces, whether or not Chess960 allows their order.
fn is_meant_as_back_rank(word: &str) -> bool {
    word.len() == 8 && word.chars().all(|letter| "KQRBN".contains(letter.to_ascii_uppercase()))
}
