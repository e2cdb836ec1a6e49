//! Who runs the steps of a [`Partition`](crate::PartitionedLines): this machine's threads, or a cluster.
//!
//! A step is a pure function from messages to messages, so it may run anywhere, and again.

mod spill;
mod step;

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub use spill::Spill;
pub use step::WorkerStep;

pub type Message = Vec<u8>;

/// Why a step gave nothing.
#[derive(Debug, Clone, thiserror::Error)]
pub enum WorkerError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// A message could not be stored or fetched.
    #[error("{0}")]
    Workers(String),
    #[error("a history holds 4,294,967,294 games at most; choose some with `where`")]
    TooManyGames,
}

/// A message, wherever it lies. It is kept for as long as there is a handle.
pub type MessageHandle = Arc<dyn StoredMessage>;

pub trait StoredMessage: Any + Send + Sync {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError>;

    /// Whether it lies with workers that may be gone after this call.
    fn is_remote(&self) -> bool {
        false
    }
}

impl StoredMessage for Message {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError> {
        Ok(self.into())
    }
}

pub struct WorkerTask {
    pub step: WorkerStep,
    pub inputs: Vec<MessageHandle>,
}

pub trait Workers: Sync {
    fn put(&self, message: Message) -> Result<MessageHandle, WorkerError>;

    /// The outputs of each task, which may still be under way. Every task also gets `common`.
    fn run(
        &self,
        common: &[MessageHandle],
        tasks: Vec<WorkerTask>,
    ) -> Result<Vec<Vec<MessageHandle>>, WorkerError>;
}

/// The threads of the current pool, with temporary files for what memory should not hold.
pub struct ThreadWorkers {
    progress: Progress,
    given: Spill,
}

impl ThreadWorkers {
    pub fn new(progress: &Progress) -> Self {
        Self { progress: progress.clone(), given: Spill::default() }
    }
}

impl Workers for ThreadWorkers {
    fn put(&self, message: Message) -> Result<MessageHandle, WorkerError> {
        self.given.put(message)
    }

    fn run(
        &self,
        common: &[MessageHandle],
        tasks: Vec<WorkerTask>,
    ) -> Result<Vec<Vec<MessageHandle>>, WorkerError> {
        let common = common.iter().map(|parcel| parcel.open()).collect::<Result<Vec<_>, _>>()?;
        let common: Vec<&[u8]> = common.iter().map(AsRef::as_ref).collect();
        let spill = Spill::default();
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

/// For each place in the rows, the parcel of every row.
pub(crate) fn transposed(rows: Vec<Vec<MessageHandle>>) -> Vec<Vec<MessageHandle>> {
    let mut columns = vec![Vec::new(); rows.first().map_or(0, Vec::len)];
    for row in rows {
        columns.iter_mut().zip(row).for_each(|(column, parcel)| column.push(parcel));
    }
    columns
}

pub(crate) fn encode(value: &impl Serialize) -> Message {
    append(value, Vec::new())
}

pub(crate) fn append(value: &impl Serialize, message: Message) -> Message {
    postcard::to_extend(value, message).expect("every type that is sent has a known length")
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(mut message: &'a [u8]) -> Result<T, WorkerError> {
    take(&mut message)
}

/// The first value of a message, which then holds the rest.
pub(crate) fn take<'a, T: Deserialize<'a>>(message: &mut &'a [u8]) -> Result<T, WorkerError> {
    let (value, rest) = postcard::take_from_bytes(message)
        .map_err(|error| WorkerError::Workers(format!("an interim result is damaged: {error}")))?;
    *message = rest;
    Ok(value)
}
