//! The fast path: move numbers, common moves and comments, as programs export them.

use moveweave_rules::AnnotationLevel;
use moveweave_rules::chess::San;

use super::{Movetext, annotation_of, boundary};
use crate::limits::MAX_MOVES;
use crate::parse::is_blank;

const EACH_BYTE: u64 = u64::from_ne_bytes([1; 8]);
const TOP_BITS: u64 = EACH_BYTE << 7;

/// Reads on until something needs a closer look.
pub fn read(movetext: &mut Movetext<'_>) {
    pulp::Arch::new().dispatch(PlainRun(movetext));
}

/// Compiled for each set of instructions, for the sake of those on bits.
struct PlainRun<'a, 'b>(&'a mut Movetext<'b>);

impl pulp::WithSimd for PlainRun<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        let Movetext { text, position, moves, number_end, annotation, .. } = self.0;
        let (text, mut at) = (*text, self.0.at);
        while let Some(&window) = text.get(at..).and_then(|rest| rest.first_chunk::<8>()) {
            let bytes = u64::from_le_bytes(window);
            if window[0].is_ascii_alphabetic() && moves.len() < MAX_MOVES {
                let (length, with_blanks) = word_lengths(bytes);
                let played = position.play_common(window, length).or_else(|| {
                    let castles = length == 3 && window.starts_with(b"O-O");
                    castles.then(|| position.play(San::Castle { king_side: true }).ok())?
                });
                let Some(mv) = played else { break };
                moves.push(mv);
                at += with_blanks;
            } else if let Some(length) =
                number_length(bytes).filter(|_| moves.len() < 2 || window[..2] != *b"1.")
            {
                at += length;
                *number_end = at;
            } else if text[at..].first_chunk().is_some_and(is_clock) {
                *annotation = AnnotationLevel::Automatic.max(*annotation);
                at += CLOCK.len();
            } else if is_blank(window[0]) {
                at += 1;
            } else if window[0] == b'{'
                && let Ok(close) = boundary::comment_end(text, at)
            {
                *annotation = annotation_of(&text[at + 1..close]).max(*annotation);
                at = close + 1;
            } else {
                break;
            }
        }
        self.0.at = at;
    }
}

/// Lichess writes such a comment after every move. To know its length saves waiting for a search.
const CLOCK: &[u8; 19] = b"{ [%clk 0:00:00] } ";

#[inline(always)]
fn is_clock(text: &[u8; CLOCK.len()]) -> bool {
    let has_no_brace = |&time: &[u8; 8]| at_least(u64::from_le_bytes(time), b'{') == 0;
    text[..8] == CLOCK[..8]
        && text[15..] == CLOCK[15..]
        && text[8..].first_chunk().is_some_and(has_no_brace)
}

/// The top bit of each byte that is at least `least`.
#[inline(always)]
fn at_least(bytes: u64, least: u8) -> u64 {
    (((bytes & !TOP_BITS) + EACH_BYTE * u64::from(128 - least)) | bytes) & TOP_BITS
}

#[inline(always)]
fn first_marked(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}

/// The length of the first word, 8 if it does not end here, and that with the blanks after it.
#[inline(always)]
fn word_lengths(bytes: u64) -> (usize, usize) {
    let filled = at_least(bytes, b' ' + 1);
    let blank = filled ^ TOP_BITS;
    (first_marked(blank), first_marked(filled & blank << 8))
}

/// The length of `7.`, `27. ` or `127... `.
#[inline(always)]
fn number_length(bytes: u64) -> Option<usize> {
    let digits = at_least(bytes, b'0') & !at_least(bytes, b'9' + 1) & 0xff_ffff;
    let length = first_marked(!digits & TOP_BITS);
    let rest = bytes >> (8 * length);
    let dots = 1 + 2 * usize::from(rest & 0xff_ffff == 0x2e_2e2e);
    let space = usize::from((rest >> (8 * dots)) as u8 == b' ');
    (matches!(bytes as u8, b'1'..=b'9') && rest as u8 == b'.').then_some(length + dots + space)
}
