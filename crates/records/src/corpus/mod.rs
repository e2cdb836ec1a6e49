//! The corpus: checked games as a folder of Parquet parts. `docs/corpus.md` describes the format.

mod fingerprint;
mod import;
mod read;
mod schema;

use std::path::Path;

pub use import::Importer;
pub(crate) use read::{PartFile, RowGroup};
pub use schema::GameColumns;

use crate::ReadError;

pub const FORMAT_VERSION: u64 = 1;
/// The file that marks a folder as a corpus. Readers of Parquet folders ignore names like it.
const MARKER: &str = "_corpus.json";
/// The key under which each part states its format version.
const VERSION_KEY: &str = "moveweave.corpus.format_version";

pub fn is_corpus(folder: &Path) -> bool {
    folder.join(MARKER).is_file()
}

/// Whether this is one of a corpus's files that hold no games.
pub(crate) fn is_bookkeeping(path: &Path) -> bool {
    let is_hidden = path
        .file_name()
        .is_some_and(|name| matches!(name.as_encoded_bytes().first(), Some(b'_' | b'.')));
    is_hidden && path.parent().is_some_and(is_corpus)
}

/// Refuses a corpus that a later release wrote. Any other folder passes.
pub(crate) fn check_version(folder: &Path) -> Result<(), ReadError> {
    if !is_corpus(folder) {
        return Ok(());
    }
    let marker = folder.join(MARKER);
    let text = std::fs::read(&marker).map_err(ReadError::at(&marker))?;
    let version = serde_json::from_slice::<serde_json::Value>(&text)
        .ok()
        .and_then(|json| json["format_version"].as_u64());
    accept_version(&marker.display().to_string(), version)
}

fn accept_version(path: &str, version: Option<u64>) -> Result<(), ReadError> {
    let problem = match version {
        Some(1..=FORMAT_VERSION) => return Ok(()),
        Some(version) => format!(
            "this corpus has format version {version}, and this moveweave reads up to version {FORMAT_VERSION}; upgrade moveweave"
        ),
        None => "the corpus's format version cannot be read".into(),
    };
    Err(ReadError::Corpus { path: path.into(), problem })
}
