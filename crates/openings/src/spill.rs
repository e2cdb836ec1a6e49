//! Keeps messages in memory up to a budget, and writes the rest to temporary files.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::message::{MessageHandle, StoredWorkerMessage, WorkerError, WorkerMessage};

const MEMORY_BUDGET: usize = 64 << 20;
/// The number of temporary files, which is enough that threads seldom wait for each other.
const FILES: usize = 8;

/// A temporary file that is created on first use. Having no name, it cannot outlive a killed run.
type SpillFile = Arc<Mutex<Option<File>>>;

pub struct WorkerMessageStore {
    budget: AtomicUsize,
    files: [SpillFile; FILES],
}

impl Default for WorkerMessageStore {
    fn default() -> Self {
        Self::with_budget(MEMORY_BUDGET)
    }
}

impl WorkerMessageStore {
    fn with_budget(bytes: usize) -> Self {
        Self { budget: bytes.into(), files: Default::default() }
    }

    pub fn put(&self, mut message: WorkerMessage) -> Result<MessageHandle, WorkerError> {
        let length = message.len();
        let spend = |left: usize| left.checked_sub(length);
        if self.budget.try_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok() {
            message.shrink_to_fit();
            return Ok(Arc::new(message));
        }

        let file = self.files[rayon::current_thread_index().unwrap_or(0) % FILES].clone();
        let start = with_file(&file, |file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(&message).map(|()| start)
        })?;
        Ok(Arc::new(WorkerMessageOnDisk { file, start, length }))
    }
}

/// Fails if the folder for temporary files lacks room for messages of about this many bytes.
pub fn require_room(bytes: u64) -> Result<(), WorkerError> {
    let needed = bytes.saturating_sub(MEMORY_BUDGET as u64);
    if needed == 0 {
        return Ok(());
    }
    let free = fs4::available_space(std::env::temp_dir()).map_err(no_room)?;
    if free >= needed {
        return Ok(());
    }
    let [needed, free] = [needed, free].map(|bytes| bytes as f64 / 1e9);
    Err(no_room(format!("about {needed:.2} GB are needed, and only {free:.2} GB are free")))
}

fn no_room(cause: impl Display) -> WorkerError {
    WorkerError::Workers(format!(
        "cannot write temporary files in {}: {cause}; set TMPDIR (TMP on Windows) to a folder with \
         more room",
        std::env::temp_dir().display()
    ))
}

struct WorkerMessageOnDisk {
    file: SpillFile,
    start: u64,
    length: usize,
}

impl StoredWorkerMessage for WorkerMessageOnDisk {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError> {
        let mut message = vec![0; self.length];
        with_file(&self.file, |file| {
            file.seek(SeekFrom::Start(self.start))?;
            file.read_exact(&mut message)
        })?;
        Ok(message.into())
    }
}

fn with_file<T>(
    shared: &SpillFile,
    work: impl FnOnce(&mut File) -> io::Result<T>,
) -> Result<T, WorkerError> {
    let done = match &mut *shared.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(file) => work(file),
        none => tempfile::tempfile().and_then(|file| work(none.insert(file))),
    };
    done.map_err(no_room)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_cannot_fit_is_refused_with_both_sizes() {
        require_room(MEMORY_BUDGET as u64 + 1000).unwrap();
        let message = require_room(5 * 10u64.pow(17)).unwrap_err().to_string();
        assert!(message.contains("about 499999999.93 GB are needed, and only"), "{message}");
        assert!(message.contains("set TMPDIR"), "{message}");
    }

    #[test]
    fn messages_come_back_from_memory_and_from_the_disk() {
        let spill = WorkerMessageStore::with_budget(100);
        let messages = [60, 0, 70, 40, 1, 5000].map(|length| vec![length as u8; length]);
        let handles = messages.clone().map(|message| spill.put(message).unwrap());
        drop(spill);

        let opened = handles.each_ref().map(|handle| handle.open().unwrap());
        assert_eq!(opened, messages);
        let is_from_disk = opened.map(|message| matches!(message, Cow::Owned(_)));
        assert_eq!(is_from_disk, [false, false, true, false, true, true]);
    }
}
