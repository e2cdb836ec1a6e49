//! The annotation level of each game in a corpus, which decides which duplicate is kept.
//!
//! A reading that needs no notes must still keep the same duplicates as one that does. So a part's
//! metadata has one digit for each game of a row group, with trailing zeros left out.

use moveweave_rules::AnnotationLevel;

use crate::GameRecord;

/// Returns the metadata key under which a row group's digits are stored.
pub fn key(group: usize) -> String {
    format!("moveweave.corpus.annotations.{group}")
}

pub fn digits_of(records: &[GameRecord]) -> String {
    let digits = records.iter().map(|it| char::from(b'0' + it.game.identity.annotation as u8));
    digits.collect::<String>().trim_end_matches('0').into()
}

pub fn of_row(digits: &str, row: usize) -> AnnotationLevel {
    let index = digits.as_bytes().get(row).map_or(0, |digit| digit.wrapping_sub(b'0'));
    AnnotationLevel::ALL.get(usize::from(index)).copied().unwrap_or_default()
}
