//! The ways in which evaluating positions can fail.

use std::path::PathBuf;

use moveweave_progress::Cancelled;

#[derive(Debug, Clone, thiserror::Error)]
pub enum EngineError {
    /// The engine's options are wrong, or do not suit the games.
    #[error("{0}")]
    Usage(String),
    /// The engine is missing, has stopped, does not answer, or gives an answer that makes no sense.
    #[error("{0}")]
    Failed(String),
    #[error(
        "the evaluation cache {}: {problem}; name another file with `cache`",
        path.display()
    )]
    Cache { path: PathBuf, problem: String },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl EngineError {
    /// Adds a remark to the message of an engine's failure.
    #[must_use]
    pub fn with_remark(self, remark: &str) -> Self {
        match self {
            Self::Failed(message) => Self::Failed(format!("{message}; {remark}")),
            other => other,
        }
    }
}
