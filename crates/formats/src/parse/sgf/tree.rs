//! The grammar of SGF: walking the main line of a game tree, without recursion.

use memchr::memchr;
use moveweave_rules::Color;

use super::value;
use crate::parse::game_start::{PropertyName, opens_sgf_root};
use crate::parse::skip_blanks;

/// Receives a game tree's main line.
pub trait MainLine<'a> {
    /// A move in its usual form, `;B[pd]`, with letters counted from 0.
    fn plain_move(&mut self, color: Color, x: u8, y: u8, offset: usize);
    /// A node starts, other than with a plain move.
    #[inline]
    fn node(&mut self) {}
    /// A variation opens beside the main line.
    #[inline]
    fn variation(&mut self) {}
    fn value(&mut self, name: PropertyName, value: &'a [u8], offset: usize);
    /// Text that belongs to no property, or a `)` that ends the main line though moves follow.
    fn stray(&mut self, text: &'a [u8], offset: usize);
}

/// Keeps nothing: for finding where games end.
impl MainLine<'_> for () {
    fn plain_move(&mut self, _: Color, _: u8, _: u8, _: usize) {}
    fn value(&mut self, _: PropertyName, _: &[u8], _: usize) {}
    fn stray(&mut self, _: &[u8], _: usize) {}
}

/// How a game tree ended.
pub struct Walked {
    /// Where to look for the next one.
    pub end: usize,
    pub main_line_is_whole: bool,
}

/// Walks the tree that opens at `start`. The main line ends at the first `)`.
pub fn walk<'a>(text: &'a [u8], start: usize, line: &mut impl MainLine<'a>) -> Walked {
    let mut at = start + usize::from(text[start] == b'(');
    let mut depth = 1usize;
    let mut in_main_line = true;
    let mut has_moves = false;
    let mut name = PropertyName::default();
    // Where the current node opens a variation, and so may turn out to be the next game's root.
    let mut variation = None;
    let stop = |end, in_main_line: bool| Walked { end, main_line_is_whole: !in_main_line };
    loop {
        while let Some(
            &[b';', color @ (b'B' | b'W'), b'[', x @ b'a'..=b'z', y @ b'a'..=b'z', b']'],
        ) = text.get(at..at + 6)
        {
            if in_main_line {
                line.plain_move(
                    if color == b'B' { Color::Black } else { Color::White },
                    x - b'a',
                    y - b'a',
                    at,
                );
            }
            (has_moves, variation, name) = (true, None, PropertyName::default());
            at += 6;
        }
        let Some(&byte) = text.get(at) else { break };
        match byte {
            b'(' => {
                if !in_main_line {
                    line.variation();
                }
                depth += 1;
                variation = Some(at);
            }
            b']' if in_main_line && text[at - 1] != b']' => line.stray(b"]", at),
            b')' => {
                if in_main_line
                    && matches!(text[skip_blanks(text, at + 1)..], [b';', b'B' | b'W', b'[', ..])
                {
                    line.stray(b")", at);
                }
                (in_main_line, variation) = (false, None);
                depth -= 1;
                if depth == 0 {
                    return stop(at + 1, false);
                }
            }
            b'[' => {
                let Some(end) = value_end(text, at, name) else { break };
                if let Some(root) = swallowed_root(text, at, end) {
                    return stop(root, in_main_line);
                }
                if let (b"GM" | b"FF", Some(root), true) = (name.as_bytes(), variation, has_moves) {
                    return stop(root, in_main_line);
                }
                has_moves |= matches!(name.as_bytes(), b"B" | b"W");
                if in_main_line {
                    line.value(name, &text[at + 1..end], at);
                }
                at = end;
            }
            b';' => {
                if in_main_line {
                    line.node();
                }
                name = PropertyName::default();
            }
            letter if letter.is_ascii_alphabetic() => {
                let length =
                    text[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
                name = PropertyName::read(&text[at..at + length]);
                if in_main_line && text.get(skip_blanks(text, at + length)) != Some(&b'[') {
                    line.stray(&text[at..at + length], at);
                }
                at += length - 1;
            }
            _ => {}
        }
        at += 1;
    }
    stop(text.len(), in_main_line)
}

pub fn places_stones(name: PropertyName) -> bool {
    matches!(name.as_bytes(), b"B" | b"W" | b"AB" | b"AW" | b"AE")
}

/// The `]` of the value of this property that opens at `open`.
#[inline]
pub fn value_end(text: &[u8], open: usize, name: PropertyName) -> Option<usize> {
    if places_stones(name) {
        return memchr(b']', &text[open..]).map(|n| open + n);
    }
    value::end(text, open + 1, matches!(name.as_bytes(), b"PB" | b"PW"))
}

/// A file cut inside a value and joined to another makes that value end in `(;GM[1`.
fn swallowed_root(text: &[u8], open: usize, close: usize) -> Option<usize> {
    if close < open + 7 || text[close - 2] != b'[' {
        return None;
    }
    (close.saturating_sub(12).max(open)..close).find(|&at| opens_sgf_root(&text[at..]))
}
