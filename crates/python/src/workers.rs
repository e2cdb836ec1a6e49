//! A Dask cluster as the workers of a tree in parts. `_workers.py` has the other half.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use moveweave::Progress;
use moveweave::bindings::cluster::Message;
use moveweave::bindings::cluster::lines::{
    MessageHandle, StoredMessage, WorkerError, WorkerTask, Workers, describe,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::work::exception;

#[derive(Clone)]
pub struct Cluster {
    workers: Arc<Py<PyAny>>,
    /// The first exception, which the caller raises in place of the error that it became.
    failure: Arc<OnceLock<PyErr>>,
    progress: Progress,
}

impl Cluster {
    pub fn new(workers: Py<PyAny>) -> Self {
        Self { workers: workers.into(), failure: Arc::default(), progress: Progress::default() }
    }

    pub fn failure(&self) -> Arc<OnceLock<PyErr>> {
        self.failure.clone()
    }

    #[must_use]
    pub fn stopped_by(self, progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..self }
    }

    pub fn parcel(&self, future: Py<PyAny>) -> MessageHandle {
        Arc::new(Future { future, cluster: self.clone() })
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

impl Workers for Cluster {
    fn put(&self, message: Message) -> Result<MessageHandle, WorkerError> {
        self.call(|workers| Ok(self.parcel(workers.call_method1("put", (message,))?.unbind())))
    }

    fn run(
        &self,
        common: &[MessageHandle],
        tasks: Vec<WorkerTask>,
    ) -> Result<Vec<Vec<MessageHandle>>, WorkerError> {
        let submit = |workers: &Bound<'_, PyAny>,
                      place: usize,
                      WorkerTask { step, inputs }: &WorkerTask| {
            let described = describe(step).map_err(exception)?;
            let arguments =
                (step.name(), described, futures(common), futures(inputs), step.outputs(), place);
            let outputs: Vec<Py<PyAny>> = workers.call_method1("submit", arguments)?.extract()?;
            Ok(outputs.into_iter().map(|future| self.parcel(future)).collect())
        };
        (0..).zip(&tasks).map(|(place, task)| self.call(|on| submit(on, place, task))).collect()
    }
}

fn futures(parcels: &[MessageHandle]) -> Vec<&Py<PyAny>> {
    let futures = parcels.iter().map(|parcel| (&**parcel as &dyn Any).downcast_ref::<Future>());
    futures.map(|future| &future.expect("a cluster gets only its own parcels").future).collect()
}

/// A message that lies with a worker, or will.
struct Future {
    future: Py<PyAny>,
    cluster: Cluster,
}

impl StoredMessage for Future {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError> {
        // Each try waits only a moment, so that Ctrl-C is heard.
        loop {
            let message: Option<Message> = self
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
struct Delivered(PyBackedBytes);

impl StoredMessage for Delivered {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError> {
        Ok(Cow::Borrowed(&self.0))
    }
}

pub fn parcel_of(message: PyBackedBytes) -> MessageHandle {
    Arc::new(Delivered(message))
}
