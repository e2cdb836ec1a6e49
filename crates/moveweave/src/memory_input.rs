//! The items of an input that are in memory, and their order among the input's paths.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use moveweave_analysis::NetworkAnalyses;
use moveweave_report::features::reading::InputSummary;
use moveweave_report::words::list;
use moveweave_store::InputFileSummary;

use crate::network_folder::NetworkSourceFile;
use crate::open_database::SelectionWithOrigin;

/// The name that stands for a network in memory wherever a folder's path would be shown.
pub(crate) const NETWORK_NAME: &str = "<network>";

/// An input that is in memory.
#[derive(Clone)]
pub enum MemoryInput {
    /// Games that were read earlier.
    Games(Arc<SelectionWithOrigin>),
    /// The contents of a file.
    File {
        /// The file name that results show.
        name: Arc<str>,
        /// The file's bytes, in any supported format.
        bytes: Arc<[u8]>,
    },
    /// A network that was counted earlier.
    Network(Arc<InMemoryNetwork>),
}

/// An input in memory, with its position in the order of reading.
#[derive(Clone)]
pub struct MemoryInputWithOrder {
    /// The number of paths that are read before this input.
    pub paths_before: usize,
    /// The games, file or network in memory.
    pub held: MemoryInput,
}

impl std::fmt::Debug for MemoryInputWithOrder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        PathOrMemory::Memory(&self.held).names().fmt(f)
    }
}

/// A borrowed item of an input: either a path or something in memory.
#[derive(Clone, Copy)]
pub(crate) enum PathOrMemory<'a> {
    Path(&'a Path),
    Memory(&'a MemoryInput),
}

impl PathOrMemory<'_> {
    /// Returns the names that `summary.json` lists for this item. A database without conditions is
    /// listed as the files that it was read from.
    pub fn names(self) -> Vec<PathBuf> {
        match self {
            Self::Path(path) => vec![path.into()],
            Self::Memory(MemoryInput::Games(database)) if database.conditions.is_empty() => {
                database.origin.inputs.clone()
            }
            Self::Memory(MemoryInput::Games(database)) => {
                let files = list_paths(&database.origin.inputs);
                vec![format!("<{files} where {}>", database.conditions.join(" and ")).into()]
            }
            Self::Memory(MemoryInput::File { name, .. }) => vec![PathBuf::from(&**name)],
            Self::Memory(MemoryInput::Network(_)) => vec![NETWORK_NAME.into()],
        }
    }
}

/// A result of `network` or `merge` in memory, with everything that its folder would record.
pub struct InMemoryNetwork {
    pub(crate) network: Arc<NetworkAnalyses>,
    pub(crate) input: InputSummary,
    pub(crate) drops_repeats: bool,
    /// The files that were counted. Describing one accesses the disk, so that is done on demand.
    pub(crate) files_read: Vec<InputFileSummary>,
    /// The files that the merged networks counted, if this network is the result of `merge`.
    pub(crate) files_of_parts: Vec<NetworkSourceFile>,
}

impl InMemoryNetwork {
    pub(crate) fn sources(&self) -> Vec<NetworkSourceFile> {
        self.files_read
            .iter()
            .map(NetworkSourceFile::of)
            .chain(self.files_of_parts.clone())
            .collect()
    }
}

/// Lists the first few paths for a message, followed by the number of the others.
pub(crate) fn list_paths(paths: &[PathBuf]) -> String {
    const MAX_NAMES: usize = 3;
    let mut names: Vec<_> = paths.iter().take(MAX_NAMES).map(|path| path_name(path)).collect();
    if paths.len() > MAX_NAMES {
        names.push(format!("{} more", paths.len() - MAX_NAMES));
    }
    if names.is_empty() { "the given moves".into() } else { list(&names) }
}

fn path_name(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.display().to_string() }
}
