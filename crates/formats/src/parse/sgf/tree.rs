//! Walks an SGF game tree without recursion, and tells a visitor what it finds.

use memchr::memchr;
use moveweave_rules::Color;

use super::value;
use crate::parse::game_start::{SgfPropertyName, opens_sgf_root};
use crate::parse::go_record::color_of_letter;
use crate::parse::scan::{leading_letters, skip_blanks};

/// Receives the nodes and values of an SGF game in the order of its text.
pub trait SgfVisitor<'a> {
    /// Whether the visitor receives the whole tree, and not only the main line.
    const READS_VARIATIONS: bool = false;

    /// Notes a `(` after the game's own.
    fn open(&mut self) {}
    /// Notes a `)`.
    fn close(&mut self) {}
    /// Receives a blank between the parts of the tree.
    fn blank(&mut self, _byte: u8) {}
    /// Notes the name of a property before its values.
    fn property(&mut self) {}
    /// Receives a move in its usual form, `;B[pd]`, with coordinates counted from 0.
    fn plain_move(&mut self, _color: Color, _x: u8, _y: u8, _offset: usize) {}
    /// Notes the start of a node that is not reported as a plain move.
    #[inline]
    fn node(&mut self) {}
    /// Notes the start of a variation beside the main line.
    #[inline]
    fn variation(&mut self) {}
    fn value(&mut self, _name: SgfPropertyName, _value: &'a [u8], _offset: usize) {}
    /// Receives text outside any property, or a `)` that ends the main line though moves follow.
    fn stray_text(&mut self, _text: &'a [u8], _offset: usize) {}
}

/// The unit visitor ignores everything, and serves to find where a game ends.
impl SgfVisitor<'_> for () {}

pub struct SgfTreeEnd {
    /// The offset at which to look for the next game tree.
    pub end: usize,
    pub main_line_is_whole: bool,
}

/// Walks the tree that opens at `start`. The main line ends at the first `)`.
pub fn walk<'a, V: SgfVisitor<'a>>(text: &'a [u8], start: usize, visitor: &mut V) -> SgfTreeEnd {
    let mut at = start + usize::from(text[start] == b'(');
    let mut depth = 1usize;
    let mut in_main_line = true;
    let mut has_moves = false;
    let mut name = SgfPropertyName::default();
    // If the current node opens a variation, its `(` may turn out to start the next game instead.
    let mut variation = None;
    let stop = |end, in_main_line: bool| SgfTreeEnd { end, main_line_is_whole: !in_main_line };
    loop {
        while let Some(
            &[b';', color @ (b'B' | b'W'), b'[', x @ b'a'..=b'z', y @ b'a'..=b'z', b']'],
        ) = text.get(at..at + 6)
        {
            if in_main_line || V::READS_VARIATIONS {
                visitor.plain_move(color_of_letter(color), x - b'a', y - b'a', at);
            }
            (has_moves, variation, name) = (true, None, SgfPropertyName::default());
            at += 6;
        }
        let Some(&byte) = text.get(at) else { break };
        match byte {
            b'(' => {
                if !in_main_line {
                    visitor.variation();
                }
                visitor.open();
                depth += 1;
                variation = Some(at);
            }
            b']' if in_main_line && text[at - 1] != b']' => visitor.stray_text(b"]", at),
            b')' => {
                if in_main_line
                    && matches!(text[skip_blanks(text, at + 1)..], [b';', b'B' | b'W', b'[', ..])
                {
                    visitor.stray_text(b")", at);
                }
                (in_main_line, variation) = (false, None);
                visitor.close();
                depth -= 1;
                if depth == 0 {
                    return stop(at + 1, false);
                }
                // A variation may lack its `(`.
                if text.get(skip_blanks(text, at + 1)).is_some_and(|&next| next != b')') {
                    visitor.variation();
                }
            }
            b'[' => {
                let Some(end) = value_end(text, at, name) else { break };
                if let Some(root) = next_root_in_value(text, at, end) {
                    return stop(root, in_main_line);
                }
                if let Some(root) = variation.filter(|_| has_moves && marks_a_root(name.as_bytes()))
                {
                    return stop(root, in_main_line);
                }
                has_moves |= matches!(name.as_bytes(), b"B" | b"W");
                if in_main_line || V::READS_VARIATIONS {
                    visitor.value(name, &text[at + 1..end], at);
                }
                at = end;
            }
            b';' => {
                if in_main_line || V::READS_VARIATIONS {
                    visitor.node();
                }
                name = SgfPropertyName::default();
            }
            letter if letter.is_ascii_alphabetic() => {
                let length = leading_letters(&text[at..]);
                name = SgfPropertyName::read(&text[at..at + length]);
                if in_main_line && text.get(skip_blanks(text, at + length)) != Some(&b'[') {
                    visitor.stray_text(&text[at..at + length], at);
                }
                // The value of a word in small letters is no header, but is worth keeping.
                if V::READS_VARIATIONS && name.as_bytes().is_empty() {
                    name = SgfPropertyName::read(&text[at..at + length].to_ascii_uppercase());
                }
                visitor.property();
                at += length - 1;
            }
            b' ' | b'\t' | b'\n' | b'\r' => visitor.blank(byte),
            _ => {}
        }
        at += 1;
    }
    stop(text.len(), in_main_line)
}

/// Returns whether a property starts another game, if it follows a move and then a `(`.
pub fn marks_a_root(name: &[u8]) -> bool {
    matches!(name, b"GM" | b"FF")
}

pub fn places_stones(name: SgfPropertyName) -> bool {
    matches!(name.as_bytes(), b"B" | b"W" | b"AB" | b"AW" | b"AE")
}

/// Returns the offset of the `]` that closes the value of `name` whose `[` is at `open`.
#[inline]
fn value_end(text: &[u8], open: usize, name: SgfPropertyName) -> Option<usize> {
    if places_stones(name) {
        return memchr(b']', &text[open..]).map(|n| open + n);
    }
    value::end(text, open + 1, matches!(name.as_bytes(), b"PB" | b"PW"))
}

/// Returns the start of the next game if a value ends in `(;GM[1`. That happens when a file is
/// truncated inside a value and joined to another file.
fn next_root_in_value(text: &[u8], open: usize, close: usize) -> Option<usize> {
    if close < open + 7 || text[close - 2] != b'[' {
        return None;
    }
    (close.saturating_sub(12).max(open)..close).find(|&at| opens_sgf_root(&text[at..]))
}
