//! A corpus folder during an import: its lock, and the hidden names of unfinished files.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::manifest::{DRAFT, ManifestStatus, is_corpus};
use crate::ReadError;
use crate::disk::{StagingFolder, is_file_manager_junk, open_lock};

const LOCK: &str = "_lock";
const UNFINISHED: &str = ".unfinished-";

pub struct LockedCorpusFolder {
    pub path: PathBuf,
    was_made: bool,
    _lock: File,
    drafts: usize,
}

impl LockedCorpusFolder {
    /// Waits for the folder's lock. Returns `None` if its last holder failed and removed it.
    pub fn take(path: &Path, was_made: bool) -> Result<Option<Self>, ReadError> {
        check(path)?;
        let lock = open_lock(&path.join(LOCK)).map_err(ReadError::at(path))?;
        lock.lock().map_err(ReadError::at(path))?;
        if !path.join(LOCK).exists() {
            return Ok(None);
        }
        let folder = Self { path: path.into(), was_made, _lock: lock, drafts: 0 };
        folder.remove_unfinished();
        StagingFolder::sweep(path);
        Ok(Some(folder))
    }

    /// Returns an unused hidden path for an unfinished file.
    pub fn draft(&mut self) -> PathBuf {
        self.drafts += 1;
        self.path.join(format!("{UNFINISHED}{}", self.drafts - 1))
    }

    /// Renames a file so that readers ignore it, and returns the new name. The file is not deleted,
    /// as it may be somebody's work.
    pub fn set_aside(&self, name: &str) -> io::Result<String> {
        let is_free = |aside: &String| self.path.join(aside).symlink_metadata().is_err();
        let mut names = (1..).map(|number| format!("_{name}.set-aside-{number}"));
        let aside = names.find(is_free).unwrap_or_default();
        fs::rename(self.path.join(name), self.path.join(&aside)).map(|()| aside)
    }

    fn remove_unfinished(&self) {
        for name in names_in(&self.path).into_iter().flatten().filter(|name| is_unfinished(name)) {
            _ = fs::remove_file(self.path.join(name));
        }
    }
}

impl Drop for LockedCorpusFolder {
    /// Removes unfinished parts and, if the folder never became a corpus, what this import created.
    fn drop(&mut self) {
        self.remove_unfinished();
        if !is_corpus(&self.path) {
            _ = fs::remove_file(self.path.join(LOCK));
            if self.was_made {
                _ = fs::remove_dir(&self.path);
            }
        }
    }
}

/// Refuses a folder that cannot be made a corpus or extended.
pub fn check(folder: &Path) -> Result<(), ReadError> {
    if !folder.exists() {
        return Ok(());
    }
    let names = names_in(folder)?;
    let is_foreign = |name: &&String| {
        let path = folder.join(name);
        let is_lock = *name == LOCK && path.metadata().is_ok_and(|lock| lock.len() == 0);
        // A file that another import has just renamed or removed is not foreign either.
        !(is_lock
            || is_unfinished(name)
            || is_file_manager_junk(&path)
            || StagingFolder::is_one(&path))
            && path.symlink_metadata().is_ok()
    };
    let foreign = names.iter().find(is_foreign);
    match (ManifestStatus::read(folder, &names)?, foreign) {
        (ManifestStatus::NoCorpus, Some(name)) => {
            let problem =
                format!("this folder holds {name} and is not a corpus; choose a new or empty one");
            Err(ReadError::Corpus { path: folder.display().to_string(), problem })
        }
        _ => Ok(()),
    }
}

/// Recognises unfinished files. A cluster's import of format 1 named folders with 32 hex digits.
fn is_unfinished(name: &str) -> bool {
    let is_number = |text: &str| {
        text.parse::<u32>().is_ok() || text.len() == 32 && u128::from_str_radix(text, 16).is_ok()
    };
    name == DRAFT || name.strip_prefix(UNFINISHED).is_some_and(is_number)
}

pub fn names_in(folder: &Path) -> Result<Vec<String>, ReadError> {
    let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into());
    fs::read_dir(folder).and_then(|all| all.map(name).collect()).map_err(ReadError::at(folder))
}
