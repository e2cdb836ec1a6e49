use std::io;

use moveweave_progress::Cancelled;

use crate::{FileDamage, SkippedGame};

/// Why reading stopped. A bad game or file stops it only in strict mode.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("{path}: no such file or folder; check the path")]
    Missing { path: String },
    #[error("{path}: {source}")]
    Io { path: String, source: io::Error },
    #[error("{0}; without `strict` this game would be skipped")]
    Skipped(SkippedGame),
    #[error("{0}; without `strict` the rest would be read")]
    Damaged(FileDamage),
    #[error("{0}")]
    DamagedCorpus(FileDamage),
    #[error("{path}: {problem}")]
    Corpus { path: String, problem: String },
    #[error("{path}, line {line}: {problem}")]
    Aliases { path: String, line: usize, problem: String },
    /// A condition cannot hold in any kind of game that the input has.
    #[error("{0}")]
    Unsuited(String),
    /// The receiver of the games failed.
    #[error(transparent)]
    Output(io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl ReadError {
    pub fn at(path: &std::path::Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.display().to_string(), source }
    }
}
