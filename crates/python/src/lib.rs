//! The module `moveweave._native`, which the Python package wraps in its public API.

mod arrow;
mod cluster;
mod database;
mod engine_workers;
mod moves;
mod notes;
mod predictor;
mod request;
mod results;
mod work;
mod workers;

use std::ffi::OsString;
use std::path::PathBuf;
use std::thread::JoinHandle;

use moveweave::{Progress, bindings};
use pyo3::prelude::*;

use self::database::Database;
use self::request::Request;
use self::results::CommandOutput;
use self::work::{exception, interruptible};

// The extension uses the same allocator as the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyfunction]
fn run(py: Python<'_>, command: String, request: &Request) -> PyResult<CommandOutput> {
    request.run(py, move |request| bindings::run(&command, request)).map(CommandOutput::from)
}

#[pyfunction]
fn open(py: Python<'_>, request: &Request) -> PyResult<Database> {
    request.run(py, |request| moveweave::Database::open(&request.input()?)).map(Database)
}

#[pyfunction]
fn open_sequences(py: Python<'_>, request: &Request) -> PyResult<Database> {
    request.run(py, bindings::open_sequences).map(Database)
}

#[pyfunction]
fn describe_commands() -> String {
    bindings::describe_commands()
}

#[pyfunction]
fn draw_pattern(py: Python<'_>, catalogue: &str, node: &str) -> PyResult<(u32, String, String)> {
    py.detach(|| bindings::draw_pattern(catalogue, node)).map_err(exception)
}

#[pyfunction]
fn draw_label(label: &str) -> String {
    bindings::draw_label(label)
}

#[pyfunction]
fn write_file(py: Python<'_>, path: PathBuf, bytes: &[u8], force: bool) -> PyResult<()> {
    py.detach(|| bindings::write_file(&path, bytes, force)).map_err(exception)
}

#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| moveweave::cli::run(arguments))
}

/// An explorer that serves from a thread of its own.
#[pyclass(module = "moveweave._native")]
struct ExplorerServer {
    #[pyo3(get)]
    url: String,
    #[pyo3(get)]
    network_urls: Vec<String>,
    #[pyo3(get)]
    warnings: Vec<String>,
    progress: Progress,
    thread: Option<JoinHandle<Result<(), moveweave::Error>>>,
}

#[pymethods]
impl ExplorerServer {
    #[new]
    fn new(py: Python<'_>, request: &Request) -> PyResult<Self> {
        let (explorer, progress) = request.run(py, |request| {
            let explorer = moveweave::explore(&request.input()?, &request.options()?)?;
            Ok((explorer, request.progress.clone()))
        })?;
        Ok(Self {
            url: explorer.url.clone(),
            network_urls: explorer.network_urls.clone(),
            warnings: explorer.warnings.clone(),
            progress,
            thread: Some(std::thread::spawn(|| explorer.serve())),
        })
    }

    fn open_in_browser(&self, py: Python<'_>) -> PyResult<()> {
        let url = self.url.clone();
        interruptible(py, &self.progress, move || moveweave::bindings::open_in_browser(&url))
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        self.progress.cancel();
        let Some(thread) = self.thread.take() else { return Ok(()) };
        interruptible(py, &self.progress, || thread.join().unwrap_or(Ok(())))
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    const VERSION: &str = moveweave::VERSION;
    #[pymodule_export]
    use super::cluster::{ClusterSteps, ImportStaging, MoveStaging};
    #[pymodule_export]
    use super::database::{Database, Game, Position};
    #[pymodule_export]
    use super::moves::{MoveStream, MoveTable};
    #[pymodule_export]
    use super::notes::Variation;
    #[pymodule_export]
    use super::predictor::{Engine, Predictor};
    #[pymodule_export]
    use super::request::InMemoryInput;
    #[pymodule_export]
    use super::results::Figure;
    #[pymodule_export]
    use super::{
        CommandOutput, ExplorerServer, Request, describe_commands, draw_label, draw_pattern, main,
        open, open_sequences, run, write_file,
    };
}
