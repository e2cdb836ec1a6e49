//! The annotation level of each game in a corpus, which decides which duplicate is kept.
//!
//! A corpus stores no comments, yet must keep the same duplicates as its sources would. So a part's
//! metadata has one digit for each game of a row group, with trailing zeros left out.

use moveweave_rules::AnnotationLevel;

use crate::GameRecord;

/// Returns the metadata key under which a row group's digits are stored.
pub fn key(group: usize) -> String {
    format!("moveweave.corpus.annotations.{group}")
}

pub fn digits_of(records: &[GameRecord]) -> String {
    let digits = records.iter().map(|record| match record.game.identity.annotation {
        AnnotationLevel::None => '0',
        AnnotationLevel::Automatic => '1',
        AnnotationLevel::Written => '2',
    });
    digits.collect::<String>().trim_end_matches('0').into()
}

pub fn of_row(digits: &str, row: usize) -> AnnotationLevel {
    match digits.as_bytes().get(row) {
        Some(b'1') => AnnotationLevel::Automatic,
        Some(b'2') => AnnotationLevel::Written,
        _ => AnnotationLevel::None,
    }
}
