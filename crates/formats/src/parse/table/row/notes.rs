//! Reads a game's notes from the other cells of its row than that of its moves.

use moveweave_rules::notes::{GameNotes, MoveMeasure, MoveMeasurements};
use moveweave_rules::{AnnotationLevel, Game};
use serde_json::Value;

use super::{GameRow, NamedTableCell, is_missing, unreadable};
use crate::parse::annotated::merge_notes;
use crate::parse::table::column::{ColumnRole, MovesColumnNameKind};
use crate::parse::table::moves::whole_record;
use crate::parse::types::ParseSettings;
use crate::{ParseFailure, notes};

const MOVETEXT: ColumnRole = ColumnRole::Moves(MovesColumnNameKind::Movetext);

impl GameRow<'_> {
    /// Returns whether a cell is the `movetext` of an export, where `moves` decides the main line.
    pub(super) fn holds_only_notes(&self, cell: &NamedTableCell<'_>) -> bool {
        cell.column == MOVETEXT
            && (self.tags.is_some() || self.has_column(ColumnRole::GameIndex))
            && self.has_column(ColumnRole::Moves(MovesColumnNameKind::Moves))
    }

    /// Adds the notes of an export's `movetext`, of a record beside the moves, and of any lists.
    pub(super) fn add_notes(
        &self,
        game: &mut Game,
        moves_cell: Option<&NamedTableCell<'_>>,
        settings: ParseSettings,
    ) -> Result<(), ParseFailure> {
        let mut has_its_moves = true;
        for cell in
            self.cells.iter().filter(|cell| cell.column.is_moves() && !is_missing(&cell.text))
        {
            if self.holds_only_notes(cell) && !cell.text.is_empty() {
                has_its_moves = self.add_movetext(game, &cell.text, settings)?;
            } else if cell.text.contains('{') && moves_cell.is_some_and(|it| it.name != cell.name) {
                // The cell stays among the tags, so nothing is lost if it is another game.
                let other = whole_record(&cell.text, settings)
                    .unwrap_or_else(|| self.play(&cell.text, settings));
                if let Some(other) = other.ok().filter(|other| other.play() == game.play()) {
                    take_notes(game, other)?;
                }
            }
        }

        let listed = self.measurements(game);
        if has_its_moves && !listed.is_empty() {
            let mut measured = Game::of(game.play());
            measured.identity.annotation = AnnotationLevel::Automatic;
            let measurements = new_measurements(game, listed);
            let is_wanted = settings.keeps_notes && !measurements.is_empty();
            measured.notes = is_wanted.then(|| GameNotes { movetext: None, measurements }.into());
            take_notes(game, measured)?;
        }
        Ok(())
    }

    /// Adds the notes of a `movetext`, and returns whether it has the game's moves. A text that
    /// cannot be read, as when a spreadsheet has cut it short, is kept as a comment.
    fn add_movetext(
        &self,
        game: &mut Game,
        text: &str,
        settings: ParseSettings,
    ) -> Result<bool, ParseFailure> {
        let annotated = self.play(text, settings).ok();
        let agrees = annotated.as_ref().is_some_and(|it| it.play() == game.play());
        let can_branch = agrees || !game.moves.is_empty();

        if let Some(annotated) = annotated.filter(|_| can_branch) {
            let warning = "the columns 'moves' and 'movetext' disagree, so 'moves' is used";
            game.header_warning = game.header_warning.take().or((!agrees).then(|| warning.into()));
            take_notes(game, annotated)?;
        } else {
            let warning = "'movetext' does not match the game's moves, so it is kept as a comment";
            game.header_warning = Some(warning.into());
            notes::add_as_last_comment(game, text, settings.keeps_notes);
        }
        Ok(agrees)
    }

    /// Returns whether the row has any of Lichess's own columns, which shows the unit of `clocks`.
    fn is_from_lichess(&self) -> bool {
        self.cells.iter().any(|cell| {
            matches!(
                cell.column,
                ColumnRole::CreatedAt | ColumnRole::Status | ColumnRole::LichessAnalysis
            ) || ["perf", "players", "clock"].contains(&cell.name.split('.').next().unwrap_or(""))
        })
    }

    /// Returns the numbers of all lists in the row, as far as the game has moves for them.
    fn measurements(&self, game: &mut Game) -> MoveMeasurements {
        let mut measurements = MoveMeasurements::default();
        let plies = game.moves.len();
        let is_chess = game.kind.is_chess();

        for cell in self.cells.iter().filter(|cell| cell.text.starts_with('[')) {
            let (measure, unit) = match cell.column {
                ColumnRole::Measure(measure) if measure.suits(game.kind) => (measure, 1.0),
                ColumnRole::LichessClocks if is_chess && self.is_from_lichess() => {
                    (MoveMeasure::Clock, 0.01)
                }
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

/// Returns those of the `listed` numbers that the game's notes lack. If the notes have other values
/// for some, theirs count, and the game gets a warning.
fn new_measurements(game: &mut Game, listed: MoveMeasurements) -> MoveMeasurements {
    let Some(notes) = &game.notes else { return listed };
    let mut new = MoveMeasurements::default();
    for &measure in MoveMeasure::ALL {
        // Lichess rounds the clocks in its PGN to seconds.
        let tolerance = if measure == MoveMeasure::Clock { 1.0 } else { 0.001 };
        for index in 0..game.moves.len() {
            match (listed.get(measure, index), notes.measurements.get(measure, index)) {
                (Some(value), None) => new.add(measure, index, value),
                (Some(value), Some(own)) if (value - own).abs() >= tolerance => {
                    let warning = format!(
                        "'{measure}' and the moves' annotations disagree, so the annotations are \
                         used"
                    );
                    game.header_warning.get_or_insert(warning);
                }
                _ => {}
            }
        }
    }
    new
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
