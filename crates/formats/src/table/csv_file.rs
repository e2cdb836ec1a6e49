use std::fmt::Write as _;
use std::io::{self, Read, Write};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, RecordBatch};

use crate::table::invalid;

/// Without it at the start of a file, Excel takes UTF-8 for the charset of its system.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Writes batches under one header. Text is never written so that a spreadsheet would run it.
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
            self.out
                .write_record(batch.schema_ref().fields().iter().map(|field| field.name()))
                .map_err(to_io_error)?;
        }
        let mut text = String::new();
        for row in 0..batch.num_rows() {
            for column in batch.columns() {
                text.clear();
                format_cell(&mut text, column, row).map_err(io::Error::other)?;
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

/// Keeps an I/O error's kind, by which a closed pipe is known.
fn to_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), inner.to_string()),
        _ => invalid(error.to_string()),
    }
}

fn format_cell(text: &mut String, column: &ArrayRef, row: usize) -> std::fmt::Result {
    if column.is_null(row) {
        Ok(())
    } else if let Some(numbers) = column.as_primitive_opt::<Int64Type>() {
        write!(text, "{}", numbers.value(row))
    } else if let Some(numbers) = column.as_primitive_opt::<Float64Type>() {
        // This form reads back exactly, and has an exponent where that is shorter.
        write!(text, "{:?}", numbers.value(row))
    } else if let Some(flags) = column.as_boolean_opt() {
        write!(text, "{}", flags.value(row))
    } else {
        let value = column.as_string::<i32>().value(row);
        if value
            .trim_start_matches(|c: char| c.is_whitespace() || c.is_control())
            .starts_with(['=', '+', '-', '@'])
        {
            text.push('\'');
        }
        text.extend(value.chars().map(|c| if c.is_control() { ' ' } else { c }));
        Ok(())
    }
}

pub fn read_counts<const N: usize>(file: impl Read, names: [&str; N]) -> io::Result<Vec<[u64; N]>> {
    let mut reader = csv::Reader::from_reader(file);
    let header = reader.headers().map_err(to_io_error)?;
    let mut places = [0; N];
    for (place, name) in places.iter_mut().zip(names) {
        *place = header
            .iter()
            .position(|known| known == name)
            .ok_or_else(|| invalid(format!("the column '{name}' is missing")))?;
    }
    let mut rows = Vec::new();
    let mut record = csv::ByteRecord::new();
    while reader.read_byte_record(&mut record).map_err(to_io_error)? {
        let mut row = [0; N];
        for (value, place) in row.iter_mut().zip(places) {
            *value = count(&record[place]).ok_or_else(|| {
                let text = String::from_utf8_lossy(&record[place]);
                invalid(format!("line {}: '{text}' is not a count", rows.len() + 2))
            })?;
        }
        rows.push(row);
    }
    Ok(rows)
}

fn count(digits: &[u8]) -> Option<u64> {
    digits.iter().try_fold(0, append_digit).filter(|_| !digits.is_empty())
}

fn append_digit(number: u64, &digit: &u8) -> Option<u64> {
    number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?.into())
}
