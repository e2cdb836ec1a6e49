//! Recognising where an SGF or a PGN game starts, in text that may hold games of both formats.

use memchr::{memchr2_iter, memmem};

use super::skip_blanks;
use crate::limits::MAX_NAME_LETTERS;

/// The tag that is sign enough of PGN in the midst of another format.
const EVENT_TAG: &[u8] = b"[Event \"";

/// Whether a PGN game opens here with its `Event` tag.
pub fn opens_pgn_event(text: &[u8]) -> bool {
    text.starts_with(EVENT_TAG)
}

/// Where the next PGN game opens with its `Event` tag.
pub fn next_pgn_event(text: &[u8], from: usize) -> Option<usize> {
    memmem::find(&text[from..], EVENT_TAG).map(|at| from + at)
}

/// An SGF property's name: its capitals, as FF[1] to FF[3] allow small letters between them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct PropertyName {
    letters: [u8; MAX_NAME_LETTERS],
    length: u8,
}

impl PropertyName {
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

/// Properties that stand in the root node of a game.
const ROOT_NAMES: [&[u8]; 16] = [
    b"GM", b"FF", b"SZ", b"CA", b"AP", b"EV", b"TE", b"RD", b"DT", b"PB", b"PW", b"GN", b"KM",
    b"KO", b"RE", b"PC",
];

/// The name of the property at the start of `text`.
fn leading_property(text: &[u8]) -> Option<PropertyName> {
    let letters = text.iter().take(40).take_while(|byte| byte.is_ascii_alphabetic()).count();
    (letters > 0 && text.get(skip_blanks(text, letters)) == Some(&b'['))
        .then(|| PropertyName::read(&text[..letters]))
}

/// Whether a game tree opens here. Cyberoro and Nihon Ki-in leave out the first `;`.
pub fn opens_sgf_game(text: &[u8]) -> bool {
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
fn opening_property(text: &[u8]) -> Option<PropertyName> {
    let node = text.strip_prefix(b"(")?.trim_ascii_start().strip_prefix(b";")?;
    leading_property(node.trim_ascii_start())
}

/// Whether a tree opens here with `GM` or `FF`, which a variation never does.
pub fn opens_sgf_root(text: &[u8]) -> bool {
    opening_property(text).is_some_and(|name| matches!(name.as_bytes(), b"GM" | b"FF"))
}

/// Whether a tree opens here with a header, which is sign enough of SGF in the midst of another
/// format.
pub fn opens_sgf_with_header(text: &[u8]) -> bool {
    opening_property(text).is_some_and(|name| ROOT_NAMES.contains(&name.as_bytes()))
}

/// Whether a game starts at `at` without its `(`, as in some relays from Fox.
pub fn opens_bare_sgf_game(text: &[u8], at: usize) -> bool {
    let Some(name) = text[at..].strip_prefix(b";").and_then(leading_property) else { return false };
    let starts_line = at == 0 || matches!(text[at - 1], b'\n' | b'\r');
    matches!(name.as_bytes(), b"GM" | b"FF")
        || starts_line && matches!(name.as_bytes(), b"SZ" | b"CA" | b"AP" | b"PB" | b"PW")
}

/// Where the next SGF game opens, with its `(` or without.
pub fn next_sgf_game(text: &[u8], from: usize) -> Option<usize> {
    memchr2_iter(b'(', b';', &text[from..])
        .map(|at| from + at)
        .find(|&at| opens_sgf_game(&text[at..]) || opens_bare_sgf_game(text, at))
}
