//! Keeps messages in memory up to a budget, and writes the rest to temporary files.

use std::borrow::Cow;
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
    done.map_err(|error| {
        let folder = std::env::temp_dir();
        WorkerError::Workers(format!(
            "{}: {error}; so many games need room for temporary files, in the folder that TMPDIR \
             names (TMP on Windows)",
            folder.display()
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
