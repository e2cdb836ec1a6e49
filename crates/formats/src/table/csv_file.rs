use std::fmt::Write as _;
use std::io::{self, Write};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, RecordBatch};

/// The UTF-8 byte-order mark, without which Excel reads a CSV file in the system's charset.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A writer of batches as one CSV table. It escapes text that a spreadsheet would run as a formula.
pub struct CsvWriter<W: Write> {
    out: csv::Writer<W>,
    has_header: bool,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(out: W) -> Self {
        Self { out: csv::Writer::from_writer(out), has_header: false }
    }

    pub fn write(&mut self, batch: &RecordBatch) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            let names = batch.schema_ref().fields().iter().map(|field| field.name());
            self.out.write_record(names).map_err(to_io_error)?;
        }
        let mut text = String::new();
        for row in 0..batch.num_rows() {
            for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
                text.clear();
                // A line break is part of a comment's text, and ends a PGN comment after a `;`.
                let kept = if field.name() == "movetext" { "\n\t" } else { "" };
                format_cell(&mut text, column, row, kept).map_err(io::Error::other)?;
                self.out.write_field(&text).map_err(to_io_error)?;
            }
            self.out.write_record(None::<&[u8]>).map_err(to_io_error)?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Converts a CSV error, keeping an I/O error's kind so that a closed pipe is recognised.
pub fn to_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), inner.to_string()),
        _ => io::Error::new(io::ErrorKind::InvalidData, error.to_string()),
    }
}

/// Writes a cell. Its control characters become spaces, except for those that are `kept`.
fn format_cell(text: &mut String, column: &ArrayRef, row: usize, kept: &str) -> std::fmt::Result {
    if column.is_null(row) {
        Ok(())
    } else if let Some(numbers) = column.as_primitive_opt::<Int64Type>() {
        write!(text, "{}", numbers.value(row))
    } else if let Some(numbers) = column.as_primitive_opt::<Float64Type>() {
        // The `Debug` form reads back exactly, and has an exponent for huge and tiny numbers.
        write!(text, "{:?}", numbers.value(row))
    } else if let Some(flags) = column.as_boolean_opt() {
        write!(text, "{}", flags.value(row))
    } else {
        let value = column.as_string::<i32>().value(row);
        let trimmed = value.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
        if trimmed.starts_with(['=', '+', '-', '@']) {
            text.push('\'');
        }
        text.extend(
            value.chars().map(|c| if c.is_control() && !kept.contains(c) { ' ' } else { c }),
        );
        Ok(())
    }
}
