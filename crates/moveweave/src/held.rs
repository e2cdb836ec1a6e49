//! The parts of an input that are in memory, and their places among its paths.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_analysis::NetworkAnalyses;
use moveweave_report::features::reading::InputSummary;
use moveweave_report::words::list;
use moveweave_store::InputFile;

use crate::network_folder::SourceFile;
use crate::open_database::OpenDatabase;

/// What a network in memory is called where a folder would be named.
pub(crate) const NETWORK: &str = "<network>";

/// An input that is in memory.
#[derive(Clone)]
pub enum MemoryInput {
    /// Games that were read earlier.
    Games(Arc<OpenDatabase>),
    /// The contents of a file.
    File {
        /// What results call it.
        name: Arc<str>,
        /// In any format.
        bytes: Arc<[u8]>,
    },
    /// A network that was counted earlier.
    Network(Arc<KeptNetwork>),
}

/// An input in memory, and where it stands in the order of reading.
#[derive(Clone)]
pub struct OrderedInput {
    /// How many of the paths come first.
    pub paths_before: usize,
    /// The input.
    pub held: MemoryInput,
}

impl std::fmt::Debug for OrderedInput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Item::Held(&self.held).names().fmt(f)
    }
}

/// One of the things that an input consists of.
#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    Path(&'a Path),
    Held(&'a MemoryInput),
}

impl Item<'_> {
    /// As `summary.json` lists it. A whole database stands for the files that it was read from.
    pub fn names(self) -> Vec<PathBuf> {
        match self {
            Self::Path(path) => vec![path.into()],
            Self::Held(MemoryInput::Games(database)) if database.conditions.is_empty() => {
                database.origin.inputs.clone()
            }
            Self::Held(MemoryInput::Games(database)) => {
                let files = listed(&database.origin.inputs);
                vec![format!("<{files} where {}>", database.conditions.join(" and ")).into()]
            }
            Self::Held(MemoryInput::File { name, .. }) => vec![PathBuf::from(&**name)],
            Self::Held(MemoryInput::Network(_)) => vec![NETWORK.into()],
        }
    }
}

/// A result of `network` or `merge` that stays in memory, with all that its folder would say.
pub struct KeptNetwork {
    pub(crate) network: Arc<NetworkAnalyses>,
    pub(crate) input: InputSummary,
    pub(crate) drops_repeats: bool,
    /// Described only when they are asked for, as each takes a look at the disk.
    pub(crate) files_read: Vec<InputFile>,
    /// Those of the parts of a merge.
    pub(crate) files_of_parts: Vec<SourceFile>,
}

impl KeptNetwork {
    pub(crate) fn sources(&self) -> Vec<SourceFile> {
        self.files_read.iter().map(SourceFile::of).chain(self.files_of_parts.clone()).collect()
    }
}

pub(crate) fn listed(paths: &[PathBuf]) -> String {
    const NAMED: usize = 3;
    let mut names: Vec<_> = paths.iter().take(NAMED).map(|path| path_name(path)).collect();
    if paths.len() > NAMED {
        names.push(format!("{} more", paths.len() - NAMED));
    }
    if names.is_empty() { "the given moves".into() } else { list(&names) }
}

fn path_name(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.display().to_string() }
}
