//! The record formats: telling them by content, and turning their text into checked games.

mod gib;
mod go_record;
mod ngf;
mod pgn;
mod sgf;
mod typed;
mod ugf;

use moveweave_rules::Game;
pub use typed::{game_from_moves, parse_line};

use crate::Refusal;

/// What a parser made of one record.
pub type Parsed = Result<Game, Refusal>;

/// How far any decision may look ahead. A file's format is told from this much of it, and a text
/// is cut only this far before the end of what has been read.
pub(crate) const LOOKAHEAD: usize = 64 << 10;

const BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Sgf,
    Pgn,
    Gib,
    Ngf,
    Ugf,
}

impl Format {
    /// The format of a file that starts like this, if it holds game records.
    pub fn detect(text: &[u8]) -> Option<Self> {
        let text = text.strip_prefix(BOM).unwrap_or(text);
        let text = &text[..text.len().min(LOOKAHEAD)];
        let mut checked = skip_blanks(text, 0);
        for (number, (offset, line)) in lines(text).enumerate() {
            // Records may follow prose, as in a mail, but not the header of an image.
            if text[std::mem::replace(&mut checked, offset)..offset]
                .iter()
                .any(|byte| matches!(byte, 0..=8 | 14..=26))
            {
                return None;
            }
            let (from_here, is_first) = (&text[offset..], number == 0);
            let tests = [
                (sgf::starts_file as fn(&[u8], bool) -> bool, Self::Sgf),
                (pgn::starts_file, Self::Pgn),
                (gib::starts_file, Self::Gib),
                (ugf::starts_file, Self::Ugf),
            ];
            if let Some((_, format)) = tests.iter().find(|(starts, _)| starts(from_here, is_first))
            {
                return Some(*format);
            }
            if ngf::shows_format(text, number, line) {
                return Some(Self::Ngf);
            }
        }
        None
    }

    /// Every record of `text`. `is_cut_off` says that the file broke off at its end.
    pub fn parse(self, text: &[u8], is_cut_off: bool) -> Vec<Parsed> {
        self.parse_keeping(text, is_cut_off, true)
    }

    /// Without `keeps_tags` a game has all its fields, but may lack the headers as written.
    pub(crate) fn parse_keeping(
        self,
        text: &[u8],
        is_cut_off: bool,
        keeps_tags: bool,
    ) -> Vec<Parsed> {
        match self {
            Self::Sgf => sgf::parse(text, is_cut_off, keeps_tags),
            Self::Pgn => pgn::parse_from(text, 0, is_cut_off, keeps_tags),
            _ if is_cut_off => vec![Err(Refusal::cut_off(text.len()))],
            Self::Gib => gib::parse(text),
            Self::Ngf => vec![ngf::parse(text)],
            Self::Ugf => ugf::parse(text),
        }
    }

    /// A late place at which `text`, which starts between games, can be cut between games.
    pub fn cut(self, text: &[u8]) -> Option<usize> {
        let limit = text.len().checked_sub(LOOKAHEAD)?;
        match self {
            Self::Sgf => sgf::cut(text, limit),
            Self::Pgn => pgn::cut(text, limit),
            Self::Gib | Self::Ngf | Self::Ugf => None,
        }
    }

    /// The first likely start of a game in `text`, which starts in the middle of one.
    pub(crate) fn resume(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Sgf => sgf::resume(text),
            Self::Pgn => pgn::resume(text),
            Self::Gib | Self::Ngf | Self::Ugf => None,
        }
    }
}

/// White space, and the NUL and end-of-file bytes that pad old files.
fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

fn skip_blanks(text: &[u8], from: usize) -> usize {
    text.get(from..)
        .and_then(|rest| rest.iter().position(|&byte| !is_blank(byte)))
        .map_or(text.len(), |n| from + n)
}

fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}

/// The lines that are not blank, trimmed, each with its offset.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = skip_blanks(text, end);
        start += if text[start..].starts_with(BOM) { BOM.len() } else { 0 };
        end = line_end(text, start);
        (start < text.len()).then(|| (start, text[start..end].trim_ascii_end()))
    })
}

/// The lines of each record, in a format whose records each open with a line of their own.
fn records_opening_with<'a>(text: &'a [u8], opening: &[u8]) -> Vec<Vec<(usize, &'a [u8])>> {
    let mut records: Vec<Vec<_>> = Vec::new();
    for (offset, line) in lines(text) {
        match records.last_mut() {
            Some(record) if !line.eq_ignore_ascii_case(opening) => record.push((offset, line)),
            None if !line.starts_with(&opening[..1]) => {}
            _ => records.push(vec![(offset, line)]),
        }
    }
    records
}

fn number<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    std::str::from_utf8(text).ok()?.trim().parse().ok()
}

/// The byte that ends lines. A text without line feeds has carriage returns for them.
pub(crate) fn line_break(text: &[u8]) -> u8 {
    if memchr::memchr(b'\n', text).is_some() { b'\n' } else { b'\r' }
}
