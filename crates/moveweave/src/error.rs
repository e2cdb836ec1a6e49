use std::io;
use std::path::Path;

use moveweave_analysis::AnalysisError;
use moveweave_engines::external::EngineError;
use moveweave_engines::predict::PredictorTrainingError;
use moveweave_formats::ReadError;
use moveweave_numerics::SolveError;
use moveweave_openings::workers::WorkerError;
use moveweave_progress::Cancelled;
use moveweave_report::features::tree::left_out;
use moveweave_report::words::printable;

/// The reason why a command failed. The message names the place, the cause and any remedy. An
/// option is named in backticks, by its key in `summary.json`.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An option is wrong, or does not suit the games.
    Usage,
    /// An input does not exist.
    NotFound,
    /// The input has no usable games, or in strict mode a bad one.
    Input,
    /// Reading or writing failed.
    Io,
    /// The reader of the output has closed its pipe.
    BrokenPipe,
    /// A solver did not converge, or would not fit in memory.
    Numerical,
    /// An engine is missing, has stopped, does not answer, or gives an answer that makes no sense.
    Engine,
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    Cancelled,
}

impl Error {
    /// Returns the class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        Self { kind, message: printable(message.as_ref()) }
    }

    pub(crate) fn usage(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn input(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// Makes an input error that ends with the warnings of the reading, which may show the cause.
    pub(crate) fn with_warnings(problem: String, warnings: &[String]) -> Self {
        Self::input([&[problem], warnings].concat().join("; "))
    }

    /// Puts the name of what the error is about before its message.
    pub(crate) fn after(self, subject: &str) -> Self {
        Self::new(self.kind, format!("{subject}: {}", self.message))
    }

    /// Returns a function that turns a problem with the value of `option` into a usage error.
    pub(crate) fn in_option(option: &str) -> impl Fn(String) -> Self {
        move |problem| Self::usage(format!("`{option}`: {problem}"))
    }

    /// Returns a function that turns an I/O error into an error that names `path`.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::new(ErrorKind::Io, format!("{}: {error}", path.display()))
    }
}

/// Returns a usage error with `message` unless `holds` is true.
pub(crate) fn require(holds: bool, message: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::usage(message)) }
}

#[doc(hidden)]
impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let kind = match &error {
            ReadError::Missing { .. } => ErrorKind::NotFound,
            ReadError::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                ErrorKind::BrokenPipe
            }
            ReadError::Io { .. } | ReadError::Output(_) => ErrorKind::Io,
            ReadError::Skipped(_)
            | ReadError::Damaged(_)
            | ReadError::DamagedCorpus(_)
            | ReadError::Aliases { .. }
            | ReadError::InvalidTable(_)
            | ReadError::Corpus { .. } => ErrorKind::Input,
            ReadError::Unsuited(_) => ErrorKind::Usage,
            ReadError::Cancelled(_) => ErrorKind::Cancelled,
        };
        Self::new(kind, error.to_string())
    }
}

impl From<crate::ParseError> for Error {
    fn from(error: crate::ParseError) -> Self {
        Self::usage(error.to_string())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        ReadError::Output(error).into()
    }
}

#[doc(hidden)]
impl From<Cancelled> for Error {
    fn from(cancelled: Cancelled) -> Self {
        ReadError::from(cancelled).into()
    }
}

#[doc(hidden)]
impl From<SolveError> for Error {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Cancelled(cancelled) => cancelled.into(),
            SolveError::TooLarge { .. } => {
                Self::new(ErrorKind::Numerical, format!("{error}; ask for fewer with `count`"))
            }
            _ => Self::new(
                ErrorKind::Numerical,
                format!("{error}; an `alpha` below 1 usually helps"),
            ),
        }
    }
}

#[doc(hidden)]
impl From<WorkerError> for Error {
    fn from(failure: WorkerError) -> Self {
        match failure {
            WorkerError::Cancelled(cancelled) => cancelled.into(),
            WorkerError::Workers(problem) => Self::new(ErrorKind::Io, problem),
            WorkerError::TooManyGames => Self::input(failure.to_string()),
        }
    }
}

#[doc(hidden)]
impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        match error {
            AnalysisError::NoLinks | AnalysisError::TooFewPlayers(_) => {
                Self::input(error.to_string())
            }
            AnalysisError::NoLines(games) => Self::input(format!("{error}. {}", left_out(games))),
            AnalysisError::Partition(_) => Self::new(ErrorKind::Numerical, error.to_string()),
            AnalysisError::Solve(error) => error.into(),
        }
    }
}

#[doc(hidden)]
impl From<PredictorTrainingError> for Error {
    fn from(error: PredictorTrainingError) -> Self {
        match error {
            PredictorTrainingError::UnsuitableGames(_) | PredictorTrainingError::TooFewMoves => {
                Self::input(error.to_string())
            }
            PredictorTrainingError::Leiden(_) => Self::new(ErrorKind::Numerical, error.to_string()),
            PredictorTrainingError::Cancelled(cancelled) => cancelled.into(),
        }
    }
}

#[doc(hidden)]
impl From<EngineError> for Error {
    fn from(error: EngineError) -> Self {
        let kind = match error {
            EngineError::Usage(_) => ErrorKind::Usage,
            EngineError::Failed(_) => ErrorKind::Engine,
            EngineError::Cache { .. } => ErrorKind::Io,
            EngineError::Cancelled(_) => ErrorKind::Cancelled,
        };
        Self::new(kind, error.to_string())
    }
}
