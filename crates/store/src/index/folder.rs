//! The folder of an index: the names of its files, its lock, and the safe way to write a file.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use bytes::Bytes;
use moveweave_formats::ReadError;
use moveweave_formats::corpus::INDEX_FOLDER;
use moveweave_formats::disk::open_lock;
use moveweave_progress::Progress;

use crate::columns::ColumnFileReader;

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

impl IndexFolder {
    pub fn of(corpus: &Path) -> Self {
        // The index may be rebuilt long after it was opened, when the working folder is another.
        Self(std::path::absolute(corpus).unwrap_or(corpus.into()).join(INDEX_FOLDER))
    }

    pub fn exists(&self) -> bool {
        self.0.is_dir()
    }

    pub fn file_of_part(&self, part: &str) -> PathBuf {
        self.0.join(part).with_extension(FINISHED)
    }

    pub fn corpus_file(&self) -> PathBuf {
        self.0.join("_corpus").with_extension(FINISHED)
    }

    /// Creates the folder if it is missing, and waits until no other process is updating it.
    pub fn lock(&self, progress: &Progress) -> Result<IndexLock<'_>, ReadError> {
        let failed = ReadError::at(&self.0);
        fs::create_dir_all(&self.0).map_err(&failed)?;
        let file = open_lock(&self.0.join("_lock")).map_err(&failed)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(IndexLock { folder: self, _file: file }),
                Err(TryLockError::Error(error)) => return Err(failed(error)),
                Err(TryLockError::WouldBlock) => progress.step("waiting for the index", 0, None)?,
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
    /// Removes what a killed process has left, and the files of parts that the corpus lacks.
    pub fn remove_all_but(&self, files_of_parts: impl Iterator<Item = PathBuf>) {
        let kept = Vec::from_iter(files_of_parts.chain([self.folder.corpus_file()]));
        let entries = fs::read_dir(&self.folder.0).into_iter().flatten().filter_map(io::Result::ok);
        for path in entries.map(|entry| entry.path()).filter(|path| !kept.contains(path)) {
            if path.extension().is_some_and(|ending| ending == FINISHED || ending == UNFINISHED) {
                _ = fs::remove_file(path);
            }
        }
    }
}
