//! Parses the syntax of a PGN tag pair.

use std::ops::Range;

use memchr::memchr3;

use crate::parse::scan::{line_end, skip_blanks};

#[derive(Debug, Clone)]
pub struct PgnTagSpan {
    pub name: Range<usize>,
    pub value: Range<usize>,
    pub end: usize,
}

static IS_NAME_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        byte += 1;
    }
    table
};

/// Skips the white space between the parts of a tag, where the standard allows line breaks too.
#[inline]
fn skip_gap(text: &[u8], from: usize) -> usize {
    match text[from..] {
        [b'!'..=b'~', ..] => from,
        [b' ', b'"', ..] => from + 1,
        _ => {
            let ahead = text[from..].iter().take(255);
            from + ahead.take_while(|byte| byte.is_ascii_whitespace()).count()
        }
    }
}

/// Returns the byte range of the tag name after the `[` at `at`.
#[inline]
fn name(text: &[u8], at: usize) -> Option<Range<usize>> {
    let start = skip_gap(text, at + 1);
    let length =
        text[start..].iter().take(255).take_while(|&&byte| IS_NAME_BYTE[usize::from(byte)]).count();
    text.get(start)?.is_ascii_alphabetic().then_some(start..start + length)
}

/// Returns whether the start of a tag, `[Name "`, is at `at`.
pub fn opens(text: &[u8], at: usize) -> bool {
    text.get(at) == Some(&b'[')
        && name(text, at).is_some_and(|name| text.get(skip_gap(text, name.end)) == Some(&b'"'))
}

/// Reads the tag whose `[` is at `at`. A value may hold bare quotes, or lack its quotes.
#[inline]
pub fn read(text: &[u8], at: usize) -> Option<PgnTagSpan> {
    let name = name(text, at)?;
    let open = skip_gap(text, name.end);
    if text.get(open) == Some(&b'"') {
        let mut from = open + 1;
        while let Some(quote) = memchr3(b'"', b'\n', b'\r', &text[from..])
            .map(|n| from + n)
            .filter(|&at| text[at] == b'"')
        {
            let bracket = skip_gap(text, quote + 1);
            if text.get(bracket) == Some(&b']') && closes_tag(text, open + 1..quote, bracket + 1) {
                return Some(PgnTagSpan { name, value: open + 1..quote, end: bracket + 1 });
            }
            from = quote + 1;
        }
        return Some(read_damaged(text, name, open));
    }
    let start = name.end;
    Some(read_damaged(text, name, start))
}

/// Returns whether the `"]` after `value` ends its tag, instead of being part of the value.
#[inline]
fn closes_tag(text: &[u8], value: Range<usize>, after: usize) -> bool {
    if matches!(text.get(after), None | Some(b'\n' | b'\r')) {
        return true;
    }
    let near = &text[after..text.len().min(after + 255)];
    let rest_of_line = near[..line_end(near, 0)].trim_ascii();
    let is_escaped = text[value].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    let closes_again = rest_of_line.ends_with(b"\"]") && !rest_of_line.contains(&b'[');
    rest_of_line.is_empty() || !is_escaped && !closes_again
}

/// Reads a damaged tag, whose value is the rest of the line and any next line that it wraps onto.
#[cold]
fn read_damaged(text: &[u8], name: Range<usize>, mut start: usize) -> PgnTagSpan {
    let mut end = line_end(text, start);
    let next_line = skip_blanks(text, end);
    let wrapped = text[next_line..line_end(text, next_line)].trim_ascii_end();
    if wrapped.ends_with(b"\"]") && !wrapped.contains(&b'[') {
        end = next_line + wrapped.len();
    }
    let quotes = ["\"", "'", "“", "”", "„"].map(str::as_bytes);
    start = skip_blanks(&text[..end], start);
    let opening = quotes.iter().find(|quote| text[start..end].starts_with(quote));
    start += opening.map_or(0, |quote| quote.len());
    let value = text[start..end].trim_ascii_end();
    let value = value.strip_suffix(b"]").unwrap_or(value).trim_ascii_end();
    let value = quotes.iter().find_map(|quote| value.strip_suffix(*quote)).unwrap_or(value);
    PgnTagSpan { name, value: start..start + value.len(), end }
}
