//! The grammar of SGF: finding a game tree and walking its main line, without recursion.

use memchr::{memchr, memchr2_iter};
use moveweave_rules::Color;

use super::value;
use crate::formats::skip_blanks;
use crate::limits::MAX_NAME_LETTERS;

/// A property's name: its capitals, as FF[1] to FF[3] allow small letters between them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Name {
    letters: [u8; MAX_NAME_LETTERS],
    length: u8,
}

impl Name {
    #[inline]
    pub fn read(word: &[u8]) -> Self {
        let mut name = Self::default();
        // Some typists write a short name all in small letters.
        let is_small = word.len() <= 2 && word.iter().all(u8::is_ascii_lowercase);
        for letter in word
            .iter()
            .filter(|letter| is_small || letter.is_ascii_uppercase())
            .take(name.letters.len())
        {
            name.letters[usize::from(name.length)] = letter.to_ascii_uppercase();
            name.length += 1;
        }
        name
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.letters[..self.length.into()]
    }
}

/// Receives a game tree's main line.
pub trait MainLine<'a> {
    /// A move in its usual form, `;B[pd]`, with letters counted from 0.
    fn plain_move(&mut self, color: Color, x: u8, y: u8, offset: usize);
    fn value(&mut self, name: Name, value: &'a [u8], offset: usize);
    /// Text that belongs to no property, or a `)` that ends the main line though moves follow.
    fn stray(&mut self, text: &'a [u8], offset: usize);
}

/// Keeps nothing: for finding where games end.
impl MainLine<'_> for () {
    fn plain_move(&mut self, _: Color, _: u8, _: u8, _: usize) {}
    fn value(&mut self, _: Name, _: &[u8], _: usize) {}
    fn stray(&mut self, _: &[u8], _: usize) {}
}

/// How a game tree ended.
pub struct Walked {
    /// Where to look for the next one.
    pub end: usize,
    pub main_line_is_whole: bool,
}

const ROOT_NAMES: [&[u8]; 16] = [
    b"GM", b"FF", b"SZ", b"CA", b"AP", b"EV", b"TE", b"RD", b"DT", b"PB", b"PW", b"GN", b"KM",
    b"KO", b"RE", b"PC",
];

/// The name of the property at the start of `text`.
fn leading_property(text: &[u8]) -> Option<Name> {
    let letters = text.iter().take(40).take_while(|byte| byte.is_ascii_alphabetic()).count();
    (letters > 0 && text.get(skip_blanks(text, letters)) == Some(&b'['))
        .then(|| Name::read(&text[..letters]))
}

/// Whether a game tree opens here. Cyberoro and Nihon Ki-in leave out the first `;`.
pub fn opens_game(text: &[u8]) -> bool {
    let Some(inside) = text.strip_prefix(b"(") else { return false };
    let inside = &inside[skip_blanks(inside, 0)..];
    match inside.strip_prefix(b";") {
        Some(node) => {
            let node = &node[skip_blanks(node, 0)..];
            matches!(node.first(), None | Some(b';' | b'(' | b')'))
                || leading_property(node).is_some()
                || node.len() < 3
        }
        None => leading_property(inside).is_some_and(|name| ROOT_NAMES.contains(&name.as_bytes())),
    }
}

/// The first property of the tree that opens here.
fn opening_property(text: &[u8]) -> Option<Name> {
    let node = text.strip_prefix(b"(")?.trim_ascii_start().strip_prefix(b";")?;
    leading_property(node.trim_ascii_start())
}

/// Whether a tree opens here with `GM` or `FF`, which a variation never does.
pub fn opens_root(text: &[u8]) -> bool {
    opening_property(text).is_some_and(|name| matches!(name.as_bytes(), b"GM" | b"FF"))
}

/// Whether a tree opens here with a header, which is sign enough of SGF in the midst of another format.
pub fn opens_with_header(text: &[u8]) -> bool {
    opening_property(text).is_some_and(|name| ROOT_NAMES.contains(&name.as_bytes()))
}

/// Whether a game starts at `at` without its `(`, as in some relays from Fox.
pub fn opens_bare_game(text: &[u8], at: usize) -> bool {
    let Some(name) = text[at..].strip_prefix(b";").and_then(leading_property) else { return false };
    let starts_line = at == 0 || matches!(text[at - 1], b'\n' | b'\r');
    matches!(name.as_bytes(), b"GM" | b"FF")
        || starts_line && matches!(name.as_bytes(), b"SZ" | b"CA" | b"AP" | b"PB" | b"PW")
}

pub fn next_game(text: &[u8], from: usize) -> Option<usize> {
    memchr2_iter(b'(', b';', &text[from..])
        .map(|at| from + at)
        .find(|&at| opens_game(&text[at..]) || opens_bare_game(text, at))
}

/// Walks the tree that opens at `start`. The main line ends at the first `)`.
pub fn walk<'a>(text: &'a [u8], start: usize, line: &mut impl MainLine<'a>) -> Walked {
    let mut at = start + usize::from(text[start] == b'(');
    let mut depth = 1usize;
    let mut in_main_line = true;
    let mut has_moves = false;
    let mut name = Name::default();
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
            (has_moves, variation, name) = (true, None, Name::default());
            at += 6;
        }
        let Some(&byte) = text.get(at) else { break };
        match byte {
            b'(' => {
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
                let is_point = matches!(name.as_bytes(), b"B" | b"W" | b"AB" | b"AW" | b"AE");
                let is_name = matches!(name.as_bytes(), b"PB" | b"PW");
                let end = if is_point {
                    memchr(b']', &text[at..]).map(|n| at + n)
                } else {
                    value::end(text, at + 1, is_name)
                };
                let Some(end) = end else { break };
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
            b';' => name = Name::default(),
            letter if letter.is_ascii_alphabetic() => {
                let length =
                    text[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
                name = Name::read(&text[at..at + length]);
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

/// A file cut inside a value and joined to another makes that value end in `(;GM[1`.
fn swallowed_root(text: &[u8], open: usize, close: usize) -> Option<usize> {
    if close < open + 7 || text[close - 2] != b'[' {
        return None;
    }
    (close.saturating_sub(12).max(open)..close).find(|&at| opens_root(&text[at..]))
}
