//! The parts of a sound corpus as its manifest lists them, from which an index is made.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::checksum::Checksum;
use super::manifest::ManifestStatus;
use super::{FileCorpusMembership, RowGroup, damaged, is_part_name};
use crate::ReadError;
use crate::disk::SharedFileHandle;
use crate::error::FileError;
use crate::sources::files_on_disk;

/// A file's size and the time of its last change, which show that nobody has written to it since.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileStamp {
    bytes: u64,
    /// The nanoseconds between 1970 and the last change.
    modified: u128,
}

#[derive(Debug, Clone)]
pub struct ListedCorpusPart {
    pub path: PathBuf,
    pub name: String,
    pub games: u64,
    pub checksum: u128,
    /// The number of imports before the one that wrote the part.
    pub import: u16,
    pub stamp: FileStamp,
}

/// Returns the files that reading a sound corpus opens beside its parts. They hold no games.
pub fn files_beside_parts(folder: &Path) -> Vec<PathBuf> {
    let mut files = files_on_disk(&[folder.into()], None).unwrap_or_default();
    files.retain(|path| !is_part_name(&path.file_name().unwrap_or_default().to_string_lossy()));
    files
}

impl ListedCorpusPart {
    /// Returns the parts in the order of reading, without reading them.
    ///
    /// Returns `None` unless the folder is a corpus with checksums that has all its parts and no
    /// other games. A part that an import is replacing counts as missing.
    pub fn all_in(folder: &Path) -> Option<Vec<Self>> {
        let Ok(ManifestStatus::Parts(manifest)) = ManifestStatus::read(folder, &[]) else {
            return None;
        };
        let files = files_on_disk(&[folder.into()], None).ok()?;
        let parts = files.into_iter().filter_map(|path| {
            let listed = manifest.find(path.file_name()?.to_str()?)?;
            Some((path, listed))
        });
        let parts = parts.map(|(path, listed)| {
            let metadata = path.metadata().ok()?;
            let modified = metadata.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH);
            let modified = modified.unwrap_or_else(|before| before.duration()).as_nanos();
            let [_, newest] = manifest.versions_of(listed);
            (newest == listed).then(|| Self {
                path,
                name: listed.name.clone(),
                games: listed.games,
                checksum: listed.checksum.0,
                import: manifest.imports_before(&listed.name),
                stamp: FileStamp { bytes: metadata.len(), modified },
            })
        });
        parts.collect()
    }

    /// Returns the part under a path that stays valid when the working folder changes.
    pub fn with_absolute_path(&self) -> Self {
        Self { path: std::path::absolute(&self.path).unwrap_or(self.path.clone()), ..self.clone() }
    }

    /// Checks every byte of the part, and returns its row groups.
    pub fn row_groups(&self) -> Result<Vec<RowGroup>, ReadError> {
        let file = SharedFileHandle::open(&self.path).map_err(ReadError::at(&self.path))?;
        let checksums = [Checksum(self.checksum); 2];
        let membership = FileCorpusMembership::Listed { checksums, import: self.import };
        match RowGroup::all(&self.path.display().to_string(), &file, &membership) {
            Ok(groups) => Ok(groups.unwrap_or_default()),
            Err(FileError::Damaged(_, cause)) => Err(damaged(&self.path, &cause)),
            Err(FileError::Fatal(error)) => Err(error),
        }
    }
}
