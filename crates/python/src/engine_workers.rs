//! Runs the engines of `evaluate` on a Dask cluster. `_engine_workers.py` has the Python side.

use std::sync::OnceLock;

use moveweave::bindings::cluster::ClusterMessage;
use moveweave::bindings::cluster::evaluate::EngineWorkers;
use pyo3::prelude::*;

pub struct DaskEngineWorkers {
    /// The Python object `_engine_workers.EngineWorkers`.
    pub workers: Py<PyAny>,
    /// The first Python exception, which the caller raises in place of the resulting Rust error.
    pub failure: OnceLock<PyErr>,
}

impl DaskEngineWorkers {
    fn call<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Result<T, String> {
        Python::attach(|py| {
            call(self.workers.bind(py))
                .map_err(|error| self.failure.get_or_init(|| error).to_string())
        })
    }
}

impl EngineWorkers for DaskEngineWorkers {
    fn threads(&self) -> Result<usize, String> {
        self.call(|workers| workers.call_method0("threads")?.extract())
    }

    fn submit(&self, batch: ClusterMessage) -> Result<(), String> {
        self.call(|workers| workers.call_method1("submit", (batch,)).map(drop))
    }

    fn try_to_receive(&self) -> Result<Option<ClusterMessage>, String> {
        self.call(|workers| workers.call_method0("try_to_receive")?.extract())
    }
}
