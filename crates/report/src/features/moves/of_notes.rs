//! The columns of a table of moves that come from the games' notes.

use std::borrow::Cow;
use std::iter::repeat_n;

use moveweave_formats::notes::{judged_moves, time_spent};
use moveweave_formats::parse::notes_of_moves;
use moveweave_formats::table::ColumnValue;
use moveweave_formats::table::compact::ArrayRef;
use moveweave_rules::notes::{GameNotes, JudgedMove, MoveMeasure, Note};
use moveweave_store::{GameHeaderText, GameView, HeaderIndexHint};

use super::column::NotesColumn;
use super::rows::{GameRows, MoveRows};
use crate::words::joined;

/// The notes of each game of some rows.
pub struct NotesOfRows<'r, 'a, G> {
    rows: &'r MoveRows<'a, G>,
    notes: Vec<Option<Cow<'a, GameNotes>>>,
}

impl<'r, 'a, G: GameView> NotesOfRows<'r, 'a, G> {
    pub fn of(rows: &'r MoveRows<'a, G>) -> Self {
        Self { rows, notes: rows.games.iter().map(|it| it.game.notes()).collect() }
    }

    pub fn measure_column(&self, measure: MoveMeasure) -> ArrayRef {
        match measure.is_whole() {
            true => {
                self.by_move(|_, notes, index| Some(notes.measurements.get(measure, index)? as i64))
            }
            false => self.by_move(|_, notes, index| notes.measurements.get(measure, index)),
        }
    }

    pub fn column(&self, column: NotesColumn) -> ArrayRef {
        match column {
            NotesColumn::TimeSpent => self.by_game(|it, notes| {
                let tag = |name: &str| it.game.tag(name, &mut HeaderIndexHint::default());
                time_spent(it.play, notes, &|name| tag(name).map(GameHeaderText::value))
            }),
            NotesColumn::Loss => self.by_judged_move(JudgedMove::loss),
            NotesColumn::LossPoints => self.by_judged_move(JudgedMove::loss_in_points),
            NotesColumn::Comment => self.by_game(|it, notes| {
                let by_move = notes_of_moves(it.play, notes);
                by_move.iter().map(|notes| Note::prose(notes, it.play.kind)).collect()
            }),
            NotesColumn::Nags => self.by_game(|it, notes| {
                notes_of_moves(it.play, notes).iter().map(|notes| nags_text(notes)).collect()
            }),
        }
    }

    fn by_judged_move(&self, value: fn(&JudgedMove) -> Option<f64>) -> ArrayRef {
        self.by_game(|it, notes| {
            judged_moves(it.play, notes).iter().map(|judged| value(judged.as_ref()?)).collect()
        })
    }

    /// Returns a column from the value of each move, given its index.
    fn by_move<C: ColumnValue + Clone>(
        &self,
        value: impl Fn(&GameRows<'a, G>, &GameNotes, usize) -> Option<C>,
    ) -> ArrayRef {
        self.rows.plain(|number, it, values| match &self.notes[number] {
            Some(notes) => values.extend(it.indices.clone().map(|index| value(it, notes, index))),
            None => values.extend(repeat_n(None, it.indices.len())),
        })
    }

    /// Returns a column from each game's list of values, which may end before the game does.
    fn by_game<C: ColumnValue>(
        &self,
        list: impl Fn(&GameRows<'a, G>, &GameNotes) -> Vec<Option<C>>,
    ) -> ArrayRef {
        self.rows.plain(|number, it, values| {
            let mut own =
                self.notes[number].as_ref().map_or_else(Vec::new, |notes| list(it, notes));
            own.resize_with(it.indices.end, || None);
            values.extend(own.drain(it.indices.start..));
        })
    }
}

/// Lists a move's numeric annotation glyphs, as in `1 14`.
fn nags_text(notes: &[Note]) -> Option<String> {
    let nags = notes.iter().filter_map(Note::as_nag).map(|nag| nag.to_string());
    Some(joined(nags, " ")).filter(|text| !text.is_empty())
}
