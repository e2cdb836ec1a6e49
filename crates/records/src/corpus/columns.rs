//! Games from the columns of a part.

use std::str::FromStr;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{
    Array, FixedSizeBinaryArray, Float64Array, Int32Array, Int64Array, ListArray, MapArray,
    RecordBatch, StringArray,
};
use arrow_schema::{DataType, Field, Schema};
use moveweave_rules::{Facts, Game, Kind, Move, Tags};

use super::fingerprint::{Fingerprint, fingerprint};
use crate::Record;

pub type Failure = Box<dyn std::error::Error>;

/// Asks for moves as indices into their few distinct texts, so that each text is parsed once.
pub fn with_move_dictionaries(schema: &Schema) -> Schema {
    let dictionary = DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8));
    let convert = |field: &Arc<Field>| match field.data_type() {
        DataType::List(item) => Field::clone(field).with_data_type(DataType::List(Arc::new(
            Field::clone(item).with_data_type(dictionary.clone()),
        ))),
        _ => Field::clone(field),
    };
    Schema::new(schema.fields().iter().map(convert).collect::<Vec<_>>())
}

fn column<'a, A: 'static>(batch: &'a RecordBatch, name: &str) -> Result<&'a A, Failure> {
    let found = batch.column_by_name(name).and_then(|column| column.as_any().downcast_ref());
    found.ok_or_else(|| format!("the column '{name}' is missing or has another type").into())
}

/// A column of move lists, with its dictionary parsed for the kind of game last asked for.
struct MoveLists<'a> {
    lists: &'a ListArray,
    keys: &'a [i32],
    texts: &'a StringArray,
    parsed: foldhash::HashMap<Kind, Vec<Move>>,
}

impl<'a> MoveLists<'a> {
    fn new(batch: &'a RecordBatch, name: &str) -> Result<Self, Failure> {
        let lists = column::<ListArray>(batch, name)?;
        let items = lists.values().as_dictionary_opt::<Int32Type>().ok_or("moves are not text")?;
        let texts = items.values().as_string_opt().ok_or("moves are not text")?;
        Ok(Self { lists, keys: items.keys().values(), texts, parsed: Default::default() })
    }

    fn get(&mut self, row: usize, kind: Kind) -> Result<Vec<Move>, Failure> {
        const NO_MOVE: Move = Move(u16::MAX);
        let parse = || {
            self.texts
                .iter()
                .map(|text| text.and_then(|text| kind.parse_move(text)).unwrap_or(NO_MOVE))
                .collect()
        };
        let known = self.parsed.entry(kind).or_insert_with(parse);
        let offsets = self.lists.value_offsets();
        let keys = &self.keys[offsets[row] as usize..offsets[row + 1] as usize];
        let moves: Vec<_> =
            keys.iter().map(|&key| known.get(key as usize).copied().unwrap_or(NO_MOVE)).collect();
        if moves.contains(&NO_MOVE) { Err("a move cannot be read".into()) } else { Ok(moves) }
    }
}

fn text(column: &StringArray, row: usize) -> Option<&str> {
    column.is_valid(row).then(|| column.value(row))
}

fn parsed<T: FromStr<Err: Into<String>>>(
    column: &StringArray,
    row: usize,
) -> Result<Option<T>, String> {
    text(column, row).map(str::parse).transpose().map_err(Into::into)
}

fn number<T: TryFrom<i32>>(column: &Int32Array, row: usize) -> Option<T> {
    column.is_valid(row).then(|| column.value(row).try_into().ok())?
}

/// `is_verified` says that the part has matched its checksum, which covers more than fingerprints
/// do.
pub fn records(batch: &RecordBatch, is_verified: bool) -> Result<Vec<Record>, Failure> {
    let texts = |name| column::<StringArray>(batch, name);
    let numbers = |name| column::<Int32Array>(batch, name);
    let files = texts("file")?;
    let indices = column::<Int64Array>(batch, "game_index")?;
    let fingerprints = column::<FixedSizeBinaryArray>(batch, "fingerprint")?;

    let blacks = texts("black")?;
    let whites = texts("white")?;
    let events = texts("event")?;
    let ranks = [texts("black_rank")?, texts("white_rank")?];
    let elos = [numbers("black_elo")?, numbers("white_elo")?];
    let dates = texts("date")?;
    let times = texts("time")?;
    let speeds = texts("speed")?;
    let winners = texts("winner")?;

    let games = texts("game")?;
    let sizes = numbers("size")?;
    let handicaps = numbers("handicap")?;
    let komis = column::<Float64Array>(batch, "komi")?;
    let first_players = texts("first_player")?;
    let mut setup_black = MoveLists::new(batch, "setup_black")?;
    let mut setup_white = MoveLists::new(batch, "setup_white")?;
    let mut moves = MoveLists::new(batch, "moves")?;
    let tags = column::<MapArray>(batch, "tags")?;
    let (names, values) = tags
        .keys()
        .as_string_opt::<i32>()
        .zip(tags.values().as_string_opt::<i32>())
        .ok_or("tags are not text")?;
    let mut file: Arc<str> = "".into();
    let record = |row| -> Result<Record, Failure> {
        let kind = Kind::from_parts(games.value(row), number(sizes, row))
            .ok_or("a game is of no known kind")?;
        let facts = Facts {
            ranks: [parsed(ranks[0], row)?, parsed(ranks[1], row)?],
            elos: elos.map(|elos| number(elos, row)),
            date: parsed(dates, row)?,
            time: parsed(times, row)?,
            speed: parsed(speeds, row)?,
            winner: parsed(winners, row)?,
            komi: komis.is_valid(row).then(|| komis.value(row) as f32),
            handicap: number(handicaps, row).unwrap_or(0),
        };
        let [black, white, event] =
            [blacks, whites, events].map(|column| text(column, row).map(String::from));
        let entries = tags.value_offsets()[row] as usize..tags.value_offsets()[row + 1] as usize;
        let mut game = Game {
            known_as: [None, None],
            kind,
            first_player: first_players.value(row).parse()?,
            setup_black: setup_black.get(row, kind)?,
            setup_white: setup_white.get(row, kind)?,
            moves: moves.get(row, kind)?,
            neighbourhoods: Vec::new(),
            black,
            white,
            event,
            facts,
            tags: Tags::with_capacity(entries.len(), 20 * entries.len()),
            doubt: None,
        };
        entries.for_each(|entry| game.tags.push(names.value(entry), values.value(entry)));
        // The moves were checked at import; the fingerprint shows that they are still those moves.
        if !is_verified && fingerprint(&game) != fingerprints.value(row) {
            return Err("a game does not match its fingerprint".into());
        }
        if *file != *files.value(row) {
            file = files.value(row).into();
        }
        Ok(Record { file: file.clone(), game_index: indices.value(row) as u64, game })
    };
    (0..batch.num_rows()).map(record).collect()
}

pub fn fingerprints(batch: &RecordBatch) -> Result<Vec<Fingerprint>, Failure> {
    let column = column::<FixedSizeBinaryArray>(batch, "fingerprint")?;
    column.iter().map(|bytes| Ok(bytes.unwrap_or_default().try_into()?)).collect()
}
