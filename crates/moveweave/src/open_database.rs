//! The state behind a [`Database`](crate::Database): its games, its origin and its cached analyses.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use moveweave_analysis::Analyses;
use moveweave_rules::names::Aliases;
use moveweave_store::{Memo, ReadCounts, Selection, SelectionPlan};

/// A selection with a record of how it was opened and narrowed.
pub struct OpenDatabase {
    pub(crate) selection: Selection,
    pub(crate) origin: Arc<Origin>,
    /// The conditions that chose these games, and a remark for each step that no condition states.
    pub(crate) conditions: Vec<String>,
    analyses: Memo<SelectionPlan, (Arc<Analyses>, ReadCounts), 2>,
}

impl OpenDatabase {
    pub(crate) fn new(
        selection: Selection,
        origin: Arc<Origin>,
        conditions: Vec<String>,
    ) -> Arc<Self> {
        Arc::new(Self { selection, origin, conditions, analyses: Memo::default() })
    }

    /// Returns the analyses of the games that `choice` leaves, and the account of that choice.
    pub(crate) fn analyses(&self, choice: SelectionPlan) -> (Arc<Analyses>, ReadCounts) {
        let cached = self.analyses.get_or_make(&choice, || {
            let (selection, tally) = self.selection.choose(choice);
            (Analyses::new(selection), tally)
        });
        (*cached).clone()
    }
}

/// How a database was opened.
#[derive(Default)]
pub(crate) struct Origin {
    pub inputs: Vec<PathBuf>,
    /// As the file system knows them, so that no output lands on one.
    pub real_paths: Vec<PathBuf>,
    /// The real paths of the input, if the reading left out games, which novelties need.
    pub partly_read: Vec<PathBuf>,
    pub charset: Option<String>,
    pub moves_column: Option<String>,
    pub aliases: Option<AliasFile>,
    pub keep_repeats: bool,
    pub seed: u64,
    pub threads: Option<usize>,
}

impl Origin {
    /// Returns the aliases that the games were read with, which may be none.
    pub fn aliases(&self) -> Arc<Aliases> {
        self.aliases.as_ref().map(|file| file.aliases.clone()).unwrap_or_default()
    }
}

/// Aliases, and the file that they were read from.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct AliasFile {
    pub path: PathBuf,
    pub aliases: Arc<Aliases>,
}

/// What an input knows of aliases without reading a file.
#[derive(Debug, Clone, Default)]
pub(crate) struct KnownAliases {
    /// Those of a database among the inputs, which hold for the others too.
    pub inherited: Option<AliasFile>,
    /// The file may be a pipe, so an input and its clones read it once.
    pub read: Arc<Mutex<Option<AliasFile>>>,
}
