//! Reads a game's notes from the other cells of its row than that of its moves.

use moveweave_rules::notes::{GameNotes, MoveMeasure, MoveMeasurements};
use moveweave_rules::{AnnotationLevel, Game};
use serde_json::Value;

use super::{GameRow, NamedTableCell, is_missing, unreadable};
use crate::ParseFailure;
use crate::parse::annotated::merge_notes;
use crate::parse::table::column::{ColumnRole, MovesColumnNameKind};
use crate::parse::types::ParseSettings;

const MOVETEXT: ColumnRole = ColumnRole::Moves(MovesColumnNameKind::Movetext);

impl GameRow<'_> {
    /// Returns whether a cell is the `movetext` of an export, where `moves` decides the main line.
    pub(super) fn holds_only_notes(&self, cell: &NamedTableCell<'_>) -> bool {
        cell.column == MOVETEXT
            && (self.tags.is_some() || self.has_column(ColumnRole::GameIndex))
            && self
                .value(ColumnRole::Moves(MovesColumnNameKind::Moves))
                .is_some_and(|it| it != "[]")
    }

    /// Adds the notes of an export's `movetext`, and the numbers in any lists.
    pub(super) fn add_notes(
        &self,
        game: &mut Game,
        settings: ParseSettings,
    ) -> Result<(), ParseFailure> {
        let movetext = self
            .cell(MOVETEXT)
            .filter(|cell| self.holds_only_notes(cell) && !is_missing(&cell.text));
        if let Some(cell) = movetext {
            let annotated = self.play(&cell.text, settings)?;
            if annotated.play() != game.play() {
                let warning = "the columns 'moves' and 'movetext' disagree, and 'moves' counts";
                game.header_warning = Some(warning.into());
            }
            take_notes(game, annotated)?;
        }

        let measurements = self.measurements(game);
        if !measurements.is_empty() {
            let mut measured = Game::of(game.play());
            measured.identity.annotation = AnnotationLevel::Automatic;
            let is_known = game.notes.as_ref().is_some_and(|it| it.measurements == measurements);
            let is_wanted = settings.keeps_notes && !is_known && movetext.is_none();
            measured.notes = is_wanted.then(|| GameNotes { movetext: None, measurements }.into());
            take_notes(game, measured)?;
        }
        Ok(())
    }

    /// Returns the numbers of all lists in the row, as far as the game has moves for them.
    fn measurements(&self, game: &mut Game) -> MoveMeasurements {
        let mut measurements = MoveMeasurements::default();
        let plies = game.moves.len();
        let is_chess = game.kind.is_chess();

        for cell in self.cells.iter().filter(|cell| cell.text.starts_with('[')) {
            let (measure, unit) = match cell.column {
                ColumnRole::Measure(measure) if measure.suits(game.kind) => (measure, 1.0),
                ColumnRole::LichessClocks if is_chess => (MoveMeasure::Clock, 0.01),
                ColumnRole::LichessAnalysis if is_chess => {
                    add_lichess_analysis(&cell.text, plies, &mut measurements);
                    continue;
                }
                _ => continue,
            };

            let Some(values) = numbers_in_list(&cell.text) else {
                game.header_warning.get_or_insert_with(|| unreadable(cell));
                continue;
            };
            for (index, value) in values.into_iter().enumerate().take(plies) {
                measurements.add(measure, index, value * unit);
            }
        }
        measurements
    }
}

/// Gives `game` the notes of `other`, which has the same start.
fn take_notes(game: &mut Game, other: Game) -> Result<(), ParseFailure> {
    game.identity.annotation = game.identity.annotation.max(other.identity.annotation);
    if game.notes.is_none() && game.play() == other.play() {
        game.notes = other.notes;
    } else {
        merge_notes(game, &other)?;
    }
    Ok(())
}

/// Parses a list of numbers as JSON, Python, NumPy or DuckDB writes it. An unknown one is NaN.
fn numbers_in_list(text: &str) -> Option<Vec<f64>> {
    let words = text.split(|c: char| c.is_whitespace() || "[],".contains(c));
    let number = |word: &str| if is_missing(word) { Some(f64::NAN) } else { word.parse().ok() };
    words.filter(|word| !word.is_empty()).map(number).collect()
}

/// Adds the evaluations of a list such as `[{"eval": 18}, {"mate": -3}]`, which are White's.
fn add_lichess_analysis(text: &str, plies: usize, measurements: &mut MoveMeasurements) {
    let entries: Vec<Value> = serde_json::from_str(text).unwrap_or_default();
    for (index, entry) in entries.iter().enumerate().take(plies) {
        for (key, measure) in [("eval", MoveMeasure::EvalCp), ("mate", MoveMeasure::EvalMate)] {
            entry[key].as_f64().into_iter().for_each(|it| measurements.add(measure, index, it));
        }
    }
}
