//! Checks whether the text of a PGN game is standard, so that strict readers accept it unchanged.

use memchr::memchr;

use crate::export::is_standard_start;
use crate::parse::scan::leading_digits;
use crate::parse::types::AnnotationCounts;

#[derive(Debug, Clone, Copy, Default)]
pub struct PgnConformance {
    pub is_standard: bool,
    pub notes: AnnotationCounts,
}

/// Checks `text`, which must be a valid game with LF line ends and no blanks around it.
pub fn check_standard(text: &str) -> PgnConformance {
    let mut rest = text;
    let mut has_standard_tags = true;
    while rest.starts_with('[') {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let line = line.trim_ascii_end();
        let fen = line.strip_prefix("[FEN \"").and_then(|value| value.strip_suffix("\"]"));
        has_standard_tags &= is_tag(line.as_bytes()) && fen.is_none_or(is_standard_start);
        rest = after;
    }
    let moves = check_movetext(rest.as_bytes());
    PgnConformance { is_standard: has_standard_tags && moves.is_standard, ..moves }
}

fn is_tag(line: &[u8]) -> bool {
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

fn check_movetext(text: &[u8]) -> PgnConformance {
    let mut check = PgnConformance { is_standard: true, ..PgnConformance::default() };
    let mut has_result = false;
    let mut is_line_empty = false;
    let mut depth = 0;
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        let rest = &text[at..];
        let mut length = 1;
        match byte {
            b' ' | b'\t' => {}
            // To strict readers an empty line ends the game.
            b'\n' => check.is_standard &= !std::mem::replace(&mut is_line_empty, true),
            b'{' | b';' => {
                let end = memchr(if byte == b'{' { b'}' } else { b'\n' }, rest);
                length = end.map_or(rest.len(), |end| end + usize::from(byte == b'{'));
                match is_only_commands(&rest[1..length]) {
                    true => check.notes.commands += 1,
                    false => check.notes.comments += 1,
                }
            }
            b'(' => {
                check.notes.variations += 1;
                depth += 1;
            }
            b')' => {
                check.is_standard &= depth > 0;
                depth -= 1;
            }
            _ if let Some(number) = move_number(rest) => length = number,
            _ => {
                length += rest[1..].iter().take_while(|&&byte| !ends_word(byte)).count();
                let word = &rest[..length];
                let is_result = matches!(word, b"1-0" | b"0-1" | b"1/2-1/2" | b"*");
                has_result = is_result && length == rest.len();
                check.is_standard &= has_result || is_move(word) || is_glyph(word);
            }
        }
        is_line_empty &= byte.is_ascii_whitespace();
        at += length;
    }
    check.is_standard &= has_result;
    check
}

/// Returns whether a comment has only commands, like `[%clk 0:03:00]`. It may include its `}`.
fn is_only_commands(comment: &[u8]) -> bool {
    let inside = comment.strip_suffix(b"}").unwrap_or(comment);
    let mut parts = inside.trim_ascii().split_inclusive(|&byte| byte == b']');
    parts.all(|part| part.trim_ascii_start().starts_with(b"[%"))
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'{' | b';' | b'(' | b')' | b'$')
}

/// Returns the length of a move number such as `7.` or `7...` at the start of `text`.
fn move_number(text: &[u8]) -> Option<usize> {
    let digits = leading_digits(text);
    let dots = text[digits..].iter().take_while(|&&byte| byte == b'.').count();
    (digits > 0 && dots > 0).then_some(digits + dots)
}

fn is_glyph(word: &[u8]) -> bool {
    let number = word.strip_prefix(b"$").unwrap_or_default();
    !number.is_empty() && number.iter().all(u8::is_ascii_digit)
}

/// Returns the `!` and `?` marks, at most two, at the end of `word`.
pub fn quality_marks(word: &[u8]) -> &[u8] {
    let marks = word.iter().rev().take_while(|byte| matches!(byte, b'!' | b'?')).count();
    &word[word.len() - marks.min(2)..]
}

fn is_move(word: &[u8]) -> bool {
    let word = &word[..word.len() - quality_marks(word).len()];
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
