//! Parses CSV tables of games, as spreadsheets save them and people type them.

use std::borrow::Cow;

use super::column::{ColumnRole, MovesColumnChoice, MovesColumnNameKind};
use super::csv_rows::{
    CsvQuoteError, CsvRow, CsvRows, SEPARATORS, is_code_fence, without_formula_guard,
};
use super::row::{NamedTableCell, read_row};
use crate::ParseFailure;
use crate::charset::TextDecoder;
use crate::header::DayMonthYearOrders;
use crate::parse::scan::gap_end;
use crate::parse::types::{ParseSettings, RecordReceiver, RecordSpan};

/// The most lines of titles and notes that may precede the header row.
pub const MAX_TITLE_LINES: usize = 50;
/// The number of rows that are examined to confirm that a line is their header.
const SAMPLE_ROWS: usize = 10;

#[derive(Debug, PartialEq, Eq)]
pub struct CsvLayout {
    separator: u8,
    names: Vec<Vec<u8>>,
    columns: Vec<ColumnRole>,
    choice: MovesColumnChoice,
    /// The most cells in a row. Some programs end every row but the header with a separator.
    width: usize,
    /// The offset of the first row after the header.
    pub first_row: usize,
}

impl CsvLayout {
    /// Returns the layout whose header is the line at `offset`, after `number` non-blank lines.
    pub fn detect(
        text: &[u8],
        offset: usize,
        number: usize,
        choice: &MovesColumnChoice,
    ) -> Option<Self> {
        if number > MAX_TITLE_LINES {
            return None;
        }
        // Lines come trimmed, but a tab at the start is a column without a name.
        let offset =
            offset - text[..offset].iter().rev().take_while(|&&byte| byte == b'\t').count();
        let layouts = SEPARATORS
            .into_iter()
            .filter_map(|separator| Self::with(separator, text, offset, choice));
        layouts.max_by_key(|layout| layout.columns.len())
    }

    fn with(separator: u8, text: &[u8], at: usize, choice: &MovesColumnChoice) -> Option<Self> {
        let mut rows = CsvRows { text, at, separator };
        let names: Vec<_> = rows.next()?.cells.ok()?.into_iter().map(Cow::into_owned).collect();
        let columns: Vec<_> =
            names.iter().map(|name| choice.column(&String::from_utf8_lossy(name))).collect();
        if !columns.iter().any(ColumnRole::is_moves) {
            return None;
        }
        let first_row = rows.at;
        let sample: Vec<_> = rows.take(SAMPLE_ROWS).collect();
        let usual = sample.iter().filter_map(|row| Some(row.cells.as_ref().ok()?.len())).min();
        let width = usual.filter(|_| sample.len() > 1).unwrap_or(0).max(columns.len());
        let choice = choice.clone();
        let layout = Self { separator, names, columns, choice, width, first_row };
        (layout.choice.sequences.is_some() || layout.fits(&sample)).then_some(layout)
    }

