//! Temporary folders that do not outlast a killed run for good.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const PREFIX: &str = ".moveweave-";
const RANDOM_LETTERS: usize = 6;
const LOCK: &str = "lock";
const NEW: &str = "new";
const OLD: &str = "old";
const DISCARDED: &str = "-discarded";

/// A hidden folder in which an output is made, to be renamed into its place when it is whole.
///
/// Its owner holds a lock in it, which the system frees when the owner dies. That is how a later
/// run knows which ones to clear away.
#[derive(Debug)]
pub struct StagingFolder {
    folder: PathBuf,
    lock: Option<File>,
}

impl StagingFolder {
    /// Makes one in `parent`, and removes those that killed runs left there.
    pub fn new(parent: &Path) -> io::Result<Self> {
        Self::sweep(parent);
        loop {
            let mut builder = tempfile::Builder::new();
            let folder =
                builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).tempdir_in(parent)?.keep();
            let mut staging = Self { folder, lock: None };
            match open_lock(&staging.folder) {
                // Where files cannot be locked, no sweep takes the folder either.
                Ok(lock) => _ = staging.lock.insert(lock).lock(),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
            // Another run's sweep may have come between the making and the locking.
            if staging.is_intact() {
                return Ok(staging);
            }
        }
    }

    pub fn sweep(parent: &Path) {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let folder = entry.path();
            if Self::is_one(&folder)
                && let Ok(lock) = open_lock(&folder)
                && lock.try_lock().is_ok()
            {
                discard(&folder, Some(lock));
            }
        }
    }

    /// By its name and by what it holds, so that no user's folder is taken for one.
    pub fn is_one(path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(letters) = name.trim_end_matches(DISCARDED).strip_prefix(PREFIX) else {
            return false;
        };
        let is_part = |entry: io::Result<fs::DirEntry>| {
            entry.is_ok_and(|entry| {
                [LOCK, NEW, OLD].iter().any(|part| entry.file_name() == *part)
                    || super::is_litter(&entry.path())
            })
        };
        letters.len() == RANDOM_LETTERS
            && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !path.is_symlink()
            && fs::read_dir(path).is_ok_and(|mut entries| entries.all(is_part))
    }

    /// Where the output is made. It does not exist at first.
    pub fn new_path(&self) -> PathBuf {
        self.folder.join(NEW)
    }

    /// Where the output that is replaced is put.
    pub fn old_path(&self) -> PathBuf {
        self.folder.join(OLD)
    }

    /// Both of those, in the staging folder of another run.
    pub fn outputs_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
        [NEW, OLD].into_iter().map(|name| folder.join(name))
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// False once something has removed the folder.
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
    // After the renaming, a straggler on another machine can no longer add a file.
    let mut discarded = folder.as_os_str().to_owned();
    discarded.push(DISCARDED);
    let is_renamed = fs::rename(folder, &discarded).is_ok();
    // Some file systems cannot remove an open file.
    drop(lock);
    _ = fs::remove_dir_all(if is_renamed { discarded.as_ref() } else { folder });
}

fn open_lock(folder: &Path) -> io::Result<File> {
    super::open_lock(&folder.join(LOCK))
}
