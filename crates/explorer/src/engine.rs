//! The engine that analyses the positions on the user's board.

use std::sync::{Mutex, PoisonError, TryLockError};
use std::time::Duration;

use axum::http::StatusCode;
use moveweave_engines::external::{EngineLine, EngineQuery, Evaluator};
use moveweave_progress::Progress;

use crate::query::ApiError;

/// The time after which a request looks again whether the engine is free.
const WAIT_FOR_THE_ENGINE: Duration = Duration::from_millis(5);

/// A running engine with its cache, which serves one request at a time.
pub struct LiveEngine {
    evaluator: Mutex<Evaluator>,
    /// The handle that is cancelled when the server stops.
    server: Progress,
    pub(crate) name: String,
    /// The usual search of a position, in nodes or visits.
    pub(crate) nodes: u64,
}

impl LiveEngine {
    pub fn new(mut evaluator: Evaluator, nodes: u64) -> Self {
        evaluator.on_forecast = Box::new(|_| {});
        let (name, server) = (evaluator.engine_name().into(), evaluator.progress.child());
        Self { evaluator: evaluator.into(), server, name, nodes }
    }

    /// Returns the lines of each position, from a search `effort` times as long as usual.
    ///
    /// A search that is cancelled ends the engine's process, which takes time to start again. So
    /// once it has begun, only a longer search than usual stops when `request` is cancelled.
    pub(crate) fn lines(
        &self,
        queries: &[EngineQuery],
        effort: u64,
        request: &Progress,
    ) -> Result<Vec<Vec<EngineLine>>, ApiError> {
        let failure = |cause: String| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, cause);
        let mut evaluator = loop {
            request.check().map_err(|cancelled| failure(cancelled.to_string()))?;
            match self.evaluator.try_lock() {
                Ok(evaluator) => break evaluator,
                Err(TryLockError::Poisoned(lock)) => break PoisonError::into_inner(lock),
                Err(TryLockError::WouldBlock) => std::thread::sleep(WAIT_FOR_THE_ENGINE),
            }
        };
        let stop = if effort > 1 { request } else { &self.server };
        // The terminal shows no progress bar for a click.
        evaluator.progress = stop.heard_by(|_, _, _| {});
        evaluator.lines(queries, self.nodes * effort).map_err(|error| failure(error.to_string()))
    }
}