    /// Returns whether the sampled rows hold games. Prose may have the word `moves` between commas,
    /// and an index of files may have a count of moves under that name.
    fn fits(&self, sample: &[CsvRow<'_>]) -> bool {
        let mut rows = sample.iter().filter_map(|row| row.cells.as_ref().ok());
        if let [column] = self.columns[..] {
            // Under the heading `Moves`, one game may also be typed over several lines.
            let goes_on = |cell: &[u8]| matches!(cell, [b'[' | b'(' | b'2'..=b'9', ..]);
            let is_named = column != ColumnRole::Moves(MovesColumnNameKind::Other);
            return is_named && !sample.is_empty() && rows.all(|cells| !goes_on(&cells[0]));
        }
        let mut has_game = false;
        let mut has_empty = false;
        let mut has_other = false;
        for cells in rows.filter(|cells| 2 * cells.len() > self.columns.len()) {
            for (column, cell) in self.columns.iter().zip(cells) {
                match column {
                    ColumnRole::Moves(name) if cell.is_empty() => has_empty |= name.holds_moves(""),
                    ColumnRole::Moves(name) if name.holds_moves(&String::from_utf8_lossy(cell)) => {
                        has_game = true
                    }
                    ColumnRole::Moves(_) => has_other = true,
                    _ => {}
                }
            }
        }
        // The first row may be longer than the text that is examined.
        let shows_nothing =
            matches!(sample, [] | [CsvRow { cells: Err(CsvQuoteError::NeverClosed), .. }, ..]);
        has_game || has_empty && !has_other || shows_nothing
    }

    pub fn read(
        &self,
        text: &[u8],
        is_cut_off: bool,
        settings: ParseSettings,
        receive: RecordReceiver<'_>,
    ) {
        let rows: Vec<_> = self.rows(text).collect();
        // A table has one charset, which is guessed from all rows. Header columns get their own
        // decoder, so that a stray byte among the moves or remarks cannot change the names.
        let [header_decoder, general_decoder] = [false, true].map(|takes_all| {
            let well_formed = rows.iter().filter_map(|row| row.cells.as_ref().ok());
            let cells = well_formed.flat_map(|cells| self.columns.iter().zip(cells));
            let cells = cells.filter(|(column, _)| takes_all || column.header().is_some());
            let texts = self.names.iter().map(Vec::as_slice).chain(cells.map(|(_, cell)| &**cell));
            TextDecoder::of_texts(texts, settings.charset)
        });
        let decoder = |column: ColumnRole| {
            if column.header().is_some() { &header_decoder } else { &general_decoder }
        };
        let names: Vec<_> = self.names.iter().map(|name| general_decoder.decode(name)).collect();

        for row in &rows {
            let receive =
                &mut |parsed, origin| receive(parsed, RecordSpan::row(row.offset..row.end, origin));
            let cells = match self.cells_of(row, is_cut_off) {
                Ok(cells) if self.is_header(cells) || is_code_fence(cells) => continue,
                Ok(cells) => cells,
                Err(problem) => {
                    receive(Err(ParseFailure::malformed(row.offset, problem)), None);
                    continue;
                }
            };
            let named = names.iter().zip(&self.columns).zip(cells);
            let cells = named.map(|((name, &column), cell)| NamedTableCell {
                name: Cow::Borrowed(name),
                column,
                text: decoder(column).decode(without_formula_guard(cell)),
            });
            read_row(cells.collect(), row.offset, &self.choice, settings, receive);
        }
    }

    /// Returns whether a column other than the moves has a name that tables of games use.
    pub fn has_known_columns(&self) -> bool {
        self.columns.iter().any(|column| !column.is_moves() && *column != ColumnRole::Other)
    }

    pub fn learn_dates(&self, text: &[u8], orders: &mut DayMonthYearOrders) {
        let has_dates = self.columns.iter().any(ColumnRole::is_date);
        for cells in self.rows(text).take_while(|_| has_dates).filter_map(|row| row.cells.ok()) {
            for (_, cell) in self.columns.iter().zip(cells).filter(|(column, _)| column.is_date()) {
                orders.learn_from(&String::from_utf8_lossy(&cell));
            }
        }
    }

    pub fn cut(&self, text: &[u8], limit: usize) -> Option<usize> {
        let mut rows = self.rows(text);
        let mut last_start = 0;
        let mut last_end = 0;
        while let Some(row) = rows.next().filter(|row| row.offset <= limit) {
            last_start = row.offset;
            last_end = rows.at;
            // The closing quote may be in what has not been read yet.
            if row.cells == Err(CsvQuoteError::NeverClosed) {
                return Some(last_start).filter(|&start| start > 0);
            }
        }
        Some(last_start).filter(|&start| start > 0).or_else(|| gap_end(text, last_end, limit))
    }

    /// Returns the offset and layout of the next table with different columns, up to `limit`.
    pub fn next_table(&self, text: &[u8], limit: usize) -> Option<(usize, Self)> {
        self.rows(text)
            .take_while(|row| row.offset <= limit)
            .filter(|row| row.cells.as_ref().is_ok_and(|cells| self.is_other_header(cells)))
            .find_map(|row| {
                let layout = Self::with(self.separator, text, row.offset, &self.choice)?;
                Some((row.offset, layout))
            })
    }

    fn rows<'a>(&self, text: &'a [u8]) -> CsvRows<'a> {
        CsvRows { text, at: 0, separator: self.separator }
    }

    /// Returns whether a row repeats the header, as happens where files were joined.
    fn is_header(&self, cells: &[Cow<'_, [u8]>]) -> bool {
        cells.iter().map(|cell| &**cell).eq(self.names.iter().map(Vec::as_slice))
    }

    /// Returns whether a row is the header of a different table. A player may be called Moves too,
    /// but such a row has a game in this table's column of moves.
    fn is_other_header(&self, cells: &[Cow<'_, [u8]>]) -> bool {
        let names_moves = |cell: &Cow<'_, [u8]>| {
            let may_name_them = cell.len() < 40
                && (self.choice.moves.is_some()
                    || cell.windows(4).any(|part| part.eq_ignore_ascii_case(b"move")));
            may_name_them && self.choice.column(&String::from_utf8_lossy(cell)).is_moves()
        };
        let holds_game = |(column, cell): (&ColumnRole, &Cow<'_, [u8]>)| {
            column.is_moves()
                && (cell.is_empty() || cell.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'[')))
        };
        // Any word can be a token, so nothing tells a sequence from the header of another table.
        self.choice.sequences.is_none()
            && cells.iter().any(names_moves)
            && !self.is_header(cells)
            && !self.columns.iter().zip(cells).any(holds_game)
    }

    fn cells_of<'r, 'a>(
        &self,
        row: &'r CsvRow<'a>,
        is_cut_off: bool,
    ) -> Result<&'r [Cow<'a, [u8]>], String> {
        let cells =
            row.cells.as_ref().map_err(|_| "a quote is not closed at the end of its cell")?;
        let width = self.columns.len();
        let lacks_moves = !self.columns.iter().take(cells.len()).any(ColumnRole::is_moves);
        // Spreadsheets leave out empty cells at the end of a row.
        let has_extra =
            cells.len() > self.width || cells.iter().skip(width).any(|cell| !cell.is_empty());
        if !row.is_ended && (is_cut_off || cells.len() < width) {
            Err("the row is cut off".into())
        } else if has_extra || lacks_moves {
            Err(format!("the header has {width} cells, and this row has {}", cells.len()))
        } else if self.columns.iter().zip(cells).any(|(&role, cell)| self.holds_rows(role, cell)) {
            Err("two stray quotes join several rows into one cell".into())
        } else {
            Ok(cells)
        }
    }

    fn holds_rows(&self, column: ColumnRole, cell: &[u8]) -> bool {
        column.header().is_some()
            && memchr::memchr2(b'\n', b'\r', cell).is_some()
            && memchr::memchr_iter(self.separator, cell).count() + 1 >= self.columns.len()
    }
}
