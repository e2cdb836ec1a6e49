//! The record formats: telling them by content, and turning their text into checked games.

mod game_start;
mod gib;
mod go_record;
mod joined;
mod mixed;
mod ngf;
mod overlong;
mod own_text;
mod pgn;
mod setup;
mod sgf;
pub mod table;
mod typed;
mod ugf;

use std::ops::Range;
use std::sync::Arc;

use moveweave_rules::Game;
pub(crate) use overlong::Overlong;
pub use own_text::{GameText, Notation, NoteCounts};
pub use sgf::marked_area;
pub use typed::{game_from_moves, parse_line};

use self::table::{ColumnNames, csv, json};
use crate::header::DateOrders;
use crate::{Charset, ParseFailure};

/// What a parser made of one record.
pub type Parsed = Result<Game, ParseFailure>;

/// How far any decision may look ahead. A file's format is told from this much of it, and a text
/// is cut only this far before the end of what has been read.
pub(crate) const LOOKAHEAD: usize = 64 << 10;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// How to read records.
#[derive(Debug, Clone, Copy, Default)]
pub struct ParseSettings {
    /// Without it a game has all its fields, but may lack the headers as written.
    pub keeps_tags: bool,
    /// The charset of the text, where it needs no guess.
    pub charset: Option<Charset>,
    /// What a table's column of dates says of the order of day, month and year.
    pub date_orders: DateOrders,
}

/// Where a game was first read, as a corpus or a table remembers it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameOrigin {
    pub file: Arc<str>,
    pub game_index: u64,
}

/// Where a record lies in its text.
pub struct RecordSpan {
    pub span: Range<usize>,
    pub notation: Notation,
    pub origin: Option<GameOrigin>,
}

impl RecordSpan {
    fn of(span: Range<usize>, notation: Notation) -> Self {
        Self { span, notation, origin: None }
    }

    fn row(span: Range<usize>, origin: Option<GameOrigin>) -> Self {
        Self { span, notation: Notation::Other, origin }
    }

    /// Of a record that is some lines.
    fn of_lines(lines: &[(usize, &[u8])]) -> Self {
        let ends = lines.first().zip(lines.last());
        let span = ends.map_or(0..0, |((start, _), (offset, last))| *start..offset + last.len());
        Self::of(span, Notation::Other)
    }
}

