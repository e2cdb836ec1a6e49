//! One word of movetext, in whatever way it was typed.

use moveweave_rules::chess::{San, SanError};

use crate::header;
use crate::parse::is_blank;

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

/// The length of a space that is not ASCII at the start of `text`, a byte-order mark included.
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

/// The length of the word at the start of `text`; at least 1.
pub fn length(text: &[u8]) -> usize {
    let mut end = 1;
    while let Some(&byte) = text.get(end) {
        let continues_character = byte == 0xa0 && !text[end - 1].is_ascii();
        let is_space = is_blank(byte) || wide_space(&text[end..]).is_some() && !continues_character;
        // A check mark ends a move even where the result or the next number touches it.
        let follows_check = byte.is_ascii_digit() && b"+#!?".contains(&text[end - 1]);
        if is_space || follows_check || b"{}()[];$,*".contains(&byte) {
            break;
        }
        end += 1;
    }
    // `b8(Q)` looks like a move and a variation.
    let promotes =
        matches!(text[end - 1..], [b'1' | b'8', b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]);
    if promotes { end + 3 } else { end }
}

/// The move that `word` names, or `None` for a remark or evaluation.
pub fn read(word: &[u8], follows_number: bool) -> Result<Option<San>, SanError> {
    let translated;
    let word = if word.is_ascii() {
        word
    } else {
        let text = symbols(word);
        // `♘ f3` must not become a pawn's move.
        if text.chars().all(|c| figurine(c).is_some()) {
            return Err(SanError::Unreadable);
        }
        translated = text.chars().filter_map(ascii_notation).collect::<String>();
        translated.as_bytes()
    };
    let word = &word[word.iter().take_while(|&&byte| byte == b'.').count()..];
    match San::parse(word) {
        Ok(san) => Ok(Some(san)),
        Err(error) => {
            let letters =
                word.iter().rposition(u8::is_ascii_alphanumeric).map_or(0, |last| last + 1);
            let is_remark = REMARKS
                .iter()
                .any(|remark| word[..letters].eq_ignore_ascii_case(remark.as_bytes()));
            // After a move number, a lone `N` is a knight parted from its square.
            if letters == 0 || is_remark && !(follows_number && letters == 1) {
                Ok(None)
            } else {
                Err(error)
            }
        }
    }
}

/// Where a result starts that touches the move before it, as in `Nc60-1`.
pub fn glued_result(word: &[u8]) -> Option<usize> {
    const LONGEST_MOVE: usize = 12;
    if !matches!(word.last(), Some(b'0'..=b'2' | b'5' | 0xbd)) {
        return None;
    }
    (2..word.len().saturating_sub(2).min(LONGEST_MOVE)).find(|&at| {
        header::chess_result(&word[at..]).is_some_and(|(length, _)| at + length == word.len())
            && matches!(read(&word[..at], true), Ok(Some(_)))
    })
}

/// A word's symbols. Word processors write three of chess notation's as single bytes.
fn symbols(word: &[u8]) -> String {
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

/// What stands for a typographic symbol in ASCII notation. A variation selector stands for nothing.
fn ascii_notation(c: char) -> Option<char> {
    match c {
        '‐'..='―' | '−' => Some('-'),
        '×' => Some('x'),
        '…' => Some('.'),
        '\u{fe0e}' | '\u{fe0f}' => None,
        _ => figurine(c).or(Some(c)),
    }
}
