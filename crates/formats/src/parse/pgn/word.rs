//! Parses one word of PGN movetext, in any of the ways that people type moves.

use moveweave_rules::chess::{SanMove, SanMoveError};

use crate::header;
use crate::parse::scan::{is_blank, leading_digits};

/// Words that annotate a move and change nothing. `N` marks a novelty, and `D` a diagram.
const REMARKS: [&str; 17] = [
    "n",
    "tn",
    "d",
    "rr",
    "e.p",
    "ep",
    "ch",
    "check",
    "mate",
    "checkmate",
    "stalemate",
    "white",
    "black",
    "resigns",
    "resigned",
    "draw",
    "drawn",
];

/// Returns the length of a non-ASCII space or a byte-order mark at the start of `text`.
pub fn wide_space(text: &[u8]) -> Option<usize> {
    match text {
        [0xa0, ..] => Some(1),
        [0xc2, 0xa0, ..] => Some(2),
        [0xef, 0xbb, 0xbf, ..]
        | [0xe2, 0x80, 0x80..=0x8b | 0xa8..=0xaf, ..]
        | [0xe3, 0x80, 0x80, ..] => Some(3),
        _ => None,
    }
}

/// Returns the length of the word at the start of `text`, which is at least 1.
pub fn length(text: &[u8]) -> usize {
    let mut end = 1;
    while let Some(&byte) = text.get(end) {
        let continues_character = byte == 0xa0 && !text[end - 1].is_ascii();
        let is_space = is_blank(byte) || wide_space(&text[end..]).is_some() && !continues_character;
        // A `+`, `#`, `!` or `?` ends a move even if the result or the next number touches it.
        let follows_check = byte.is_ascii_digit() && b"+#!?".contains(&text[end - 1]);
        if is_space || follows_check || b"{}()[];$,*".contains(&byte) {
            break;
        }
        end += 1;
    }
    // The promotion `b8(Q)` is one word, though it looks like a move and a variation.
    let promotes =
        matches!(text[end - 1..], [b'1' | b'8', b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]);
    if promotes { end + 3 } else { end }
}

/// Returns the move that `word` names, or `None` for a remark or an evaluation.
pub fn read(word: &[u8], follows_number: bool) -> Result<Option<SanMove>, SanMoveError> {
    let translated;
    let word = if word.is_ascii() {
        word
    } else {
        let text = decode_word(word);
        // `♘ f3` must not become a pawn's move.
        if text.chars().all(|c| figurine(c).is_some()) {
            return Err(SanMoveError::Unreadable);
        }
        translated = text.chars().filter_map(ascii_notation).collect::<String>();
        translated.as_bytes()
    };
    let word = &word[word.iter().take_while(|&&byte| byte == b'.').count()..];
    match SanMove::parse(word) {
        Ok(san) => Ok(Some(san)),
        Err(error) => {
            let letters =
                word.iter().rposition(u8::is_ascii_alphanumeric).map_or(0, |last| last + 1);
            let is_remark = REMARKS
                .iter()
                .any(|remark| word[..letters].eq_ignore_ascii_case(remark.as_bytes()));
            // After a move number, a lone `N` is a knight separated from its square.
            if letters == 0 || is_remark && !(follows_number && letters == 1) {
                Ok(None)
            } else {
                Err(error)
            }
        }
    }
}

/// Returns the offset of a result that touches the move before it, as in `Nc60-1`.
pub fn attached_result(word: &[u8]) -> Option<usize> {
    const LONGEST_MOVE: usize = 12;
    if !matches!(word.last(), Some(b'0'..=b'2' | b'5' | 0xbd)) {
        return None;
    }
    (2..word.len().saturating_sub(2).min(LONGEST_MOVE)).find(|&at| {
        header::chess_result(&word[at..]).is_some_and(|(length, _)| at + length == word.len())
            && matches!(read(&word[..at], true), Ok(Some(_)))
    })
}

/// Decodes `word` as UTF-8, accepting the Windows-1252 bytes for dashes, `×` and `…` as well.
fn decode_word(word: &[u8]) -> String {
    let single = |byte: &u8| match byte {
        0x96 | 0x97 => '–',
        0xd7 => '×',
        0x85 => '…',
        _ => char::REPLACEMENT_CHARACTER,
    };
    word.utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(single)))
        .collect()
}

fn figurine(c: char) -> Option<char> {
    ('♔'..='♟')
        .contains(&c)
        .then(|| ['K', 'Q', 'R', 'B', 'N', 'P'][(c as usize - '♔' as usize) % 6])
}

/// Returns the ASCII form of a typographic symbol, or `None` for a Unicode variation selector.
fn ascii_notation(c: char) -> Option<char> {
    match c {
        '‐'..='―' | '−' => Some('-'),
        '×' => Some('x'),
        '…' => Some('.'),
        '\u{fe0e}' | '\u{fe0f}' => None,
        _ => figurine(c).or(Some(c)),
    }
}

/// Returns the length of a move number, which may end in any number of dots or in a `)`.
pub fn move_number_length(text: &[u8]) -> Option<usize> {
    let digits = leading_digits(text);
    match text.get(digits) {
        Some(b')') => Some(digits + 1),
        Some(b'-' | b'/') => None,
        _ => Some(digits + text[digits..].iter().take_while(|&&byte| byte == b'.').count()),
    }
}
