//! Finds the end of an SGF property value, and reads the points in one.
//!
//! Real files leave `]` unescaped, and in Shift-JIS, GBK and Big5 the second byte of a character
//! can be `]` or `\`. What follows a bracket settles both without knowing the charset.

use memchr::{memchr, memchr2};

use crate::parse::scan::{is_blank, leading_letters};
use crate::parse::setup::RecordedPoint;

/// The number of bytes after a `]` that are searched for the next bracket.
const BRACKET_LOOKAHEAD: usize = 2048;

/// Returns the offset of the `]` that closes the value starting at `start`.
///
/// If `is_name`, a backslash before the `]` is no escape when another header follows.
pub fn end(text: &[u8], start: usize, is_name: bool) -> Option<usize> {
    let mut from = start;
    loop {
        let at = from + memchr(b']', &text[from..])?;
        let (before, after) = (&text[from..at], &text[at + 1..]);
        let backslashes = before.iter().rev().take_while(|&&byte| byte == b'\\').count();
        let closes = if backslashes == 0 {
            !continues_as_text(after)
        } else if opens_bracket(before)
            && backslashes % 2 == 1
            && before[before.len() - backslashes - 1].is_ascii()
        {
            false
        } else if may_end_in_lead_byte(&before[..before.len() - backslashes]) {
            is_sgf_syntax(after) || backslashes % 2 == 0 && !continues_as_text(after)
        } else if is_name {
            is_rest_of_header(after) || backslashes % 2 == 0 && !continues_as_text(after)
        } else {
            backslashes % 2 == 0
        };
        if closes {
            return Some(at);
        }
        from = at + 1;
    }
}

/// Returns whether `text` has a `[` of its own, to which an escaped `]` then belongs.
fn opens_bracket(text: &[u8]) -> bool {
    memchr::memchr_iter(b'[', text).any(|at| at == 0 || text[at - 1].is_ascii())
}

/// Returns whether `after` is SGF syntax that does not start with a word other than one or two
/// capitals. In a player's name, `Aster[2\]` is thus not taken for a property.
fn is_rest_of_header(after: &[u8]) -> bool {
    let word = after.trim_ascii_start().iter().take_while(|byte| byte.is_ascii_alphabetic());
    is_sgf_syntax(after) && word.clone().all(u8::is_ascii_uppercase) && word.count() <= 2
}

fn may_end_in_lead_byte(text: &[u8]) -> bool {
    text.last().is_some_and(|byte| !byte.is_ascii()) && std::str::from_utf8(text).is_err()
}

/// Returns whether `after` is SGF punctuation followed by a property, or the end of the game.
fn is_sgf_syntax(after: &[u8]) -> bool {
    let punctuation =
        after.iter().take_while(|&&byte| is_blank(byte) || b";()".contains(&byte)).count();
    let rest = &after[punctuation..];
    let name = leading_letters(rest);
    let is_property = rest[..name].iter().any(u8::is_ascii_uppercase)
        && rest[name..].trim_ascii_start().starts_with(b"[");
    is_property || after[..punctuation].contains(&b')') && !next_bracket_closes(rest)
}

fn next_bracket_closes(after: &[u8]) -> bool {
    memchr2(b'[', b']', &after[..after.len().min(BRACKET_LOOKAHEAD)])
        .is_some_and(|at| after[at] == b']')
}

/// Returns whether the text after a `]` can only be more of the same value.
fn continues_as_text(after: &[u8]) -> bool {
    let gap = after.iter().take(BRACKET_LOOKAHEAD).position(|byte| matches!(byte, b'[' | b']'));
    let Some(gap) = gap else { return false };
    if after[gap] == b']' {
        return true;
    }
    let between = after[..gap].trim_ascii();
    let letters = between.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (lead, word) = between.split_at(between.len() - letters);
    // After other words, only capitals that touch their bracket are taken for a property.
    let has_name = match lead.iter().any(u8::is_ascii_alphabetic) {
        true => letters > 0 && word.iter().all(u8::is_ascii_uppercase) && !is_blank(after[gap - 1]),
        false => word.iter().any(u8::is_ascii_uppercase) || letters == 1 && lead.ends_with(b";"),
    };
    let ends_game =
        between.starts_with(b")") && between.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
    !(between.is_empty() || has_name || ends_game)
}

/// Removes all blanks from a value, because mail programs wrap lines even inside a point.
pub fn without_blanks(value: &[u8]) -> Vec<u8> {
    value.iter().copied().filter(|&byte| !is_blank(byte)).collect()
}

/// Parses the two letters of an SGF point. Capitals stand for the lines after the 26th.
pub fn point(letters: &[u8]) -> Option<RecordedPoint> {
    let line = |letter: u8| match letter {
        b'a'..=b'z' => Some(letter - b'a'),
        b'A'..=b'Z' => Some(letter - b'A' + 26),
        _ => None,
    };
    let &[x, y] = letters else { return None };
    line(x).zip(line(y))
}
