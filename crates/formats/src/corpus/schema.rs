//! The columns of a corpus, which are also those of the `games` command, and their Arrow form.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::builder::{FixedSizeBinaryBuilder, ListBuilder, MapBuilder, StringBuilder};
use arrow_array::types::{Float64Type, Int32Type};
use arrow_array::{
    ArrayRef, Float64Array, Int32Array, Int64Array, ListArray, RecordBatch, StringArray,
};
use foldhash::HashMap;
use moveweave_rules::notes::MoveMeasure;
use moveweave_rules::{Game, Move};

use self::CorpusColumnGetter::{
    Fingerprint, GameIndex, Komi, Measure, Moves, Movetext, Number, Tags, Text,
};
use super::fingerprint::fingerprint;
use crate::{GameRecord, header, notes};

#[derive(Clone, Copy)]
pub(super) enum CorpusColumnGetter {
    Text(fn(&GameRecord) -> Option<Cow<'_, str>>),
    GameIndex,
    Number(fn(&Game) -> Option<u16>),
    Komi,
    Moves(fn(&Game) -> &[Move]),
    Tags,
    Fingerprint,
    /// The moves with their notes. A corpus leaves out a text that the lists of numbers give.
    Movetext,
    Measure(MoveMeasure),
}

pub(super) const COLUMNS: [(&str, CorpusColumnGetter); 34] = [
    ("file", Text(|record| Some(Cow::Borrowed(&record.file)))),
    ("game_index", GameIndex),
    ("game", Text(|record| Some(record.game.kind.game().into()))),
    ("black", Text(|record| record.game.black.as_ref().map(Cow::from))),
    ("white", Text(|record| record.game.white.as_ref().map(Cow::from))),
    ("black_rank", Text(|record| record.game.facts.ranks[0].map(written))),
    ("white_rank", Text(|record| record.game.facts.ranks[1].map(written))),
    ("black_elo", Number(|game| game.facts.elos[0])),
    ("white_elo", Number(|game| game.facts.elos[1])),
    ("date", Text(|record| record.game.facts.date.map(written))),
    ("time", Text(|record| record.game.facts.time.map(written))),
    ("event", Text(|record| record.game.event.as_ref().map(Cow::from))),
    ("speed", Text(|record| Some(record.game.facts.speed?.name().into()))),
    ("result", Text(|record| header::result_text(&record.game).map(Cow::from))),
    ("winner", Text(|record| Some(record.game.facts.winner?.name().into()))),
    ("size", Number(|game| game.kind.size().map(u16::from))),
    ("komi", Komi),
    ("handicap", Number(|game| game.kind.size().map(|_| game.facts.handicap))),
    ("setup_black", Moves(|game| &game.setup_black)),
    ("setup_white", Moves(|game| &game.setup_white)),
    ("first_player", Text(|record| Some(record.game.first_player.name().into()))),
    ("moves", Moves(|game| &game.moves)),
    ("tags", Tags),
    ("fingerprint", Fingerprint),
    ("variant", Text(|record| record.game.kind.variant().map(Cow::from))),
    ("fen", Text(|record| record.game.play().fen().map(Cow::from))),
    ("termination", Text(|record| Some(header::termination_of(&record.game)?.name().into()))),
    ("movetext", Movetext),
    ("clock_seconds", Measure(MoveMeasure::Clock)),
    ("elapsed_seconds", Measure(MoveMeasure::Elapsed)),
    ("eval_cp", Measure(MoveMeasure::EvalCp)),
    ("eval_mate", Measure(MoveMeasure::EvalMate)),
    ("black_win_rate", Measure(MoveMeasure::BlackWinRate)),
    ("black_lead", Measure(MoveMeasure::BlackLead)),
];

fn written(value: impl ToString) -> Cow<'static, str> {
    value.to_string().into()
}

/// A view of some records as the columns of a corpus.
pub struct GameColumns<'a>(pub &'a [GameRecord]);

impl GameColumns<'_> {
    pub fn to_batch(&self) -> RecordBatch {
        // Every column may be null in the schema, so that all batches have the same one.
        let columns = COLUMNS.iter().map(|&(name, getter)| (name, self.array(getter), true));
        RecordBatch::try_from_iter_with_nullable(columns).expect("the columns are equally long")
    }

    /// Returns the komi rounded to hundredths, without the digits that widening a float would add.
    pub fn komi(game: &Game) -> Option<f64> {
        game.facts.komi.map(|komi| (f64::from(komi) * 100.0).round() / 100.0)
    }

    /// Returns a measure's value for each of a game's moves, or `None` if no move has one.
    pub fn measurements(game: &Game, measure: MoveMeasure) -> Option<Vec<Option<f64>>> {
        game.notes.as_ref()?.measurements.list(measure, game.moves.len())
    }

    fn array(&self, getter: CorpusColumnGetter) -> ArrayRef {
        let records = self.0.iter();
        let games = records.clone().map(|record| &record.game);
        match getter {
            Text(field) => Arc::new(records.map(field).collect::<StringArray>()),
            GameIndex => {
                Arc::new(Int64Array::from_iter_values(records.map(|each| each.game_index as i64)))
            }
            Number(field) => {
                Arc::new(games.map(|game| field(game).map(i32::from)).collect::<Int32Array>())
            }
            Komi => Arc::new(games.map(Self::komi).collect::<Float64Array>()),
            Moves(field) => self.moves(field),
            Tags => self.tags(),
            Fingerprint => self.fingerprints(),
            Movetext => Arc::new(games.map(notes::movetext).collect::<StringArray>()),
            Measure(measure) => {
                let lists = games.map(|game| Self::measurements(game, measure));
                if measure.is_whole() {
                    let whole =
                        |list: Vec<Option<f64>>| list.into_iter().map(|it| Some(it? as i32));
                    Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>(
                        lists.map(|it| it.map(whole)),
                    ))
                } else {
                    Arc::new(ListArray::from_iter_primitive::<Float64Type, _, _>(lists))
                }
            }
        }
    }

    fn moves(&self, field: fn(&Game) -> &[Move]) -> ArrayRef {
        let mut lists = ListBuilder::new(StringBuilder::new());
        let mut texts = HashMap::default();
        for GameRecord { game, .. } in self.0 {
            for &mv in field(game) {
                let text = texts.entry((game.kind, mv)).or_insert_with(|| game.kind.move_text(mv));
                lists.values().append_value(text);
            }
            lists.append(true);
        }
        Arc::new(lists.finish())
    }

    fn tags(&self) -> ArrayRef {
        let mut maps = MapBuilder::new(None, StringBuilder::new(), StringBuilder::new());
        for record in self.0 {
            for (name, value) in record.game.tags.iter() {
                maps.keys().append_value(name);
                maps.values().append_value(value);
            }
            maps.append(true).expect("each name has a value");
        }
        Arc::new(maps.finish())
    }

    fn fingerprints(&self) -> ArrayRef {
        let mut all = FixedSizeBinaryBuilder::new(16);
        for record in self.0 {
            all.append_value(fingerprint(&record.game)).expect("a fingerprint has 16 bytes");
        }
        Arc::new(all.finish())
    }
}
