//! Where comments and games end, decided so that a file can be cut without parsing it.

use memchr::{memchr2, memchr3, memrchr, memrchr2};

use super::tag;
use crate::parse::{LOOKAHEAD, is_blank, skip_blanks};

/// The next brace within the lookahead, if it is a closing one.
#[inline]
pub fn closing_brace_ahead(text: &[u8], from: usize) -> Option<usize> {
    let ahead = &text[from..text.len().min(from + LOOKAHEAD)];
    memchr2(b'{', b'}', ahead).filter(|&at| ahead[at] == b'}').map(|at| from + at)
}

/// The `}` of the comment that opens at `open`, or else where reading can go on.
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

/// The last tag before `limit` that starts a line, follows a result and is in no comment.
pub fn last_plain_start(text: &[u8], limit: usize) -> Option<usize> {
    let mut end = limit;
    // Further back than this, the file is not of the plain sort and the parser has to find the cut.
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
