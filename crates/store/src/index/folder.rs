//! The folder of an index: the names of its files, its lock, and the safe way to write a file.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bytes::Bytes;
use moveweave_formats::ReadError;
use moveweave_formats::corpus::{INDEX_FOLDER, ListedCorpusPart};
use moveweave_formats::disk::open_lock;
use moveweave_progress::Progress;

use crate::columns::{ColumnFileReader, versioned_hash};

const FINISHED: &str = "index";
const UNFINISHED: &str = "unfinished";
const LOCK_CHECK_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub(super) struct IndexFolder(PathBuf);

/// The right to update an index, which only one process has at a time.
pub(super) struct IndexLock<'a> {
    folder: &'a IndexFolder,
    _file: File,
}

/// Hashes all that decides which games a part gives, after the hash of the parts before it.
fn hash_after(earlier: u64, part: &ListedCorpusPart) -> u64 {
    let numbers = [earlier.into(), part.checksum, part.import.into()];
    versioned_hash(numbers.map(u128::to_le_bytes).as_flattened())
}

impl IndexFolder {
    pub fn of(corpus: &Path) -> Self {
        // The index may be rebuilt long after it was opened, when the working folder is another.
        Self(std::path::absolute(corpus).unwrap_or(corpus.into()).join(INDEX_FOLDER))
    }

    pub fn exists(&self) -> bool {
        self.0.is_dir()
    }

    /// Returns the path of a part's file. Files with other contents have other names.
    pub fn file_of_part(&self, part: &ListedCorpusPart) -> PathBuf {
        let stem = part.name.trim_end_matches(".parquet");
        self.0.join(format!("{stem}-{:016x}.{FINISHED}", hash_after(0, part)))
    }

    /// Returns the path that the corpus's file has after each of these parts.
    pub fn corpus_files(&self, parts: &[ListedCorpusPart]) -> Vec<PathBuf> {
        let mut hash = 0;
        let paths = parts.iter().map(|part| {
            hash = hash_after(hash, part);
            self.0.join(format!("_corpus-{hash:016x}.{FINISHED}"))
        });
        paths.collect()
    }

    /// Creates the folder if it is missing, and takes its lock. If another process has the lock,
    /// this `waits` for it, or else fails.
    pub fn lock(&self, waits: bool, progress: &Progress) -> Result<IndexLock<'_>, ReadError> {
        let failed = ReadError::at(&self.0);
        fs::create_dir_all(&self.0).map_err(&failed)?;
        let file = open_lock(&self.0.join("_lock")).map_err(&failed)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(IndexLock { folder: self, _file: file }),
                Err(TryLockError::WouldBlock) if waits => {
                    progress.step("waiting for the index", 0, None)?;
                }
                Err(error) => return Err(failed(error.into())),
            }
            std::thread::sleep(LOCK_CHECK_INTERVAL);
        }
    }

    /// Writes a file under another name, and renames it. The file is not synced, since its
    /// checksums show whatever a loss of power does to it.
    pub fn write(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = self.0.join(format!("_{}-{number}.{UNFINISHED}", std::process::id()));
        let file = File::create_new(&draft).map_err(ReadError::Output);
        let written = file.and_then(|mut file| write(&mut file));
        let renamed = written.and_then(|()| fs::rename(&draft, path).map_err(ReadError::Output));
        renamed.map_err(|error| {
            _ = fs::remove_file(&draft);
            if let ReadError::Output(error) = error { ReadError::at(&self.0)(error) } else { error }
        })
    }

    /// Replaces a damaged file, and returns its new bytes. If it cannot be replaced, the bytes are
    /// kept in memory.
    pub fn replace(
        &self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<(), ReadError>,
    ) -> Result<Bytes, ReadError> {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        if self.write(path, |out| out.write_all(&bytes).map_err(ReadError::Output)).is_ok()
            && let Ok(mapped) = ColumnFileReader::map(path)
        {
            return Ok(mapped);
        }
        Ok(ColumnFileReader::aligned(&bytes))
    }
}

impl IndexLock<'_> {
    /// Removes what a killed process has left, and every file of an index that is not `kept`.
    pub fn remove_all_but(&self, kept: &HashSet<PathBuf>) {
        let entries = fs::read_dir(&self.folder.0).into_iter().flatten().filter_map(io::Result::ok);
        for path in entries.map(|entry| entry.path()).filter(|path| !kept.contains(path)) {
            if path.extension().is_some_and(|ending| ending == FINISHED || ending == UNFINISHED) {
                _ = fs::remove_file(path);
            }
        }
    }
}
