//! The steps of `moveweave.dask`. `moveweave::bindings::cluster` says what each does.

use std::ffi::OsString;
use std::path::PathBuf;

use moveweave::bindings::cluster::repeats::{self, Share};
use moveweave::bindings::cluster::{self, Message, import, network, tree};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes as Bytes;

use crate::request::Request;
use crate::results::Results;
use crate::work::exception;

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

    fn check_output(&self, py: Python<'_>) -> PyResult<()> {
        self.0.get().run(py, |request| request.check_output().map(drop))
    }

    fn survey(&self, py: Python<'_>, shards: usize) -> PyResult<Vec<Message>> {
        self.0.get().run(py, move |request| repeats::survey(request, shards))
    }

    fn find_repeats(&self, py: Python<'_>, keys: Vec<Bytes>) -> PyResult<Vec<Message>> {
        py.detach(|| repeats::find(&slices(&keys))).map_err(exception)
    }

    fn count_repeats(&self, py: Python<'_>, keys: Vec<Bytes>) -> PyResult<u64> {
        py.detach(|| repeats::count(&slices(&keys))).map_err(exception)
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

    fn read_network(&self, py: Python<'_>, earlier: Vec<Bytes>, shards: usize) -> PyResult<Share> {
        self.0.get().run(py, move |request| network::read(request, &slices(&earlier), shards))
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

    fn read_lines(&self, py: Python<'_>, earlier: Vec<Bytes>, shards: usize) -> PyResult<Share> {
        self.0.get().run(py, move |request| tree::read(request, &slices(&earlier), shards))
    }

    fn choose(&self, py: Python<'_>, tallies: Vec<Bytes>, parts: usize) -> PyResult<Message> {
        self.0.get().run(py, move |request| tree::choose(request, &slices(&tallies), parts))
    }

    fn sample(&self, py: Python<'_>, choice: &[u8], share: &[u8]) -> PyResult<Message> {
        py.detach(|| tree::sample(choice, share)).map_err(exception)
    }

    fn lay_out(
        &self,
        py: Python<'_>,
        choice: Bytes,
        samples: Vec<Bytes>,
        parts: usize,
    ) -> PyResult<Message> {
        py.detach(|| tree::lay_out(&choice, &slices(&samples), parts)).map_err(exception)
    }

    fn split(
        &self,
        py: Python<'_>,
        layout: &[u8],
        index: usize,
        share: &[u8],
    ) -> PyResult<Vec<Message>> {
        py.detach(|| tree::split(layout, index, share)).map_err(exception)
    }

    fn measure(&self, py: Python<'_>, layout: Bytes, pieces: Vec<Bytes>) -> PyResult<Message> {
        self.0.get().run(py, move |request| tree::measure(request, &layout, &slices(&pieces)))
    }

    fn merge_measures(&self, py: Python<'_>, parts: Vec<Bytes>) -> PyResult<Message> {
        self.0.get().run(py, move |request| tree::merge(request, &slices(&parts)))
    }

    fn finish_tree(
        &self,
        py: Python<'_>,
        tallies: Vec<Bytes>,
        repeats: u64,
        layout: Bytes,
        sum: Bytes,
    ) -> PyResult<Results> {
        let finish =
            move |request: &_| tree::finish(request, &slices(&tallies), repeats, &layout, &sum);
        self.0.get().run(py, finish).map(Results::from)
    }
}
