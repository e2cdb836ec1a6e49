use std::io;
use std::sync::Arc;

use moveweave_formats::parse::{PgnOrSgfText, RecordNotation};
use moveweave_formats::{GameRecord, SkipReason};

/// Receives each record with its source text, in input order and including the duplicates.
pub trait RecordVisitor: Send {
    /// Receives a valid game that meets the conditions.
    fn game(&mut self, record: &GameRecord, text: &PgnOrSgfText) -> io::Result<()>;
    /// Receives the location of a valid game that fails a condition.
    fn mismatch(&mut self, file: &Arc<str>, game_index: u64);
    /// Receives the text between two records of a PGN or SGF file, if that text has words.
    fn loose_text(&mut self, text: &[u8]) -> io::Result<()>;
    /// Receives some bytes of the record that the next call of [`Self::skip`] reports.
    fn skipped_text(&mut self, notation: RecordNotation, text: &[u8]) -> io::Result<()>;
    fn skip(&mut self, file: &Arc<str>, game_index: u64, reason: SkipReason) -> io::Result<()>;
}
