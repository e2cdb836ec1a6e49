//! Copies the source text of a PGN game. A game that strict readers refuse is written again.

use std::borrow::Cow;

use moveweave_rules::notes::has_prose;
use moveweave_rules::{Game, Winner};

use super::PgnReader;
use super::visitor::MovetextVisitor;
use crate::charset::{TextDecoder, with_line_feeds};
use crate::export;
use crate::parse::types::{AnnotationCounts, ParseSettings, PgnOrSgfText};

/// Returns the standard form of `record`, the PGN text from which `game` was parsed with its notes.
pub fn source_text(record: &[u8], game: &Game, settings: ParseSettings) -> PgnOrSgfText {
    let own = with_line_feeds(decoded(record, settings).trim_ascii());
    let mut reader = PgnReader::new(own.as_bytes(), false, ParseSettings::default());
    let checked = reader.read_tagged_game(ConformanceCheck::default());
    let check = checked.map_or_else(|_| ConformanceCheck::FAILED, |(_, check)| check);

    let is_standard = !check.is_irregular
        && reader.at == own.len()
        && has_standard_layout(&own)
        && export::has_standard_start_tags(game);
    let text = if is_standard { own + "\n\n" } else { rewritten(game) };
    PgnOrSgfText { text, notes: check.notes }
}

/// Writes a game with its own tags and no others, and with its notes around moves in SAN.
pub fn rewritten(game: &Game) -> String {
    // A comment alone would not be read back as a game.
    if game.moves.is_empty() && game.tags.iter().next().is_none() {
        return export::pgn(game);
    }
    let tags = String::from_iter(
        export::standard_tags(game).map(|(name, value)| export::pgn_tag(&name, &value)),
    );
    let gap = if tags.is_empty() { "" } else { "\n" };
    format!("{tags}{gap}{}\n\n", export::pgn_moves(game))
}

/// Decodes the tags of `record` and all else apart, as the parser does.
fn decoded(record: &[u8], settings: ParseSettings) -> Cow<'_, str> {
    let decoder = TextDecoder::new(record, settings.charset);
    if record.is_ascii() {
        return decoder.decode(record);
    }

    let mut reader = PgnReader::new(record, false, ParseSettings::default());
    reader.read_tags();
    let span = reader.headers.span();
    let (before, tags, after) = (&record[..span.start], &record[span.clone()], &record[span.end..]);
    let tags = TextDecoder::new(tags, settings.charset).decode(tags);
    [decoder.decode(before), tags, decoder.decode(after)].concat().into()
}

/// The visitor that counts a game's notes, and finds any word that strict readers refuse.
#[derive(Default)]
struct ConformanceCheck {
    is_irregular: bool,
    notes: AnnotationCounts,
}

impl ConformanceCheck {
    const FAILED: Self =
        Self { is_irregular: true, notes: AnnotationCounts { comments: 0, variations: 0 } };
}

impl MovetextVisitor for ConformanceCheck {
    fn comment(&mut self, text: &[u8]) {
        if crate::notes::standard_clock(text).is_none() {
            self.notes.comments += u32::from(has_prose(&String::from_utf8_lossy(text)));
        }
    }

    fn remark(&mut self, text: &[u8]) {
        self.is_irregular = true;
        self.comment(text);
    }

    fn begin_variation(&mut self) -> bool {
        self.notes.variations += 1;
        true
    }

    fn move_spelling(&mut self, written: &[u8]) {
        self.is_irregular |= !is_standard_move(written);
    }

    fn irregularity(&mut self) {
        self.is_irregular = true;
    }
}

/// Returns whether a game has one tag a line, then moves without an empty line or a control
/// character among them, and then a standard result.
fn has_standard_layout(text: &str) -> bool {
    let mut rest = text;
    while rest.starts_with('[') {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        if !is_standard_tag(line.trim_ascii_end().as_bytes()) {
            return false;
        }
        rest = after;
    }

    // To strict readers an empty line ends the game, and a tag after one is no tag.
    let is_misplaced = |(index, line): (usize, &[u8])| {
        let line = line.trim_ascii();
        line.is_empty() && index > 0 || is_standard_tag(line)
    };
    let mut start = 0;
    let lines = memchr::memchr_iter(b'\n', rest.as_bytes())
        .map(|end| &rest.as_bytes()[std::mem::replace(&mut start, end + 1)..end]);
    let has_misplaced_line = lines.enumerate().any(is_misplaced);
    let is_control = |byte: u8| (byte < b' ') & (byte != b'\n') & (byte != b'\t');
    let last_word = rest.rsplit([' ', '\t', '\n', '}', ')']).next();
    let has_result = [None, Some(Winner::White), Some(Winner::Black), Some(Winner::Draw)]
        .into_iter()
        .any(|winner| last_word == Some(Winner::chess_result(winner)));
    has_result
        && !has_misplaced_line
        && !rest.bytes().fold(false, |any, byte| any | is_control(byte))
        && !rest.starts_with('%')
}

fn is_standard_tag(line: &[u8]) -> bool {
    let Some(inside) = line.strip_prefix(b"[").and_then(|rest| rest.strip_suffix(b"\"]")) else {
        return false;
    };
    let name = inside.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let Some(mut value) = inside[name.count()..].strip_prefix(b" \"") else { return false };

    loop {
        value = match value {
            [] => return true,
            [b'\\', _, rest @ ..] => rest,
            [b'"' | b'\\', ..] => return false,
            [_, rest @ ..] => rest,
        }
    }
}

fn is_standard_move(word: &[u8]) -> bool {
    let marks = word.iter().rev().take_while(|byte| matches!(byte, b'!' | b'?')).count();
    let word = &word[..word.len() - marks.min(2)];
    let word = word.strip_suffix(b"+").or(word.strip_suffix(b"#")).unwrap_or(word);

    let (hint, is_pawn) = match word {
        b"O-O" | b"O-O-O" | b"--" => return true,
        // A king's move with its origin may be castling, which strict readers do not accept.
        [b'K', hint @ .., b'a'..=b'h', b'1'..=b'8'] => return matches!(hint, [] | [b'x']),
        [b'Q' | b'R' | b'B' | b'N', hint @ .., b'a'..=b'h', b'1'..=b'8'] => (hint, false),
        [hint @ .., b'a'..=b'h', b'2'..=b'7']
        | [hint @ .., b'a'..=b'h', b'1' | b'8', b'=', b'Q' | b'R' | b'B' | b'N'] => (hint, true),
        _ => return false,
    };
    if is_pawn {
        return matches!(hint, [] | [b'a'..=b'h', b'x']);
    }

    let origin = hint.strip_suffix(b"x").unwrap_or(hint);
    matches!(origin, [] | [b'a'..=b'h' | b'1'..=b'8'] | [b'a'..=b'h', b'1'..=b'8'])
}