/// Takes each record of a text in turn.
pub(crate) type Receiver<'a> = &'a mut dyn FnMut(Parsed, RecordSpan);
/// Takes the record of a table's row.
pub(crate) type RowReceiver<'a> = &'a mut dyn FnMut(Parsed, Option<GameOrigin>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Format {
    Sgf,
    /// SGF nodes after an id, one game a line.
    SgfLines,
    Pgn,
    Gib,
    Ngf,
    Ugf,
    Csv(Arc<csv::Layout>),
    /// Objects of JSON: one a line, or in lists.
    Json(ColumnNames),
}

impl Format {
    /// The format of a file that starts like this, if it holds game records.
    pub fn detect(text: &[u8]) -> Option<Self> {
        Self::detect_with(text, &ColumnNames::default()).map(|(_, format)| format)
    }

    /// Returns also where the line starts that shows the format.
    pub(crate) fn detect_with(text: &[u8], names: &ColumnNames) -> Option<(usize, Self)> {
        let text = &text[..text.len().min(LOOKAHEAD)];
        let mut checked = skip_blanks(text, 0);
        for (number, (offset, line)) in lines(text).enumerate() {
            // Records may follow prose, as in a mail, but not the header of an image.
            if text[std::mem::replace(&mut checked, offset).min(offset)..offset]
                .iter()
                .any(|byte| matches!(byte, 0..=8 | 14..=26))
            {
                return None;
            }
            if ngf::shows_format(text, number, line) {
                return Some((offset, Self::Ngf));
            }
            if let Some(format) = Self::opening_at(text, offset, number, names) {
                return Some((offset, format));
            }
        }
        None
    }

    /// Returns the format that opens with the line at `offset`, the `number`th of `text`.
    fn opening_at(text: &[u8], offset: usize, number: usize, names: &ColumnNames) -> Option<Self> {
        let (from_here, is_first) = (&text[offset..], number == 0);
        if json::starts_file(from_here, is_first, names) {
            return Some(Self::Json(names.clone()));
        }
        let tests = [
            (sgf::starts_file as fn(&[u8], bool) -> bool, Self::Sgf),
            (sgf::starts_file_of_lines, Self::SgfLines),
            (pgn::starts_file, Self::Pgn),
            (gib::starts_file, Self::Gib),
            (ugf::starts_file, Self::Ugf),
        ];
        let found = tests.into_iter().find(|(test, _)| test(from_here, is_first));
        let table = || Some(Self::Csv(csv::Layout::detect(text, offset, number, names)?.into()));
        found.map(|(_, format)| format).or_else(table)
    }

    /// Tells `orders` of each date in a table's text.
    pub(crate) fn learn_dates(&self, text: &[u8], orders: &mut DateOrders) {
        match self {
            Self::Csv(layout) => layout.learn_dates(text, orders),
            Self::Json(_) => json::learn_dates(text, orders),
            _ => {}
        }
    }

    /// The length of what stands before the records of a file: a table's title and header.
    pub fn preamble(&self) -> usize {
        if let Self::Csv(layout) = self { layout.first_row } else { 0 }
    }

    /// Where, up to `limit`, a table with other columns is joined to `text`. The preamble of its
    /// format counts from the start of `text`.
    pub(crate) fn next_table(&self, text: &[u8], limit: usize) -> Option<(usize, Self)> {
        let Self::Csv(layout) = self else { return None };
        let (header, next) = layout.next_table(text, limit)?;
        Some((header, Self::Csv(next.into())))
    }

    /// Every record of `text`, which lacks the preamble. `is_cut_off` says that the file broke off
    /// at its end.
    pub fn parse(&self, text: &[u8], is_cut_off: bool) -> Vec<Parsed> {
        let mut all = Vec::new();
        let settings = ParseSettings { keeps_tags: true, ..ParseSettings::default() };
        self.read(text, is_cut_off, settings, &ColumnNames::default(), &mut |parsed, _| {
            all.push(parsed)
        });
        all
    }

    /// Gives `receive` each record, and refuses any text of another format that is joined to them.
    pub fn read(
        &self,
        text: &[u8],
        is_cut_off: bool,
        settings: ParseSettings,
        names: &ColumnNames,
        receive: Receiver<'_>,
    ) {
        let mut watch = joined::Watch::new(self, text, names, receive);
        self.read_records(text, is_cut_off, settings, &mut |parsed, place| {
            watch.pass(parsed, place)
        });
        watch.finish();
    }

    fn read_records(
        &self,
        text: &[u8],
        is_cut_off: bool,
        settings: ParseSettings,
        receive: Receiver<'_>,
    ) {
        let records = match self {
            Self::Csv(layout) => return layout.read(text, is_cut_off, settings, receive),
            Self::Json(names) => return json::read(text, names, settings, receive),
            Self::Sgf => mixed::parse_sgf(text, is_cut_off, settings),
            Self::SgfLines => sgf::parse_lines(text, is_cut_off, settings),
            Self::Pgn => {
                let games = mixed::parse_pgn(text, 0, is_cut_off, settings);
                return games.for_each(|(parsed, place)| receive(parsed, place));
            }
            Self::Gib => gib::parse(text, settings),
            Self::Ugf => ugf::parse(text, is_cut_off, settings),
            Self::Ngf if is_cut_off => {
                vec![(
                    Err(ParseFailure::cut_off(text.len())),
                    RecordSpan::of(0..text.len(), Notation::Other),
                )]
            }
            Self::Ngf => ngf::parse(text, settings),
        };
        records.into_iter().for_each(|(parsed, place)| receive(parsed, place));
    }

    /// A late place at which `text`, which starts between games, can be cut between games.
    pub fn cut(&self, text: &[u8]) -> Option<usize> {
        let limit = text.len().checked_sub(LOOKAHEAD)?;
        let last_opening = |opening: &[u8]| {
            let openings =
                lines(&text[..limit]).filter(|(_, line)| line.eq_ignore_ascii_case(opening));
            openings.skip(1).last().map(|(offset, _)| offset)
        };
        match self {
            Self::Sgf => mixed::cut_sgf(text, limit),
            Self::Pgn => mixed::cut_pgn(text, limit),
            Self::Csv(layout) => layout.cut(text, limit),
            Self::Json(names) => json::cut(text, limit, names),
            Self::SgfLines => last_line_start(&text[..limit]),
            Self::Gib => last_opening(gib::OPENING),
            Self::Ugf => last_opening(ugf::OPENING),
            Self::Ngf => None,
        }
    }
}

fn last_line_start(text: &[u8]) -> Option<usize> {
    memchr::memrchr(line_break(text), text).map(|at| at + 1)
}

/// A late place to cut, where no game lies between `start` and `limit`.
fn gap_end(text: &[u8], start: usize, limit: usize) -> Option<usize> {
    let gap = text.get(start..limit)?;
    Some(start + last_line_start(gap).unwrap_or(0)).filter(|&end| end > 0)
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

fn number<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    std::str::from_utf8(text).ok()?.trim().parse().ok()
}

/// The byte that ends lines. A text without line feeds has carriage returns for them.
pub fn line_break(text: &[u8]) -> u8 {
    if memchr::memchr(b'\n', text).is_some() { b'\n' } else { b'\r' }
}
