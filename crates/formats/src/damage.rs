//! Files that could not be read to their end.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::ReadError;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileDamage {
    pub file: String,
    pub fault: DamageKind,
    pub cause: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DamageKind {
    Broken,
    /// The file may be sound, but is encrypted, split, or past a limit.
    Unreadable,
    /// A corpus stands for all its games, so damage to it always ends the run.
    BrokenCorpus,
}

impl fmt::Display for FileDamage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, fault, cause } = self;
        match fault {
            DamageKind::Broken => write!(f, "{file} is damaged or cut off: {cause}"),
            DamageKind::Unreadable => write!(f, "{file} cannot be read: {cause}"),
            DamageKind::BrokenCorpus => write!(
                f,
                "{file} is damaged: {cause}; to repair the corpus, import its sources into it again"
            ),
        }
    }
}

/// Why a file was not read to its end.
pub enum Stop {
    /// The other files can still be read.
    Fault(DamageKind, String),
    Fatal(ReadError),
}

impl Stop {
    pub fn broken(cause: impl ToString) -> Self {
        Self::Fault(DamageKind::Broken, cause.to_string())
    }

    pub fn unreadable(cause: impl ToString) -> Self {
        Self::Fault(DamageKind::Unreadable, cause.to_string())
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::PermissionDenied
            | io::ErrorKind::OutOfMemory
            | io::ErrorKind::Unsupported => Self::unreadable(error),
            _ => Self::broken(error),
        }
    }
}

impl From<ReadError> for Stop {
    fn from(error: ReadError) -> Self {
        Self::Fatal(error)
    }
}
