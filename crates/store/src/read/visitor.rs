//! Reading with the text of every record, for those who write the records out again.

use std::io;
use std::sync::Arc;

use moveweave_formats::parse::{GameText, Notation};
use moveweave_formats::{Record, SkipReason};

/// Hears of every record in input order, repeats included.
pub trait RecordVisitor: Send {
    /// A valid game that meets the conditions.
    fn game(&mut self, record: &Record, text: &GameText) -> io::Result<()>;
    /// A valid game that does not.
    fn mismatch(&mut self, file: &Arc<str>, game_index: u64);
    /// What stands between two records of a PGN or SGF file, if it has words.
    fn loose_text(&mut self, text: &[u8]) -> io::Result<()>;
    /// Some bytes of the record that [`Self::skip`] will be told of next.
    fn skipped_text(&mut self, notation: Notation, text: &[u8]) -> io::Result<()>;
    fn skip(&mut self, file: &Arc<str>, game_index: u64, reason: SkipReason) -> io::Result<()>;
}
