//! Recognises move numbers, words and clock comments in PGN, eight bytes at a time.

const LOW_BITS: u64 = u64::from_ne_bytes([1; 8]);
const TOP_BITS: u64 = LOW_BITS << 7;

/// The comment that Lichess writes after every move. Its fixed length saves a search for the `}`.
pub const CLOCK: &[u8; 19] = b"{ [%clk 0:00:00] } ";

#[inline(always)]
pub fn is_clock(text: &[u8; CLOCK.len()]) -> bool {
    let has_no_brace = |&time: &[u8; 8]| at_least(u64::from_le_bytes(time), b'{') == 0;
    text[..8] == CLOCK[..8]
        && text[15..] == CLOCK[15..]
        && text[8..].first_chunk().is_some_and(has_no_brace)
}

/// Returns a mask with the top bit set in each byte of `bytes` that is at least `least`.
#[inline(always)]
fn at_least(bytes: u64, least: u8) -> u64 {
    (((bytes & !TOP_BITS) + LOW_BITS * u64::from(128 - least)) | bytes) & TOP_BITS
}

#[inline(always)]
fn first_marked(marks: u64) -> usize {
    marks.trailing_zeros() as usize / 8
}

/// Returns the length of the first word without and with the blanks after it, each at most 8.
#[inline(always)]
pub fn word_lengths(bytes: u64) -> (usize, usize) {
    let filled = at_least(bytes, b' ' + 1);
    let blank = filled ^ TOP_BITS;
    (first_marked(blank), first_marked(filled & blank << 8))
}

/// Returns the length of a move number such as `7.`, `27. ` or `127... `.
#[inline(always)]
pub fn number_length(bytes: u64) -> Option<usize> {
    let digits = at_least(bytes, b'0') & !at_least(bytes, b'9' + 1) & 0xff_ffff;
    let length = first_marked(!digits & TOP_BITS);
    let rest = bytes >> (8 * length);
    let dots = 1 + 2 * usize::from(rest & 0xff_ffff == 0x2e_2e2e);
    let space = usize::from((rest >> (8 * dots)) as u8 == b' ');
    (matches!(bytes as u8, b'1'..=b'9') && rest as u8 == b'.').then_some(length + dots + space)
}
