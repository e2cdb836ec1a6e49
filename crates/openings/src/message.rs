//! The messages that the steps of a large analysis exchange, and their encoding.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use moveweave_progress::Cancelled;
use serde::{Deserialize, Serialize};

/// The encoded bytes of one input or output of a worker's step.
pub type WorkerMessage = Vec<u8>;

#[derive(Debug, Clone, thiserror::Error)]
pub enum WorkerError {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// A message could not be stored or fetched.
    #[error("{0}")]
    Workers(String),
    #[error("at most 4,294,967,294 games fit in a growing tree; select fewer with `where`")]
    TooManyGames,
}

/// A handle to a message in memory, in a file or on a cluster, which keeps the message alive.
pub type MessageHandle = Arc<dyn StoredWorkerMessage>;

pub trait StoredWorkerMessage: Any + Send + Sync {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError>;

    /// Returns whether the message is on a cluster, whose workers may be gone after the command.
    fn is_remote(&self) -> bool {
        false
    }
}

impl StoredWorkerMessage for WorkerMessage {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError> {
        Ok(self.into())
    }
}

/// Transposes a table of message handles, so that list i has message i of every row.
pub fn transposed(rows: Vec<Vec<MessageHandle>>) -> Vec<Vec<MessageHandle>> {
    let mut columns = vec![Vec::new(); rows.first().map_or(0, Vec::len)];
    for row in rows {
        columns.iter_mut().zip(row).for_each(|(column, handle)| column.push(handle));
    }
    columns
}

pub fn encode(value: &impl Serialize) -> WorkerMessage {
    append(value, Vec::new())
}

pub fn append(value: &impl Serialize, message: WorkerMessage) -> WorkerMessage {
    postcard::to_extend(value, message).expect("every type that is sent has a known length")
}

pub fn decode<'a, T: Deserialize<'a>>(mut message: &'a [u8]) -> Result<T, WorkerError> {
    take(&mut message)
}

/// Decodes the first value of a message, and advances the slice past that value.
pub fn take<'a, T: Deserialize<'a>>(message: &mut &'a [u8]) -> Result<T, WorkerError> {
    let (value, rest) = postcard::take_from_bytes(message)
        .map_err(|error| WorkerError::Workers(format!("an interim result is damaged: {error}")))?;
    *message = rest;
    Ok(value)
}
