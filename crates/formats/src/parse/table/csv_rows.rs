//! The rows of a CSV file.
//!
//! They are split here, not by the crate `csv`: one unclosed quote must cost one row and not all
//! that follow, and a quote may come after a space.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

use crate::parse::{BOM, is_blank, line_end};

pub const SEPARATORS: [u8; 4] = *b",;\t|";

/// A quoted cell of several lines that is longer than this has lost its closing quote.
const LONGEST_PASSAGE: usize = 4 << 20;

/// Takes off the `'` that keeps a spreadsheet from running a text.
pub fn without_formula_guard(cell: &[u8]) -> &[u8] {
    match cell {
        [b'\'', text @ ..]
            if matches!(text.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..]) =>
        {
            text
        }
        _ => cell,
    }
}

pub struct Row<'a> {
    pub offset: usize,
    pub end: usize,
    pub cells: Result<Vec<Cow<'a, [u8]>>, Quote>,
    /// Whether a line break follows it.
    pub is_ended: bool,
}

/// What is wrong with a quote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quote {
    /// More text might close it.
    NeverClosed,
    ClosedInsideCell,
    ClosedTooLate,
}

/// The rows that have something in them. After one with a wrong quote, the next line is the next.
pub struct Rows<'a> {
    pub text: &'a [u8],
    pub at: usize,
    pub separator: u8,
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        while self.at < self.text.len() {
            let gap = self.text[self.at..]
                .iter()
                .take_while(|&&byte| byte != self.separator && is_blank(byte));
            self.at += gap.count();
            self.at += if self.text[self.at..].starts_with(BOM) { BOM.len() } else { 0 };
            let offset = self.at;
            let cells = self.cells();
            if cells.is_err() {
                self.at = line_end(self.text, offset);
            }
            if !cells.as_ref().is_ok_and(|cells| cells.iter().all(|cell| cell.is_empty())) {
                return Some(Row {
                    offset,
                    end: self.at,
                    cells,
                    is_ended: self.at < self.text.len(),
                });
            }
        }
        None
    }
}

impl<'a> Rows<'a> {
    /// Reads up to the row's line break.
    fn cells(&mut self) -> Result<Vec<Cow<'a, [u8]>>, Quote> {
        let mut cells = Vec::new();
        loop {
            self.skip_spaces();
            let is_quoted = self.text.get(self.at) == Some(&b'"');
            let cell = if is_quoted { self.quoted_cell()? } else { self.plain_cell().into() };
            // More than this is refused anyway, and would only take memory.
            if cells.len() <= 2 * crate::limits::MAX_TAGS {
                cells.push(cell);
            }
            match self.text.get(self.at) {
                Some(&byte) if byte == self.separator => self.at += 1,
                None | Some(b'\n' | b'\r') => return Ok(cells),
                Some(_) => return Err(Quote::ClosedInsideCell),
            }
        }
    }

    fn skip_spaces(&mut self) {
        self.at += self.text[self.at..].iter().take_while(|&&byte| byte == b' ').count();
    }

    fn plain_cell(&mut self) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length = memchr3(self.separator, b'\n', b'\r', rest).unwrap_or(rest.len());
        self.at += length;
        rest[..length].trim_ascii_end()
    }

    fn quoted_cell(&mut self) -> Result<Cow<'a, [u8]>, Quote> {
        let start = self.at;
        let mut first_line_end = None;
        let mut cell = Cow::Borrowed(&[][..]);
        loop {
            let rest = &self.text[self.at + 1..];
            let quote = memchr(b'"', rest);
            let reach = self.at + quote.unwrap_or(rest.len());
            if reach > start + LONGEST_PASSAGE
                && *first_line_end.get_or_insert_with(|| line_end(self.text, start)) < reach
            {
                return Err(Quote::ClosedTooLate);
            }
            let length = quote.ok_or(Quote::NeverClosed)?;
            self.at += length + 2;
            let is_doubled = self.text.get(self.at) == Some(&b'"');
            let part = &rest[..length + usize::from(is_doubled)];
            if cell.is_empty() {
                cell = part.into();
            } else {
                cell.to_mut().extend_from_slice(part);
            }
            if !is_doubled {
                self.skip_spaces();
                return Ok(cell);
            }
        }
    }
}
