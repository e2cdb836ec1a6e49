//! The steps of `moveweave.dask`. `moveweave::bindings::cluster` says what each does.

use std::ffi::OsString;
use std::path::PathBuf;

use moveweave::bindings::cluster::repeats::{self, Share};
use moveweave::bindings::cluster::{self, Message, import, lines, network, search};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes as Bytes;

use crate::request::Request;
use crate::results::Results;
use crate::work::exception;
use crate::workers::{Cluster, parcel_of};

fn slices(messages: &[Bytes]) -> Vec<&[u8]> {
    messages.iter().map(|message| &**message).collect()
}

/// The folders in which the workers of an import write, until it is closed.
#[pyclass(module = "moveweave._native")]
pub struct Staging(Option<import::StagingFolders>);

#[pymethods]
impl Staging {
    fn folders(&self) -> Vec<OsString> {
        self.0.iter().flat_map(|staging| &staging.folders).map(OsString::from).collect()
    }

    fn close(&mut self) {
        self.0 = None;
    }
}

/// The steps of one request.
#[pyclass(frozen, module = "moveweave._native")]
pub struct Steps(Py<Request>);

#[pymethods]
impl Steps {
    #[new]
    fn new(request: Py<Request>) -> Self {
        Self(request)
    }

    fn files(&self, py: Python<'_>) -> PyResult<Vec<OsString>> {
        let files = self.0.get().run(py, cluster::files)?;
        Ok(files.into_iter().map(OsString::from).collect())
    }

    fn check_output(&self, py: Python<'_>, command: String) -> PyResult<()> {
        self.0.get().run(py, move |request| request.check_output(&command))
    }

    fn self_contained(&self, condition: &str) -> PyResult<String> {
        cluster::self_contained(condition).map_err(exception)
    }

    fn survey(&self, py: Python<'_>, shards: usize) -> PyResult<Vec<Message>> {
        self.0.get().run(py, move |request| repeats::survey(request, shards))
    }

    fn find_repeats(&self, py: Python<'_>, games: Vec<Bytes>) -> PyResult<Vec<Message>> {
        py.detach(|| repeats::find(&slices(&games))).map_err(exception)
    }

    fn count_repeats(&self, py: Python<'_>, games: Vec<Bytes>) -> PyResult<u64> {
        py.detach(|| repeats::count(&slices(&games))).map_err(exception)
    }

    fn staging(&self, py: Python<'_>, shares: usize) -> PyResult<Staging> {
        let made =
            self.0.get().run(py, move |request| import::StagingFolders::new(request, shares));
        made.map(|folders| Staging(Some(folders)))
    }

    fn stage(&self, py: Python<'_>, staging: PathBuf, shards: usize) -> PyResult<Share> {
        self.0.get().run(py, move |request| import::stage(request, &staging, shards))
    }

    fn finish_import(
        &self,
        py: Python<'_>,
        tallies: Vec<Bytes>,
        repeats: u64,
        staged: Vec<PathBuf>,
    ) -> PyResult<Results> {
        let finish =
            move |request: &_| import::finish(request, &slices(&tallies), repeats, &staged);
        self.0.get().run(py, finish).map(Results::from)
    }

    fn read_network(&self, py: Python<'_>, copies: Vec<Bytes>, shards: usize) -> PyResult<Share> {
        self.0.get().run(py, move |request| network::read(request, &slices(&copies), shards))
    }

    fn merge_networks(&self, py: Python<'_>, parts: Vec<Bytes>) -> PyResult<Message> {
        py.detach(|| network::merge(&slices(&parts))).map_err(exception)
    }

    fn finish_network(
        &self,
        py: Python<'_>,
        tallies: Vec<Bytes>,
        repeats: u64,
        sum: Bytes,
    ) -> PyResult<Results> {
        let finish = move |request: &_| network::finish(request, &slices(&tallies), repeats, &sum);
        self.0.get().run(py, finish).map(Results::from)
    }

    fn check_search(&self, py: Python<'_>) -> PyResult<()> {
        self.0.get().run(py, search::check)
    }

    fn read_finds(&self, py: Python<'_>, copies: Vec<Bytes>, shards: usize) -> PyResult<Share> {
        self.0.get().run(py, move |request| search::read(request, &slices(&copies), shards))
    }

    fn finish_search(
        &self,
        py: Python<'_>,
        tallies: Vec<Bytes>,
        repeats: u64,
        shares: Vec<Bytes>,
    ) -> PyResult<Results> {
        let finish = move |request: &_| {
            search::finish(request, &slices(&tallies), repeats, &slices(&shares))
        };
        self.0.get().run(py, finish).map(Results::from)
    }

    fn read_lines(
        &self,
        py: Python<'_>,
        command: String,
        copies: Vec<Bytes>,
        shards: usize,
    ) -> PyResult<Share<lines::ByKind>> {
        let read = move |request: &_| lines::read(&command, request, &slices(&copies), shards);
        self.0.get().run(py, read)
    }

    fn choose_kind(&self, py: Python<'_>, tallies: Vec<Bytes>) -> PyResult<(String, [Message; 3])> {
        self.0.get().run(py, move |request| lines::choose_kind(request, &slices(&tallies)))
    }

    fn run_step(
        &self,
        py: Python<'_>,
        step: Bytes,
        common: Vec<Bytes>,
        inputs: Vec<Bytes>,
    ) -> PyResult<Vec<Message>> {
        let inputs: Vec<_> = inputs.into_iter().map(parcel_of).collect();
        self.0
            .get()
            .run(py, move |request| lines::run_step(request, &step, &slices(&common), &inputs))
    }

    /// `workers` is a `_workers.Workers`, which has the futures of the shares.
    fn finish_lines(
        &self,
        py: Python<'_>,
        command: String,
        tallies: Vec<Bytes>,
        repeats: u64,
        workers: Bound<'_, PyAny>,
    ) -> PyResult<Results> {
        let shares: Vec<[Py<PyAny>; 3]> = workers.getattr("shares")?.extract()?;
        let other_shares: Vec<[Py<PyAny>; 3]> = workers.getattr("other_shares")?.extract()?;
        let parts = workers.getattr("parts")?.extract()?;
        let cluster = Cluster::new(workers.unbind());
        let failure = cluster.failure();

        let finished = self.0.get().run(py, move |request| {
            let workers = &cluster.stopped_by(&request.progress);
            let [shares, other_shares] = [shares, other_shares].map(|shares| {
                shares.into_iter().map(|share| share.map(|future| workers.parcel(future))).collect()
            });
            let spread = lines::Spread { workers, shares, other_shares, parts };
            lines::finish(&command, request, &slices(&tallies), repeats, spread)
        });
        finished
            .map(Results::from)
            .map_err(|error| failure.get().map_or(error, |own| own.clone_ref(py)))
    }
}
