//! Finds where PGN comments and games end, by local rules that let a file be cut without parsing.

use memchr::{memchr2, memchr3, memrchr, memrchr2};

use super::tag;
use crate::parse::scan::{LOOKAHEAD, is_blank, line_end, skip_blanks};

/// Returns the offset of the next brace within the lookahead, if it is a closing one.
#[inline]
pub fn closing_brace_ahead(text: &[u8], from: usize) -> Option<usize> {
    let ahead = &text[from..text.len().min(from + LOOKAHEAD)];
    memchr2(b'{', b'}', ahead).filter(|&at| ahead[at] == b'}').map(|at| from + at)
}

/// Returns the `}` of the comment that opens at `open`, or as an error the offset to resume at.
///
/// A comment that was never closed must not swallow the games after it, so a line that starts with
/// a tag ends it, unless the next brace shows that the tag is only quoted.
#[inline]
pub fn comment_end(text: &[u8], open: usize) -> Result<usize, usize> {
    if let Some(close) = closing_brace_ahead(text, open + 1) {
        return Ok(close);
    }
    let mut from = open;
    while let Some(at) = memchr3(b'}', b'\n', b'\r', &text[from..]).map(|n| from + n) {
        if text[at] == b'}' {
            return Ok(at);
        }
        from = skip_blanks(text, at);
        if tag::opens(text, from) {
            return closing_brace_ahead(text, from).ok_or(from);
        }
    }
    Err(text.len())
}

/// Returns the last tag before `limit` that starts a line, follows a result and is in no comment.
pub fn last_clear_game_start(text: &[u8], limit: usize) -> Option<usize> {
    let mut end = limit;
    // If no such tag is near the limit, the file is unusual and the parser has to find the cut.
    while let Some(at) = memrchr(b'[', &text[..end]).filter(|at| limit - at < 4 * LOOKAHEAD) {
        if at > 0
            && matches!(text[at - 1], b'\n' | b'\r')
            && tag::opens(text, at)
            && follows_result(&text[..at])
            && closing_brace_ahead(text, at).is_none()
        {
            return Some(at);
        }
        end = at;
    }
    None
}

fn follows_result(before: &[u8]) -> bool {
    let before =
        &before[..before.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)];
    let line = before[memrchr2(b'\n', b'\r', before).unwrap_or(0)..].trim_ascii_start();
    let is_movetext = !matches!(line.first(), Some(b'[' | b'%' | b';'));
    is_movetext
        && [&b"1-0"[..], b"0-1", b"1/2-1/2", b"*"].iter().any(|result| line.ends_with(result))
}

/// Returns the end of the comments that belong to a game whose result ends at `end`: a `;` comment
/// on the result's line, and comments in braces with no empty line before them.
pub fn end_of_trailing_comments(text: &[u8], mut end: usize) -> usize {
    loop {
        let next = skip_blanks(text, end);
        let count = |byte| memchr::memchr_iter(byte, &text[end..next]).count();
        end = match (text.get(next), count(b'\n').max(count(b'\r'))) {
            (Some(b';'), 0) => line_end(text, next),
            (Some(b'{'), 0 | 1) if let Ok(close) = comment_end(text, next) => close + 1,
            _ => return end,
        };
    }
}
