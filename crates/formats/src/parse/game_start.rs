//! Recognises where an SGF or a PGN game starts, in text that may hold games of both formats.

use memchr::{memchr2_iter, memmem};

use super::scan::{skip_blanks, starts_line};
use crate::limits::MAX_NAME_LETTERS;

/// The start of the one tag that suffices to identify a PGN game inside another format.
const EVENT_TAG: &[u8] = b"[Event \"";

pub fn opens_pgn_event(text: &[u8]) -> bool {
    text.starts_with(EVENT_TAG)
}

/// Returns the offset of the next PGN `Event` tag at or after `from`.
pub fn next_pgn_event(text: &[u8], from: usize) -> Option<usize> {
    memmem::find(&text[from..], EVENT_TAG).map(|at| from + at)
}

/// The name of an SGF property, without the lower-case letters that `FF[1]` to `FF[3]` allow in it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SgfPropertyName {
    letters: [u8; MAX_NAME_LETTERS],
    length: u8,
}

impl SgfPropertyName {
    #[inline]
    pub fn read(word: &[u8]) -> Self {
        let mut name = Self::default();
        // Some people type a short property name entirely in lower case.
        let is_small = word.len() <= 2 && word.iter().all(u8::is_ascii_lowercase);
        let letters = word.iter().filter(|letter| is_small || letter.is_ascii_uppercase());
        for letter in letters.take(MAX_NAME_LETTERS) {
            name.letters[usize::from(name.length)] = letter.to_ascii_uppercase();
            name.length += 1;
        }
        name
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.letters[..self.length.into()]
    }
}

/// The SGF properties that belong in the root node of a game.
const ROOT_NAMES: [&[u8]; 16] = [
    b"GM", b"FF", b"SZ", b"CA", b"AP", b"EV", b"TE", b"RD", b"DT", b"PB", b"PW", b"GN", b"KM",
    b"KO", b"RE", b"PC",
];

/// Returns the name of the SGF property at the start of `text`.
fn leading_property(text: &[u8]) -> Option<SgfPropertyName> {
    let letters = text.iter().take(40).take_while(|byte| byte.is_ascii_alphabetic()).count();
    (letters > 0 && text.get(skip_blanks(text, letters)) == Some(&b'['))
        .then(|| SgfPropertyName::read(&text[..letters]))
}

/// Returns whether `text` starts with an SGF game. Cyberoro and Nihon Ki-in omit the first `;`.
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

/// Returns the first property of the SGF tree at the start of `text`.
fn opening_property(text: &[u8]) -> Option<SgfPropertyName> {
    let node = text.strip_prefix(b"(")?.trim_ascii_start().strip_prefix(b";")?;
    leading_property(node.trim_ascii_start())
}

/// Returns whether `text` starts with an SGF tree that opens with `GM` or `FF`, unlike a variation.
pub fn opens_sgf_root(text: &[u8]) -> bool {
    opening_property(text).is_some_and(|name| matches!(name.as_bytes(), b"GM" | b"FF"))
}

/// Returns whether `text` starts with an SGF tree whose first property is a header. That suffices
/// to identify SGF inside another format.
pub fn opens_sgf_with_header(text: &[u8]) -> bool {
    opening_property(text).is_some_and(|name| ROOT_NAMES.contains(&name.as_bytes()))
}

/// Returns whether an SGF game without its `(` starts at `at`, as in some live games from Fox.
pub fn opens_bare_sgf_game(text: &[u8], at: usize) -> bool {
    let Some(name) = text[at..].strip_prefix(b";").and_then(leading_property) else { return false };
    matches!(name.as_bytes(), b"GM" | b"FF")
        || starts_line(text, at) && matches!(name.as_bytes(), b"SZ" | b"CA" | b"AP" | b"PB" | b"PW")
}

/// Returns the offset of the next SGF game at or after `from`, with or without its `(`.
pub fn next_sgf_game(text: &[u8], from: usize) -> Option<usize> {
    memchr2_iter(b'(', b';', &text[from..])
        .map(|at| from + at)
        .find(|&at| opens_sgf_game(&text[at..]) || opens_bare_sgf_game(text, at))
}
