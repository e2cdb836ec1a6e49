//! A move predictor, and the engine that plays by it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use moveweave::{Progress, bindings};
use pyo3::prelude::*;

use crate::database::Position;
use crate::request::Request;
use crate::results::CommandOutput;
use crate::work::{exception, interruptible};

#[pyclass(frozen, module = "moveweave._native")]
pub struct Predictor(pub moveweave::Predictor);

/// A legal move with its probability. Points are a column and a row, counted from the upper left.
#[derive(IntoPyObject)]
struct MoveProbability {
    text: String,
    probability: f32,
    origin: Option<(u8, u8)>,
    point: Option<(u8, u8)>,
}

#[pymethods]
impl Predictor {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| moveweave::Predictor::open(path)).map(Self).map_err(exception)
    }

    /// Takes the predictor out of the result of `priors`.
    #[staticmethod]
    fn of_result(result: &CommandOutput) -> PyResult<Self> {
        result.0.predictor().map(Self).map_err(exception)
    }

    fn size(&self) -> Option<u8> {
        self.0.size()
    }

    fn predict(&self, py: Python<'_>, request: &Request) -> PyResult<CommandOutput> {
        let predictor = self.0.clone();
        request
            .run(py, move |request| bindings::predict(&predictor, request))
            .map(CommandOutput::from)
    }

    fn after(&self, moves: &str) -> PyResult<(Vec<MoveProbability>, String)> {
        bindings::LegalMoveProbabilities::after(&self.0, moves)
            .map(moves_and_svg)
            .map_err(exception)
    }

    fn at(&self, position: &Position) -> PyResult<(Vec<MoveProbability>, String)> {
        bindings::LegalMoveProbabilities::at(&self.0, &position.0)
            .map(moves_and_svg)
            .map_err(exception)
    }

    fn engine(&self, py: Python<'_>, request: &Request) -> PyResult<Engine> {
        let predictor = self.0.clone();
        let engine =
            request.run(py, move |request| moveweave::gtp(&predictor, &request.options()?))?;
        Ok(Engine(Arc::new(Mutex::new(engine))))
    }
}

fn moves_and_svg(forecast: bindings::LegalMoveProbabilities) -> (Vec<MoveProbability>, String) {
    let chances = forecast.chances.into_iter().map(|(mv, probability)| MoveProbability {
        text: mv.to_string(),
        probability,
        origin: mv.origin(),
        point: mv.point(),
    });
    (chances.collect(), forecast.svg)
}

#[pyclass(frozen, module = "moveweave._native")]
pub struct Engine(Arc<Mutex<moveweave::Engine>>);

#[pymethods]
impl Engine {
    fn send(&self, py: Python<'_>, command: String) -> PyResult<String> {
        let engine = self.0.clone();
        let progress = Progress::default();
        interruptible(py, &progress.clone(), move || {
            let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
            engine.watch(progress);
            engine.send(&command)
        })
    }

    fn take_warnings(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take_warnings()
    }
}
