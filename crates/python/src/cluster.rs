//! The steps of `moveweave.dask`. `moveweave::bindings::cluster` says what each does.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use moveweave::bindings::cluster::repeats::{self, ShareResult};
use moveweave::bindings::cluster::{
    self, ClusterMessage, evaluate, import, indexed, lines, moves, network, search,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes as Bytes;

use crate::engine_workers::DaskEngineWorkers;
use crate::request::Request;
use crate::results::CommandOutput;
use crate::work::exception;
use crate::workers::{DaskWorkers, delivered};

fn slices(messages: &[Bytes]) -> Vec<&[u8]> {
    messages.iter().map(|message| &**message).collect()
}

/// The temporary folders to which the workers of an import write, until `close` is called.
#[pyclass(module = "moveweave._native")]
pub struct ImportStaging(Option<import::ImportStagingFolders>);

#[pymethods]
impl ImportStaging {
    fn folders(&self) -> Vec<OsString> {
        self.0.iter().flat_map(|staging| &staging.folders).map(OsString::from).collect()
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

/// The temporary folder to which workers write a table of moves, until `close` is called.
#[pyclass(module = "moveweave._native")]
pub struct MoveStaging(Option<moves::MoveTableStaging>);

#[pymethods]
impl MoveStaging {
    fn files(&self, shares: usize) -> Vec<OsString> {
        self.0.iter().flat_map(|staging| staging.files(shares)).map(OsString::from).collect()
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

/// The steps that the client and the workers of a cluster run for one request.
#[pyclass(frozen, module = "moveweave._native")]
pub struct ClusterSteps(Request);

#[pymethods]
impl ClusterSteps {
    #[new]
    fn new(request: &Request) -> Self {
        Self(request.clone())
    }

    fn files(&self, py: Python<'_>) -> PyResult<Vec<OsString>> {
        let files = self.0.run(py, cluster::files)?;
        Ok(files.into_iter().map(OsString::from).collect())
    }

    fn indexed_parts(&self, py: Python<'_>) -> PyResult<Option<usize>> {
        self.0.run(py, indexed::parts)
    }

    fn check_output(&self, py: Python<'_>, command: String) -> PyResult<()> {
        self.0.run(py, move |request| request.check_output(&command))
    }

    fn self_contained(&self, condition: &str) -> PyResult<String> {
        cluster::self_contained(condition).map_err(exception)
    }

    fn survey(&self, py: Python<'_>, shards: usize) -> PyResult<Vec<ClusterMessage>> {
        self.0.run(py, move |request| repeats::survey(request, shards))
    }

    fn find_repeats(&self, py: Python<'_>, games: Vec<Bytes>) -> PyResult<Vec<ClusterMessage>> {
        py.detach(|| repeats::find(&slices(&games))).map_err(exception)
    }

    fn count_repeats(&self, py: Python<'_>, games: Vec<Bytes>) -> PyResult<u64> {
        py.detach(|| repeats::count(&slices(&games))).map_err(exception)
    }

    fn staging(&self, py: Python<'_>, shares: usize) -> PyResult<ImportStaging> {
        let folders =
            self.0.run(py, move |request| import::ImportStagingFolders::new(request, shares))?;
        Ok(ImportStaging(Some(folders)))
    }

    fn stage(&self, py: Python<'_>, staging: PathBuf, shards: usize) -> PyResult<ShareResult> {
        self.0.run(py, move |request| import::stage(request, &staging, shards))
    }

    fn finish_import(
        &self,
        py: Python<'_>,
        read_counts: Vec<Bytes>,
        repeats: u64,
        staged: Vec<PathBuf>,
    ) -> PyResult<CommandOutput> {
        let finish =
            move |request: &_| import::finish(request, &slices(&read_counts), repeats, &staged);
        self.0.run(py, finish).map(CommandOutput::from)
    }

    fn move_staging(&self, py: Python<'_>) -> PyResult<MoveStaging> {
        self.0.run(py, moves::MoveTableStaging::new).map(|staging| MoveStaging(Some(staging)))
    }

    fn write_moves(
        &self,
        py: Python<'_>,
        path: PathBuf,
        copies: Vec<Bytes>,
        shards: usize,
    ) -> PyResult<ShareResult> {
        self.0.run(py, move |request| moves::write(request, &path, &slices(&copies), shards))
    }

    fn finish_moves(
        &self,
        py: Python<'_>,
        read_counts: Vec<Bytes>,
        repeats: u64,
        rows: Vec<Bytes>,
        files: Vec<PathBuf>,
    ) -> PyResult<CommandOutput> {
        let finish = move |request: &_| {
            moves::finish(request, &slices(&read_counts), repeats, &slices(&rows), &files)
        };
        self.0.run(py, finish).map(CommandOutput::from)
    }

    /// Runs `evaluate` on the client. `workers` is an `_engine_workers.EngineWorkers`.
    fn evaluate(&self, py: Python<'_>, workers: Py<PyAny>) -> PyResult<CommandOutput> {
        let workers = Arc::new(DaskEngineWorkers { workers, failure: OnceLock::new() });
        let shared = workers.clone();
        let finished = self.0.run(py, move |request| evaluate::run(request, shared));
        let raised = |error| workers.failure.get().map_or(error, |first| first.clone_ref(py));
        finished.map(CommandOutput::from).map_err(raised)
    }

    fn search_positions(&self, py: Python<'_>, batch: Bytes) -> PyResult<ClusterMessage> {
        self.0.run(py, move |request| evaluate::search(request, &batch))
    }

    fn read_network(
        &self,
        py: Python<'_>,
        copies: Vec<Bytes>,
        shards: usize,
    ) -> PyResult<ShareResult> {
        self.0.run(py, move |request| network::read(request, &slices(&copies), shards))
    }

    fn merge_networks(&self, py: Python<'_>, parts: Vec<Bytes>) -> PyResult<ClusterMessage> {
        py.detach(|| network::merge(&slices(&parts))).map_err(exception)
    }

    fn finish_network(
        &self,
        py: Python<'_>,
        read_counts: Vec<Bytes>,
        repeats: u64,
        sum: Bytes,
    ) -> PyResult<CommandOutput> {
        let finish =
            move |request: &_| network::finish(request, &slices(&read_counts), repeats, &sum);
        self.0.run(py, finish).map(CommandOutput::from)
    }

    fn check_search(&self, py: Python<'_>) -> PyResult<()> {
        self.0.run(py, search::check)
    }

    fn read_finds(
        &self,
        py: Python<'_>,
        copies: Vec<Bytes>,
        shards: usize,
    ) -> PyResult<ShareResult> {
        self.0.run(py, move |request| search::read(request, &slices(&copies), shards))
    }

    fn finish_search(
        &self,
        py: Python<'_>,
        read_counts: Vec<Bytes>,
        repeats: u64,
        shares: Vec<Bytes>,
    ) -> PyResult<CommandOutput> {
        let finish = move |request: &_| {
            search::finish(request, &slices(&read_counts), repeats, &slices(&shares))
        };
        self.0.run(py, finish).map(CommandOutput::from)
    }

    fn read_lines(
        &self,
        py: Python<'_>,
        command: String,
        copies: Vec<Bytes>,
        shards: usize,
    ) -> PyResult<ShareResult<lines::ShardsByKind>> {
        let read = move |request: &_| lines::read(&command, request, &slices(&copies), shards);
        self.0.run(py, read)
    }

    fn choose_kind(
        &self,
        py: Python<'_>,
        read_counts: Vec<Bytes>,
    ) -> PyResult<(String, [ClusterMessage; 3])> {
        self.0.run(py, move |request| lines::choose_kind(request, &slices(&read_counts)))
    }

    fn run_step(
        &self,
        py: Python<'_>,
        step: Bytes,
        common: Vec<Bytes>,
        inputs: Vec<Bytes>,
    ) -> PyResult<Vec<ClusterMessage>> {
        let inputs: Vec<_> = inputs.into_iter().map(delivered).collect();
        self.0.run(py, move |request| lines::run_step(request, &step, &slices(&common), &inputs))
    }

    /// Finishes `tree` or `growth`. `workers` is a `_workers.Workers` with the shares' futures.
    fn finish_lines(
        &self,
        py: Python<'_>,
        command: String,
        read_counts: Vec<Bytes>,
        repeats: u64,
        workers: Bound<'_, PyAny>,
    ) -> PyResult<CommandOutput> {
        let shares: Vec<[Py<PyAny>; 3]> = workers.getattr("shares")?.extract()?;
        let other_shares: Vec<[Py<PyAny>; 3]> = workers.getattr("other_shares")?.extract()?;
        let parts = workers.getattr("parts")?.extract()?;
        let workers = Arc::new(workers.unbind());
        let first_error = Arc::<OnceLock<PyErr>>::default();
        let failure = first_error.clone();

        let finished = self.0.run(py, move |request| {
            let workers = &DaskWorkers { workers, failure, progress: request.progress.clone() };
            let [shares, other_shares] = [shares, other_shares].map(|shares| {
                shares.into_iter().map(|share| share.map(|future| workers.handle(future))).collect()
            });
            let spread = lines::DistributedLineShards { workers, shares, other_shares, parts };
            lines::finish(&command, request, &slices(&read_counts), repeats, spread)
        });
        let raised = |error| first_error.get().map_or(error, |first| first.clone_ref(py));
        finished.map(CommandOutput::from).map_err(raised)
    }
}
