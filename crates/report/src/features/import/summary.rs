use moveweave_formats::corpus::{FORMAT_VERSION, ImportResult};
use serde::Serialize;

/// What an import did.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ImportSummary {
    /// The games that were new, or had been lost.
    pub added: u64,
    /// Those of them that had been lost with a damaged part.
    pub restored: u64,
    /// The games that the corpus had already.
    pub already_present: u64,
    /// The games in the corpus now.
    pub corpus_games: u64,
    /// Its Parquet files.
    pub parts: u64,
    /// The version of its format.
    pub corpus_format_version: u64,
}

pub fn summary(imported: &ImportResult) -> ImportSummary {
    ImportSummary {
        added: imported.added,
        restored: imported.restored,
        already_present: imported.already_present,
        corpus_games: imported.games,
        parts: imported.parts,
        corpus_format_version: FORMAT_VERSION,
    }
}
