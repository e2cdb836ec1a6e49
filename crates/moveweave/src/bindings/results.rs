//! Gives Python access to the parts of any command's outcome.

use std::path::Path;

use moveweave_formats::table::RecordBatch;
use moveweave_network::NodeCatalogue;
use moveweave_numerics::eigen::Complex;
use moveweave_report::Figure;
use moveweave_report::diagram::BoardDiagram;
use rayon::prelude::*;

use crate::error::require;
use crate::memory_input::MemoryInput;
use crate::threads::on_threads;
use crate::{Error, Outcome, Pattern, Predictor, TableFormat};

/// The outcome of any command, with the format in which its tables are written.
pub struct CommandResult {
    outcome: Outcome<()>,
    tables: TableFormat,
}

impl CommandResult {
    pub(super) fn new(outcome: Outcome<()>, tables: TableFormat) -> Self {
        Self { outcome, tables }
    }

    pub(super) fn of<S>(outcome: Outcome<S>) -> Self {
        Self::new(outcome.untyped(), TableFormat::default())
    }

    /// Returns the outcome, without its typed summary.
    pub fn outcome(&self) -> &Outcome<()> {
        &self.outcome
    }

    /// Returns the result's network as an input for other commands.
    pub fn network(&self) -> Result<MemoryInput, Error> {
        let kept = self.outcome.contents.network.clone();
        kept.map(MemoryInput::Network).ok_or_else(|| {
            Error::usage("a report does not keep the links; use network() to get them")
        })
    }

    /// Returns the predictor that `priors` trained.
    pub fn predictor(&self) -> Result<Predictor, Error> {
        self.outcome
            .contents
            .predictor()
            .ok_or_else(|| Error::usage("this result has no predictor"))
    }

    /// Returns the text of `summary.json`.
    pub fn summary_json(&self) -> String {
        self.outcome.summary_json(self.tables)
    }

    /// Writes the result folder, with its tables in the format that `tables` names.
    pub fn write(&self, folder: &Path, tables: &str, force: bool) -> Result<(), Error> {
        let tables =
            tables.parse().map_err(|problem| Error::usage(format!("tables: {problem}")))?;
        on_threads(None, || self.outcome.write_folder(folder, tables, force))
    }

    /// Returns the table of this name as one or more Arrow batches.
    pub fn table(&self, name: &str) -> Result<Vec<RecordBatch>, Error> {
        let table = self.outcome.table(name).ok_or_else(|| missing("table", name))?;
        Ok(table.0.batches()?)
    }

    /// Returns the results in the subfolders, such as a report's sections.
    pub fn folders(&self) -> Vec<(String, Self)> {
        let folders = self.outcome.contents.folders.iter().map(|(name, contents)| {
            let mut outcome = self.outcome.clone();
            outcome.contents = contents.clone();
            outcome.warnings.clear();
            (name.clone(), Self::new(outcome, self.tables))
        });
        folders.collect()
    }

    /// Returns the figures that have data.
    pub fn figures(&self) -> Vec<Figure> {
        let all = self.outcome.contents.figures.iter().flat_map(|draw| draw());
        all.filter(Figure::has_data).collect()
    }

    /// Returns the HTML of the result's page, if it has one.
    pub fn page(&self) -> Option<String> {
        self.outcome.contents.page.as_ref().map(|page| page.html(self.tables.extension()))
    }

    /// Returns the eigenvectors at `indices`, concatenated, each with a component for every node.
    pub fn eigenvectors(&self, indices: &[usize]) -> Result<Vec<Complex>, Error> {
        let spectrum = self.outcome.contents.eigenvectors.as_ref().ok_or_else(|| {
            Error::usage("a report does not keep whole eigenvectors; use spectrum() to get them")
        })?;
        if let Some(index) = indices.iter().find(|&&index| index >= spectrum.pairs.len()) {
            return Err(missing("eigenvector", &(index + 1).to_string()));
        }
        let nodes = spectrum.nodes();
        let mut all = vec![Complex::default(); nodes * indices.len()];
        on_threads(None, || {
            all.par_chunks_mut(nodes).zip(indices).for_each(|(vector, &index)| {
                vector.copy_from_slice(&spectrum.components(index, 0..nodes as u32));
            });
            Ok(())
        })?;
        Ok(all)
    }
}

fn missing(what: &str, name: &str) -> Error {
    Error::usage(format!("this result has no {what} {name}"))
}

/// Returns the data that a figure draws.
pub fn figure_table(figure: &Figure) -> RecordBatch {
    figure.table().into_batch()
}

/// Returns a figure as SVG of this width and height in inches.
pub fn figure_of_size(figure: &Figure, width: f64, height: f64) -> Result<String, Error> {
    figure.svg_of_size(width, height).map_err(Error::usage)
}

/// Returns the id, canonical text and SVG drawing of a node that is named by its id or its text.
pub fn draw_pattern(catalogue: &str, node: &str) -> Result<(u32, String, String), Error> {
    let catalogue = NodeCatalogue::from(catalogue.parse::<Pattern>()?);
    require(
        !catalogue.pattern.is_labelled(),
        "nodes of tokens and labels can only be looked up in a result",
    )?;
    let node = catalogue.find(node).map_err(Error::usage)?;
    Ok((node, catalogue.text(node), BoardDiagram::of_node(&catalogue, node).svg().into_string()))
}

/// Returns the SVG drawing of a node that has a label and no board.
pub fn draw_label(label: &str) -> String {
    BoardDiagram::of_label(label).svg().into_string()
}
