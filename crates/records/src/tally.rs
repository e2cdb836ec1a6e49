use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use moveweave_rules::Kind;

use crate::{Skip, SkipLog, SkipReason};

/// A file that could not be read to its end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Damage {
    pub file: String,
    pub cause: String,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is damaged or cut off: {}", self.file, self.cause)
    }
}

/// A file on disk, and the games in it that met the conditions.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputFile {
    pub path: PathBuf,
    pub games: u64,
    /// The same for the same games, however they are packed.
    pub digest: u64,
}

/// What a run read, and what became of it.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub inputs: Vec<InputFile>,
    /// Files that hold game records, and those that do not.
    pub files: u64,
    pub other_files: u64,
    pub first_other_file: Option<String>,
    pub damaged_files: u64,
    /// The first [`Self::DAMAGE_KEPT`] of them.
    pub damage: Vec<Damage>,
    /// Valid games, and their moves.
    pub games: u64,
    pub moves: u64,
    /// Valid games that met the conditions.
    pub matching: u64,
    pub repeats: u64,
    /// Games of each kind after the conditions and the repeats, before any sample.
    pub kinds: BTreeMap<Kind, u64>,
    /// Games that the command used.
    pub selected: u64,
    pub skipped: BTreeMap<SkipReason, u64>,
    pub first_skip: Option<Skip>,
    pub skips: Arc<SkipLog>,
}

impl Tally {
    pub const DAMAGE_KEPT: usize = 100;

    /// The kind that an analysis uses. A tie goes to chess, then to the larger board.
    pub fn commonest_kind(&self) -> Option<Kind> {
        self.kinds.iter().max_by_key(|&(_, games)| games).map(|(&kind, _)| kind)
    }
}
