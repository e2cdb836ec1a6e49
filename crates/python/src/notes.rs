//! The main line of a game and its variations.

use moveweave::{AnnotatedMove, BoardMark};
use pyo3::prelude::*;
use serde::Serialize;

#[pyclass(frozen, module = "moveweave._native")]
pub struct Variation(pub moveweave::Variation);

/// The fields of Python's `AnnotatedMove`, but for its variations.
#[derive(Serialize)]
struct AnnotatedMoveFields {
    #[serde(rename = "move")]
    played: Option<String>,
    side: Option<moveweave::Color>,
    ply: usize,
    comment: Option<String>,
    nags: Vec<u32>,
    marks: Vec<BoardMark>,
    properties: Vec<(String, Vec<String>)>,
    clock_seconds: Option<f64>,
    elapsed_seconds: Option<f64>,
    eval_cp: Option<i32>,
    eval_mate: Option<i32>,
    black_win_rate: Option<f64>,
    black_lead: Option<f64>,
}

impl AnnotatedMoveFields {
    fn of(annotated: &AnnotatedMove) -> Self {
        Self {
            played: annotated.played().map(|mv| mv.to_string()),
            side: annotated.side(),
            ply: annotated.ply(),
            comment: annotated.comment(),
            nags: annotated.nags().into_iter().map(u32::from).collect(),
            marks: annotated.marks(),
            properties: annotated.properties(),
            clock_seconds: annotated.clock_seconds(),
            elapsed_seconds: annotated.elapsed_seconds(),
            eval_cp: annotated.eval_cp(),
            eval_mate: annotated.eval_mate(),
            black_win_rate: annotated.black_win_rate(),
            black_lead: annotated.black_lead(),
        }
    }
}

#[pymethods]
impl Variation {
    fn comment(&self) -> Option<String> {
        self.0.comment()
    }

    fn marks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize::pythonize(py, &self.0.marks())?)
    }

    /// Returns the fields of each move as a dictionary, with the move's variations.
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Vec<(Bound<'py, PyAny>, Vec<Self>)>> {
        let convert = |annotated: &AnnotatedMove| {
            let fields = pythonize::pythonize(py, &AnnotatedMoveFields::of(annotated))?;
            Ok((fields, annotated.variations().into_iter().map(Self).collect()))
        };
        self.0.moves().iter().map(convert).collect()
    }
}
