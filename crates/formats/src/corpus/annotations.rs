//! Whether each game's record had notes, which decides among copies.
//!
//! A corpus has no notes, and yet must choose the copies that its sources do. So a part's metadata
//! has a digit for each game of a row group, without any zeros at the end.

use moveweave_rules::AnnotationLevel;
use parquet::file::metadata::{KeyValue, ParquetMetaData};

use crate::Record;

fn key(group: usize) -> String {
    format!("moveweave.corpus.annotations.{group}")
}

pub fn digits_of(records: &[Record]) -> String {
    let digits = records.iter().map(|record| match record.game.identity.annotation {
        AnnotationLevel::None => '0',
        AnnotationLevel::Automatic => '1',
        AnnotationLevel::Written => '2',
    });
    digits.collect::<String>().trim_end_matches('0').into()
}

/// Returns `None` if no game of the group had notes.
pub fn entry(group: usize, digits: String) -> Option<KeyValue> {
    (!digits.is_empty()).then(|| KeyValue::new(key(group), digits))
}

pub fn stored_digits(part: &ParquetMetaData, group: usize) -> &str {
    let key = key(group);
    let mut entries = part.file_metadata().key_value_metadata().into_iter().flatten();
    entries.find(|entry| entry.key == key).and_then(|it| it.value.as_deref()).unwrap_or_default()
}

pub fn of_row(digits: &str, row: usize) -> AnnotationLevel {
    match digits.as_bytes().get(row) {
        Some(b'1') => AnnotationLevel::Automatic,
        Some(b'2') => AnnotationLevel::Written,
        _ => AnnotationLevel::None,
    }
}
