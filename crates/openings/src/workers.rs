//! Runs the steps of [`crate::ShardedOpeningLines`] on threads or on a cluster.

use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_progress::Progress;
use rayon::prelude::*;

pub use crate::message::{MessageHandle, StoredWorkerMessage, WorkerError, WorkerMessage};
use crate::spill::{self, WorkerMessageStore};
pub use crate::steps::WorkerOperation;

pub struct WorkerTask {
    pub step: WorkerOperation,
    pub inputs: Vec<MessageHandle>,
}

/// An executor of steps, which also stores their messages: local threads, or a cluster.
pub trait Workers: Sync {
    fn put(&self, message: WorkerMessage) -> Result<MessageHandle, WorkerError>;

    /// Fails if messages of about this many bytes would not fit. A cluster has no such check.
    fn require_room(&self, _bytes: u64) -> Result<(), WorkerError> {
        Ok(())
    }

    /// Starts the tasks, and returns handles to each task's outputs. Every task also gets `common`.
    fn run(
        &self,
        common: &[MessageHandle],
        tasks: Vec<WorkerTask>,
    ) -> Result<Vec<Vec<MessageHandle>>, WorkerError>;
}

/// Workers that are the threads of the current pool, and spill large results to temporary files.
pub struct ThreadWorkers {
    progress: Progress,
    store: WorkerMessageStore,
}

impl ThreadWorkers {
    pub fn new(progress: &Progress) -> Self {
        Self { progress: progress.clone(), store: WorkerMessageStore::default() }
    }
}

impl Workers for ThreadWorkers {
    fn put(&self, message: WorkerMessage) -> Result<MessageHandle, WorkerError> {
        self.store.put(message)
    }

    fn require_room(&self, bytes: u64) -> Result<(), WorkerError> {
        spill::require_room(bytes)
    }

    fn run(
        &self,
        common: &[MessageHandle],
        tasks: Vec<WorkerTask>,
    ) -> Result<Vec<Vec<MessageHandle>>, WorkerError> {
        let common = common.iter().map(|handle| handle.open()).collect::<Result<Vec<_>, _>>()?;
        let common: Vec<&[u8]> = common.iter().map(AsRef::as_ref).collect();
        let spill = WorkerMessageStore::default();
        let total = Some(tasks.len() as u64);
        let started = AtomicU64::new(0);

        let outputs = tasks.into_par_iter().with_max_len(1).map(|WorkerTask { step, inputs }| {
            self.progress.step(step.stage(), started.fetch_add(1, Ordering::Relaxed), total)?;
            let messages = step.run(&common, &inputs, &self.progress)?;
            messages.into_iter().map(|message| spill.put(message)).collect()
        });
        outputs.collect()
    }
}
