//! Files that could not be read to their end.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Damage {
    pub file: String,
    pub fault: Fault,
    pub cause: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    Broken,
    /// The file may be sound, but is encrypted, split, or past a limit.
    Unreadable,
    /// A corpus stands for all its games, so damage to it always ends the run.
    BrokenCorpus,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, fault, cause } = self;
        match fault {
            Fault::Broken => write!(f, "{file} is damaged or cut off: {cause}"),
            Fault::Unreadable => write!(f, "{file} cannot be read: {cause}"),
            Fault::BrokenCorpus => write!(
                f,
                "{file} is damaged: {cause}; to repair the corpus, import its sources into it again"
            ),
        }
    }
}
