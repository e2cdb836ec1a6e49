//! Reads the symbols with which annotators judge moves and positions.

use super::visitor::MovetextVisitor;
use crate::parse::scan::{leading_digits, parse_number};

/// The symbols that have a numeric annotation glyph (NAG), with the longer spellings first.
const SYMBOLS: [(&str, u8); 24] = [
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("!", 1),
    ("?", 2),
    ("□", 7),
    ("+/=", 14),
    ("+=", 14),
    ("⩲", 14),
    ("=/+", 15),
    ("=+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("+−", 18),
    ("-+", 19),
    ("=", 10),
    ("∞", 13),
    ("TN", 146),
    ("N", 146),
];

/// Visits the NAG at the start of `text`, which is a `$`, and returns its length.
pub fn visit_nag(text: &[u8], visitor: &mut impl MovetextVisitor) -> usize {
    let length = 1 + leading_digits(&text[1..]);
    match parse_number(&text[1..length]) {
        Some(nag) => visitor.nag(nag),
        None => visitor.remark(&text[..length]),
    }
    length
}

/// Visits a word that is no move, or the end of a move's word: as NAGs as far as it consists of
/// known symbols, and else as a remark.
pub fn visit_symbols(mut text: &[u8], visitor: &mut impl MovetextVisitor) {
    // The one symbol that Windows-1252 has is `±`.
    if text == b"\xb1" {
        text = "±".as_bytes();
    }
    while let Some((symbol, nag)) = SYMBOLS.iter().find(|(it, _)| text.starts_with(it.as_bytes())) {
        visitor.nag(*nag);
        text = &text[symbol.len()..];
    }
    if !is_punctuation(text) {
        visitor.remark(text);
    }
}

/// Returns whether a word is only the dots that stand for a move.
pub fn is_punctuation(word: &[u8]) -> bool {
    word.iter().all(|&byte| byte == b'.') || word == "…".as_bytes() || word == b"\x85"
}

/// Returns the symbols at the end of a move's word, after any sign of check or mate.
pub fn symbols_after_move(word: &[u8], gives_check: impl FnOnce() -> bool) -> &[u8] {
    let word = word.strip_suffix(b".").unwrap_or(word);
    let novelty = if word.ends_with(b"!N") { 2 } else { 0 };
    let last_of_move = word[..word.len() - novelty].iter().rposition(u8::is_ascii_alphanumeric);
    let mut rest = &word[last_of_move.map_or(word.len(), |last| last + 1)..];
    if rest.is_empty() {
        return rest;
    }

    // A promotion may end in a bracket or a figurine.
    rest = rest.strip_prefix(b")").unwrap_or(rest);
    if let [0xe2, 0x99, _, after @ ..] | [b'=', 0xe2, 0x99, _, after @ ..] = rest {
        rest = after;
    }
    // Without a check, the `+` of `Nf3+=` belongs to the symbol.
    let signs = rest.iter().take_while(|byte| b"+#".contains(byte)).count();
    let may_be_symbol = matches!(rest[signs..], [b'=' | b'-' | b'/' | 0xe2, ..]) && signs > 0;
    &rest[if may_be_symbol && (signs > 1 || !gives_check()) { signs - 1 } else { signs }..]
}
