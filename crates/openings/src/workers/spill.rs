//! Messages that stay in memory up to an allowance, and then go to temporary files.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Message, MessageHandle, StoredMessage, WorkerError};

const ALLOWANCE: usize = 64 << 20;
/// So that threads seldom wait for each other.
const FILES: usize = 8;

/// It is made on first use. It has no name, so even a killed run leaves nothing behind.
type SpillFile = Arc<Mutex<Option<File>>>;

pub struct Spill {
    allowance: AtomicUsize,
    files: [SpillFile; FILES],
}

impl Default for Spill {
    fn default() -> Self {
        Self::with_allowance(ALLOWANCE)
    }
}

impl Spill {
    pub fn with_allowance(bytes: usize) -> Self {
        Self { allowance: bytes.into(), files: Default::default() }
    }

    pub fn put(&self, mut message: Message) -> Result<MessageHandle, WorkerError> {
        let length = message.len();
        let spend = |left: usize| left.checked_sub(length);
        if self.allowance.try_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok() {
            message.shrink_to_fit();
            return Ok(Arc::new(message));
        }

        let file = self.files[rayon::current_thread_index().unwrap_or(0) % FILES].clone();
        let start = with_file(&file, |file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(&message).map(|()| start)
        })?;
        Ok(Arc::new(Filed { file, start, length }))
    }
}

struct Filed {
    file: SpillFile,
    start: u64,
    length: usize,
}

impl StoredMessage for Filed {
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

#[test]
fn messages_come_back_from_memory_and_from_the_disk() {
    let spill = Spill::with_allowance(100);
    let messages = [60, 0, 70, 40, 1, 5000].map(|length| vec![length as u8; length]);
    let parcels = messages.clone().map(|message| spill.put(message).unwrap());
    drop(spill);

    let opened = parcels.each_ref().map(|parcel| parcel.open().unwrap());
    assert_eq!(opened, messages);
    let is_from_disk = opened.map(|message| matches!(message, Cow::Owned(_)));
    assert_eq!(is_from_disk, [false, false, true, false, true, true]);
}
