//! Runs the shards of an opening tree on a Dask cluster. `_workers.py` has the Python side.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use moveweave::Progress;
use moveweave::bindings::cluster::ClusterMessage;
use moveweave::bindings::cluster::lines::{
    MessageHandle, StoredWorkerMessage, WorkerError, WorkerTask, Workers, describe,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::work::exception;

#[derive(Clone)]
pub struct DaskWorkers {
    /// The Python object `_workers.Workers`.
    pub workers: Arc<Py<PyAny>>,
    /// The first Python exception, which the caller raises in place of the resulting Rust error.
    pub failure: Arc<OnceLock<PyErr>>,
    pub progress: Progress,
}

impl DaskWorkers {
    pub fn handle(&self, future: Py<PyAny>) -> MessageHandle {
        Arc::new(DaskFuture { future, cluster: self.clone() })
    }

    fn call<T>(
        &self,
        call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Result<T, WorkerError> {
        self.progress.check()?;
        Python::attach(|py| {
            call(self.workers.bind(py)).map_err(|error| {
                WorkerError::Workers(self.failure.get_or_init(|| error).to_string())
            })
        })
    }
}

impl Workers for DaskWorkers {
    fn put(&self, message: ClusterMessage) -> Result<MessageHandle, WorkerError> {
        self.call(|workers| Ok(self.handle(workers.call_method1("put", (message,))?.unbind())))
    }

    fn run(
        &self,
        common: &[MessageHandle],
        tasks: Vec<WorkerTask>,
    ) -> Result<Vec<Vec<MessageHandle>>, WorkerError> {
        let submit = |workers: &Bound<'_, PyAny>, place: usize, task: &WorkerTask| {
            let WorkerTask { step, inputs } = task;
            let described = describe(step).map_err(exception)?;
            let arguments =
                (step.name(), described, futures(common), futures(inputs), step.outputs(), place);
            let outputs: Vec<Py<PyAny>> = workers.call_method1("submit", arguments)?.extract()?;
            Ok(outputs.into_iter().map(|future| self.handle(future)).collect())
        };
        (0..).zip(&tasks).map(|(place, task)| self.call(|on| submit(on, place, task))).collect()
    }
}

fn futures(handles: &[MessageHandle]) -> Vec<&Py<PyAny>> {
    let futures = handles.iter().map(|handle| (&**handle as &dyn Any).downcast_ref::<DaskFuture>());
    futures.map(|future| &future.expect("a cluster gets only its own parcels").future).collect()
}

/// A message that a worker holds, or will hold once its task has run.
struct DaskFuture {
    future: Py<PyAny>,
    cluster: DaskWorkers,
}

impl StoredWorkerMessage for DaskFuture {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError> {
        // Each try waits only a moment, so that Ctrl-C is noticed.
        loop {
            let message: Option<ClusterMessage> = self
                .cluster
                .call(|workers| workers.call_method1("try_to_fetch", (&self.future,))?.extract())?;
            if let Some(message) = message {
                return Ok(message.into());
            }
        }
    }

    fn is_remote(&self) -> bool {
        true
    }
}

/// A message that Dask has brought to this worker.
struct DeliveredMessage(PyBackedBytes);

impl StoredWorkerMessage for DeliveredMessage {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError> {
        Ok(Cow::Borrowed(&self.0))
    }
}

pub fn delivered(message: PyBackedBytes) -> MessageHandle {
    Arc::new(DeliveredMessage(message))
}
