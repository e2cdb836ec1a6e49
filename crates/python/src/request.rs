//! A call's options, and its inputs that are in memory.

use moveweave::Error;
use moveweave::bindings::{self, MemoryInput};
use moveweave::cli::ProgressBar;
use pyo3::prelude::*;

use crate::database::Database;
use crate::results::CommandOutput;
use crate::work::{UsageError, exception, interruptible};

/// An input in memory, with the number of paths that are read before it.
#[pyclass(frozen, from_py_object, module = "moveweave._native")]
#[derive(Clone)]
pub struct InMemoryInput(bindings::MemoryInputWithOrder);

#[pymethods]
impl InMemoryInput {
    #[staticmethod]
    fn games(paths_before: usize, database: &Database) -> Self {
        Self(bindings::MemoryInputWithOrder { paths_before, held: MemoryInput::from(&database.0) })
    }

    #[staticmethod]
    fn file(paths_before: usize, name: &str, bytes: &[u8]) -> Self {
        let held = MemoryInput::File { name: name.into(), bytes: bytes.into() };
        Self(bindings::MemoryInputWithOrder { paths_before, held })
    }

    #[staticmethod]
    fn network(paths_before: usize, results: &CommandOutput) -> PyResult<Self> {
        let held = results.0.network().map_err(exception)?;
        Ok(Self(bindings::MemoryInputWithOrder { paths_before, held }))
    }
}

#[pyclass(frozen, module = "moveweave._native")]
#[derive(Clone)]
pub struct Request(bindings::Request);

#[pymethods]
impl Request {
    #[new]
    fn new(
        options: &str,
        held: Vec<InMemoryInput>,
        second_in_memory: Vec<InMemoryInput>,
    ) -> PyResult<Self> {
        let options = serde_json::from_str(options)
            .map_err(|error| UsageError::new_err(error.to_string()))?;
        Ok(Self(bindings::Request {
            options,
            held: held.into_iter().map(|input| input.0).collect(),
            second_in_memory: second_in_memory.into_iter().map(|input| input.0).collect(),
            ..Default::default()
        }))
    }
}

impl Request {
    /// Runs `work`, with a progress bar if standard error is a terminal.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&bindings::Request) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let bar = ProgressBar::new(self.0.options.get("quiet").is_some_and(|quiet| quiet == true));
        let request = bindings::Request { progress: bar.progress(), ..self.0.clone() };
        let result = interruptible(py, &request.progress.clone(), move || work(&request));
        bar.clear();
        result
    }
}
