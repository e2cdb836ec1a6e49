//! Games as Arrow columns.

use std::fmt::Display;
use std::sync::Arc;

use arrow_array::builder::{ListBuilder, MapBuilder, StringBuilder};
use arrow_array::{
    ArrayRef, FixedSizeBinaryArray, Float64Array, Int32Array, Int64Array, RecordBatch, StringArray,
};
use foldhash::HashMap;
use moveweave_rules::{Game, Kind, Move, Winner};

use super::fingerprint::fingerprint;
use crate::Record;

/// Builds the columns of a corpus, which are also those of the `games` command.
pub struct GameColumns<'a>(pub &'a [Record]);

impl GameColumns<'_> {
    pub fn to_batch(&self) -> RecordBatch {
        let records = self.0;
        let is_go = |game: &Game| game.kind != Kind::Chess;
        let mut fingerprints = arrow_array::builder::FixedSizeBinaryBuilder::new(16);
        for record in records {
            fingerprints
                .append_value(fingerprint(&record.game))
                .expect("a fingerprint has 16 bytes");
        }
        let fingerprints: FixedSizeBinaryArray = fingerprints.finish();
        let columns: [(&str, ArrayRef); 24] = [
            (
                "file",
                Arc::new(StringArray::from_iter_values(records.iter().map(|record| &*record.file))),
            ),
            (
                "game_index",
                Arc::new(Int64Array::from_iter_values(
                    records.iter().map(|record| record.game_index as i64),
                )),
            ),
            ("game", self.text(|game| Some(game.kind.game()))),
            ("black", self.text(|game| game.black.clone())),
            ("white", self.text(|game| game.white.clone())),
            ("black_rank", self.text(|game| game.facts.ranks[0])),
            ("white_rank", self.text(|game| game.facts.ranks[1])),
            ("black_elo", self.number(|game| game.facts.elos[0])),
            ("white_elo", self.number(|game| game.facts.elos[1])),
            ("date", self.text(|game| game.facts.date)),
            ("time", self.text(|game| game.facts.time)),
            ("event", self.text(|game| game.event.clone())),
            ("speed", self.text(|game| game.facts.speed)),
            ("result", self.text(Self::result)),
            ("winner", self.text(|game| game.facts.winner)),
            ("size", self.number(|game| game.kind.size().map(u16::from))),
            (
                "komi",
                Arc::new(
                    records.iter().map(|record| Self::komi(&record.game)).collect::<Float64Array>(),
                ),
            ),
            ("handicap", self.number(|game| is_go(game).then_some(game.facts.handicap))),
            ("setup_black", self.moves(|game| &game.setup_black)),
            ("setup_white", self.moves(|game| &game.setup_white)),
            ("first_player", self.text(|game| Some(game.first_player))),
            ("moves", self.moves(|game| &game.moves)),
            ("tags", self.tags()),
            ("fingerprint", Arc::new(fingerprints)),
        ];
        // Every column may be null in the schema, so that all batches have the same one.
        RecordBatch::try_from_iter_with_nullable(columns.map(|(name, column)| (name, column, true)))
            .expect("the columns are equally long")
    }

    /// `1-0` and the like in chess. In Go it is `RE` as written, or else just who won.
    pub fn result(game: &Game) -> Option<String> {
        if game.kind == Kind::Chess {
            return Some(Winner::chess_result(game.facts.winner).into());
        }
        let written = game.tags.get("RE").filter(|written| !written.trim().is_empty());
        let short = game.facts.winner.map(|winner| ["B+", "W+", "0"][winner as usize]);
        written.or(short).map(String::from)
    }

    /// Komi to the hundredth, without the digits that widening a float would add.
    pub fn komi(game: &Game) -> Option<f64> {
        game.facts.komi.map(|komi| (f64::from(komi) * 100.0).round() / 100.0)
    }

    fn text<T: Display>(&self, field: impl Fn(&Game) -> Option<T>) -> ArrayRef {
        Arc::new(
            self.0
                .iter()
                .map(|record| field(&record.game).map(|value| value.to_string()))
                .collect::<StringArray>(),
        )
    }

    fn number(&self, field: impl Fn(&Game) -> Option<u16>) -> ArrayRef {
        Arc::new(
            self.0.iter().map(|record| field(&record.game).map(i32::from)).collect::<Int32Array>(),
        )
    }

    fn moves(&self, field: impl Fn(&Game) -> &[Move]) -> ArrayRef {
        let mut lists = ListBuilder::new(StringBuilder::new());
        let mut texts = HashMap::default();
        for Record { game, .. } in self.0 {
            for &mv in field(game) {
                lists.values().append_value(
                    texts.entry((game.kind, mv)).or_insert_with(|| game.kind.move_text(mv)),
                );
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
}
