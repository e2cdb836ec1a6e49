use moveweave::cli::ProgressBar;
use moveweave::{Error, bindings};
use pyo3::prelude::*;

use crate::work::{UsageError, exception, interruptible};

/// A command's options, and its games if they are lists of moves.
#[pyclass(frozen, module = "moveweave._native")]
pub struct Request(bindings::Request);

#[pymethods]
impl Request {
    /// `size` is that of a Go board; without it the moves are chess.
    #[new]
    #[pyo3(signature = (options, moves = None, size = None))]
    fn new(
        py: Python<'_>,
        options: &str,
        moves: Option<Vec<Vec<String>>>,
        size: Option<u8>,
    ) -> PyResult<Self> {
        let options = serde_json::from_str(options)
            .map_err(|error| UsageError::new_err(error.to_string()))?;
        let games = py.detach(|| moves.map(|moves| bindings::of_moves(size, &moves)).transpose());
        let games = games.map_err(exception)?.map(bindings::Held::Games);
        let held = Vec::from_iter(games.map(|held| bindings::Placed { paths_before: 0, held }));
        Ok(Self(bindings::Request { options, held, ..Default::default() }))
    }
}

impl Request {
    /// Runs `work` with a progress bar where standard error is a terminal.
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
