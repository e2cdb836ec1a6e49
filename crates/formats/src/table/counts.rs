//! Reading columns of counts back from a table that was saved as CSV or Parquet.

use std::fs::File;
use std::io;
use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

/// Reads the named columns of counts from a Parquet or CSV file, as the extension of `path` says.
pub fn read_counts<const N: usize>(
    path: &Path,
    file: File,
    names: [&str; N],
) -> io::Result<Vec<[u64; N]>> {
    let is_parquet = path.extension().is_some_and(|extension| extension == "parquet");
    if is_parquet { read_parquet(file, names) } else { read_csv(file, names) }
}

fn read_csv<const N: usize>(file: File, names: [&str; N]) -> io::Result<Vec<[u64; N]>> {
    let mut reader = csv::Reader::from_reader(file);
    let header = reader.headers().map_err(to_io_error)?;
    let mut places = [0; N];
    for (place, name) in places.iter_mut().zip(names) {
        *place = header.iter().position(|known| known == name).ok_or_else(|| missing(name))?;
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

fn read_parquet<const N: usize>(file: File, names: [&str; N]) -> io::Result<Vec<[u64; N]>> {
    let mut rows = Vec::new();
    for batch in ParquetRecordBatchReaderBuilder::try_new(file)?.build()? {
        let batch = batch.map_err(io::Error::other)?;
        let first = rows.len();
        rows.resize(first + batch.num_rows(), [0; N]);
        for (place, name) in names.into_iter().enumerate() {
            let column =
                batch.column_by_name(name).and_then(|it| it.as_primitive_opt::<Int64Type>());
            let no_count = || invalid(format!("'{name}' holds a value that is not a count"));
            for (row, value) in rows[first..].iter_mut().zip(column.ok_or_else(|| missing(name))?) {
                row[place] = value.and_then(|value| value.try_into().ok()).ok_or_else(no_count)?;
            }
        }
    }
    Ok(rows)
}

fn missing(column: &str) -> io::Error {
    invalid(format!("the column '{column}' is missing"))
}

fn invalid(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

fn to_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), inner.to_string()),
        _ => invalid(error.to_string()),
    }
}
