//! Finds where PGN comments and games end, by local rules that let a file be cut without parsing.

use memchr::{memchr2, memchr3, memrchr, memrchr2};

use super::{looks_like_moves, tag};
use crate::ParseFailure;
use crate::parse::scan::{LOOKAHEAD, has_blank_line, is_blank, line_end, skip_blanks, starts_line};

/// The most comments in a row that are searched for the game that they introduce.
const MAX_INTRODUCTION_COMMENTS: usize = 16;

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

/// Returns the offset of the first move, if the comments at `start` introduce a game without tags:
/// they start a line, and its numbered moves follow with no empty line between.
pub fn introduced_moves(text: &[u8], start: usize) -> Option<usize> {
    let mut at = Some(start).filter(|&at| starts_line(text, at))?;
    for _ in 0..MAX_INTRODUCTION_COMMENTS {
        // `{"` starts a line of JSON.
        if !text[at..].starts_with(b"{") || text[at..].starts_with(b"{\"") {
            return None;
        }
        let end = closing_brace_ahead(text, at + 1)? + 1;
        at = Some(skip_blanks(text, end)).filter(|&next| !has_blank_line(&text[end..next]))?;
        if text[at..].starts_with(b"1.") && looks_like_moves(&text[at..]) {
            return Some(at);
        }
    }
    None
}

/// Returns the end of the comments that belong to a game whose result ends at `end`: a `;` comment
/// on the result's line, and comments in braces with no empty line before them.
pub fn end_of_trailing_comments(text: &[u8], mut end: usize) -> usize {
    loop {
        let next = skip_blanks(text, end);
        let count = |byte| memchr::memchr_iter(byte, &text[end..next]).count();
        end = match (text.get(next), count(b'\n').max(count(b'\r'))) {
            (Some(b';'), 0) => line_end(text, next),
            (Some(b'{'), 1) if introduced_moves(text, next).is_some() => return end,
            (Some(b'{'), 0 | 1) if let Ok(close) = comment_end(text, next) => close + 1,
            _ => return end,
        };
    }
}

/// Returns the offset after the bracket that brings the nesting from `depth` to 0. Printed notes
/// also put variations in square brackets. An error has the failure and the offset to resume at.
pub fn variation_end(
    text: &[u8],
    from: usize,
    mut depth: usize,
) -> Result<usize, (ParseFailure, usize)> {
    let mut at = from;
    while let Some(&byte) = text.get(at).filter(|_| !tag::opens(text, at)) {
        match byte {
            b'{' => at = comment_end(text, at).map_err(|next| (unclosed_comment(at), next))?,
            b';' if !is_in_square_brackets(text, at) => at = line_end(text, at) - 1,
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
        if depth == 0 {
            return Ok(at);
        }
    }
    Err((ParseFailure::malformed(from, "a variation is never closed"), at))
}

pub fn unclosed_comment(offset: usize) -> ParseFailure {
    ParseFailure::malformed(offset, "a comment is never closed")
}

/// Returns whether the `;` at `at` is inside square brackets, as in `[1...c5; 1...e6]`.
pub fn is_in_square_brackets(text: &[u8], at: usize) -> bool {
    let near = &text[at..text.len().min(at + 200)];
    near[..line_end(near, 0)].iter().find(|byte| b"[]".contains(byte)) == Some(&b']')
}

/// Returns the text inside each comment in `text`, which holds only tags and comments.
pub fn comments_in(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = skip_blanks(text, at);
            match text.get(start)? {
                b'[' if let Some(tag) = tag::read(text, start) => at = tag.end,
                b'{' if let Ok(close) = comment_end(text, start) => {
                    at = close + 1;
                    return Some(&text[start + 1..close]);
                }
                b';' | b'%' => {
                    at = line_end(text, start);
                    return Some(&text[start + 1..at]);
                }
                _ => at = start + 1,
            }
        }
    })
}
