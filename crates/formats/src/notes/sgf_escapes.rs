//! Adds and removes the escapes of SGF values.

use std::borrow::Cow;

use crate::charset::with_line_feeds;

/// Replaces each control character except the line feed with a space.
pub fn printable(value: &str) -> impl Iterator<Item = char> {
    value.chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c })
}

pub fn escaped(value: &str) -> String {
    // Lenient parsers judge a bracket by its context, so text near one must not look like SGF.
    let special = if value.contains(['[', ']']) { "\\[]()" } else { "\\" };
    printable(value)
        .flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

/// Removes escapes and soft line breaks from decoded text, and writes every line break as `\n`.
pub fn unescape(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, b'\\' | b'\r')) {
        return text;
    }
    let text = with_line_feeds(&text);
    let mut chars = text.chars();
    let mut plain = String::with_capacity(text.len());
    while let Some(c) = chars.next() {
        plain.extend(if c == '\\' { chars.next().filter(|&next| next != '\n') } else { Some(c) });
    }
    plain.into()
}

/// Returns a value as written with standard escapes. An escaped colon stays one, since a bare colon
/// may separate the two parts of a value.
pub fn standard_escapes(written: &str) -> String {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut chars = written.char_indices();
    while let Some((at, c)) = chars.next() {
        if c == '\\' && chars.next().is_some_and(|(_, next)| next == ':') {
            parts.push(&written[start..at]);
            start = at + 2;
        }
    }
    parts.push(&written[start..]);
    Vec::from_iter(parts.into_iter().map(|part| escaped(&unescape(part.into())))).join("\\:")
}
