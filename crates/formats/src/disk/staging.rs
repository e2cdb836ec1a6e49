//! Temporary folders for outputs, which a later run removes if their own run was killed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{is_file_manager_junk, open_lock};

const PREFIX: &str = ".moveweave-";
const RANDOM_LETTERS: usize = 6;
const LOCK: &str = "lock";
const NEW: &str = "new";
const OLD: &str = "old";
const DISCARDED: &str = "-discarded";

/// A hidden folder in which an output is built, and from which it is renamed into place.
///
/// The process that owns the folder holds a lock in it, which the system frees when the process
/// dies. That is how a later run knows which folders to remove.
#[derive(Debug)]
pub struct StagingFolder {
    folder: PathBuf,
    lock: Option<File>,
}

impl StagingFolder {
    /// Creates a staging folder in `parent`, and removes those that killed runs left there.
    pub fn new(parent: &Path) -> io::Result<Self> {
        Self::sweep(parent);
        loop {
            let mut builder = tempfile::Builder::new();
            let folder =
                builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).tempdir_in(parent)?.keep();
            let mut staging = Self { folder, lock: None };
            match open_lock(&staging.folder.join(LOCK)) {
                // Where files cannot be locked, no other run can lock and remove the folder either.
                Ok(lock) => _ = staging.lock.insert(lock).lock(),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
            // Another run may have removed the folder between its creation and its locking.
            if staging.is_intact() {
                return Ok(staging);
            }
        }
    }

    /// Removes the staging folders in `parent` that no running process has locked.
    pub fn sweep(parent: &Path) {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let folder = entry.path();
            if Self::is_one(&folder)
                && let Ok(lock) = open_lock(&folder.join(LOCK))
                && lock.try_lock().is_ok()
            {
                discard(&folder, Some(lock));
            }
        }
    }

    /// Recognises a staging folder by its name and contents, so no user's folder is taken for one.
    pub fn is_one(path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(letters) = name.trim_end_matches(DISCARDED).strip_prefix(PREFIX) else {
            return false;
        };
        let is_part = |entry: fs::DirEntry| {
            [LOCK, NEW, OLD].iter().any(|part| entry.file_name() == *part)
                || is_file_manager_junk(&entry.path())
        };
        letters.len() == RANDOM_LETTERS
            && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !path.is_symlink()
            && fs::read_dir(path).is_ok_and(|mut entries| entries.all(|it| it.is_ok_and(is_part)))
    }

    /// Returns the path at which the output is built, which does not exist at first.
    pub fn new_path(&self) -> PathBuf {
        self.folder.join(NEW)
    }

    /// Returns the path to which the output that is being replaced is moved.
    pub fn old_path(&self) -> PathBuf {
        self.folder.join(OLD)
    }

    /// Returns the paths of the new and the old output in another run's staging folder.
    pub fn outputs_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
        [NEW, OLD].into_iter().map(|name| folder.join(name))
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// Returns whether the folder still exists, as another process may have removed it.
    pub fn is_intact(&self) -> bool {
        self.folder.join(LOCK).exists()
    }
}

impl Drop for StagingFolder {
    fn drop(&mut self) {
        discard(&self.folder, self.lock.take());
    }
}

/// Removes a staging folder with all that is in it.
fn discard(folder: &Path, lock: Option<File>) {
    // After the rename, a late worker on another machine can no longer add a file.
    let mut discarded = folder.as_os_str().to_owned();
    discarded.push(DISCARDED);
    let is_renamed = fs::rename(folder, &discarded).is_ok();
    // Some file systems cannot remove an open file.
    drop(lock);
    _ = fs::remove_dir_all(if is_renamed { discarded.as_ref() } else { folder });
}
