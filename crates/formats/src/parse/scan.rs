//! Scans bytes for blanks, lines and numbers, on behalf of every parser.

/// The most bytes that a parser may look ahead. A file's format is detected from this many bytes,
/// and a text is cut no closer than this to the end of what has been read.
pub const LOOKAHEAD: usize = 64 << 10;

pub const BOM: &[u8] = "\u{feff}".as_bytes();

/// Returns whether `byte` is white space or a control byte, such as the NULs that pad old files.
pub fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

pub fn skip_blanks(text: &[u8], from: usize) -> usize {
    text.get(from..)
        .and_then(|rest| rest.iter().position(|&byte| !is_blank(byte)))
        .map_or(text.len(), |n| from + n)
}

#[inline]
pub fn leading_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

#[inline]
pub fn leading_letters(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()
}

#[inline]
pub fn starts_line(text: &[u8], at: usize) -> bool {
    at == 0 || matches!(text[at - 1], b'\n' | b'\r')
}

pub fn has_blank_line(gap: &[u8]) -> bool {
    memchr::memchr_iter(line_break(gap), gap).nth(1).is_some()
}

pub fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

/// Returns the byte that ends the lines of `text`: LF, or CR if the text has no LF.
pub fn line_break(text: &[u8]) -> u8 {
    if memchr::memchr(b'\n', text).is_some() { b'\n' } else { b'\r' }
}

pub fn last_line_start(text: &[u8]) -> Option<usize> {
    memchr::memrchr(line_break(text), text).map(|at| at + 1)
}

/// Returns a cut in the game-free gap `start..limit`: its last line start, or `start`, but never 0.
pub fn gap_end(text: &[u8], start: usize, limit: usize) -> Option<usize> {
    let gap = text.get(start..limit)?;
    Some(start + last_line_start(gap).unwrap_or(0)).filter(|&end| end > 0)
}

/// Returns each non-blank line of `text`, trimmed and with its offset.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = skip_blanks(text, end);
        start += if text[start..].starts_with(BOM) { BOM.len() } else { 0 };
        end = line_end(text, start);
        (start < text.len()).then(|| (start, text[start..end].trim_ascii_end()))
    })
}

/// Groups the lines of `text` into records, each of which starts with the line `opening`.
pub fn records_opening_with<'a>(text: &'a [u8], opening: &[u8]) -> Vec<Vec<(usize, &'a [u8])>> {
    let mut records: Vec<Vec<_>> = Vec::new();
    // In joined files, a record may open on the last line of the one before.
    let split = |(offset, line): (usize, &'a [u8])| {
        let (before, last) = line.split_at(line.strip_suffix(opening).map_or(0, <[u8]>::len));
        [(offset, before), (offset + before.len(), last)]
            .into_iter()
            .filter(|(_, part)| !part.is_empty())
    };
    for (offset, line) in lines(text).flat_map(split) {
        match records.last_mut() {
            Some(record) if !line.eq_ignore_ascii_case(opening) => record.push((offset, line)),
            None if !line.starts_with(&opening[..1]) => {}
            _ => records.push(vec![(offset, line)]),
        }
    }
    records
}

pub fn parse_number<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    std::str::from_utf8(text).ok()?.trim().parse().ok()
}
