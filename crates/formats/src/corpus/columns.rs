//! Decoding of games from the columns of a corpus row group.

use std::str::FromStr;
use std::sync::Arc;

use foldhash::HashMap;
use moveweave_rules::notes::{GameNotes, MoveMeasure, MoveMeasurements};
use moveweave_rules::{
    Color, Date, Game, GameHeaders, GameKind, GameSpeed, GoRank, Move, RawGameTags, TimeOfDay,
    Winner,
};
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};

use super::fingerprint::Fingerprint;
use crate::disk::SharedFileHandle;
use crate::header::{self, GameIdentifyingHeader};
use crate::parquet_pages::ColumnChunk;
use crate::{GameRecord, NeededFields};

pub type DecodeError = Box<dyn std::error::Error>;

/// A row group of a corpus part as it is stored, with what is needed to decode it.
#[derive(Clone, Copy)]
pub struct StoredRowGroup<'a> {
    pub file: &'a SharedFileHandle,
    pub group: &'a RowGroupMetaData,
    /// The number of imports before the one that wrote this row group.
    pub import: u16,
    pub annotations: &'a str,
    pub format_version: u64,
}

impl StoredRowGroup<'_> {
    pub fn rows(&self) -> usize {
        self.group.num_rows() as usize
    }

    /// Counts the moves of all games from the footer alone, where an empty list counts as a null.
    pub fn moves(&self) -> Option<u64> {
        let moves = self.leaves("moves").next()?;
        (moves.num_values() as u64).checked_sub(moves.statistics()?.null_count_opt()?)
    }

    pub fn fingerprints(&self) -> Result<Vec<Fingerprint>, DecodeError> {
        let column = self.chunk("fingerprint")?;
        (0..self.rows()).map(|row| Ok(column.value(row).unwrap_or_default().try_into()?)).collect()
    }

    /// Returns the leaf columns of a field. A map has two: its keys and its values.
    fn leaves(&self, name: &str) -> impl Iterator<Item = &ColumnChunkMetaData> {
        let is_named = move |leaf: &&ColumnChunkMetaData| leaf.column_path().parts()[0] == name;
        self.group.columns().iter().filter(is_named)
    }

    fn leaf(&self, name: &str, index: usize) -> Result<ColumnChunk, DecodeError> {
        let leaf = self.leaves(name).nth(index);
        let leaf = leaf.ok_or_else(|| format!("the column '{name}' is missing"))?;
        Ok(ColumnChunk::read(self.file, leaf, self.rows())?)
    }

    fn chunk(&self, name: &str) -> Result<ColumnChunk, DecodeError> {
        self.leaf(name, 0)
    }

    fn decoded<T>(
        &self,
        name: &str,
        decode: impl Fn(&[u8]) -> Option<T>,
    ) -> Result<DecodedColumn<T>, DecodeError> {
        let chunk = self.chunk(name)?;
        let values = chunk.entries().map(decode).collect::<Option<_>>();
        let values = values.ok_or_else(|| format!("a value of '{name}' cannot be read"))?;
        Ok(DecodedColumn { chunk, values })
    }

    fn move_lists(&self, name: &str) -> Result<MoveListColumn, DecodeError> {
        Ok(MoveListColumn { chunk: self.chunk(name)?, parsed: HashMap::default() })
    }
}

/// A column whose distinct values have each been decoded once.
struct DecodedColumn<T> {
    chunk: ColumnChunk,
    values: Vec<T>,
}

impl<T: Clone> DecodedColumn<T> {
    #[inline]
    fn get(&self, row: usize) -> Option<T> {
        self.chunk.row(row).first().map(|&index| self.values[index as usize].clone())
    }
}

fn parsed<T: FromStr>(bytes: &[u8]) -> Option<T> {
    str::from_utf8(bytes).ok()?.parse().ok()
}

fn number<T: TryFrom<i32>>(bytes: &[u8]) -> Option<T> {
    i32::from_le_bytes(*bytes.as_array()?).try_into().ok()
}

fn text(column: &ColumnChunk, row: usize) -> Result<Option<String>, DecodeError> {
    Ok(column.value(row).map(str::from_utf8).transpose()?.map(String::from))
}

/// A column of move lists, with its dictionary parsed once for each kind of game that occurs.
struct MoveListColumn {
    chunk: ColumnChunk,
    parsed: HashMap<GameKind, Vec<Move>>,
}

impl MoveListColumn {
    fn get(&mut self, row: usize, kind: GameKind) -> Result<Vec<Move>, DecodeError> {
        const NO_MOVE: Move = Move(u16::MAX);
        let indices = self.chunk.row(row);
        if indices.is_empty() {
            return Ok(Vec::new());
        }

        let parse = |text| str::from_utf8(text).ok().and_then(|text| kind.parse_move(text));
        let parse_all =
            || self.chunk.entries().map(|text| parse(text).unwrap_or(NO_MOVE)).collect();
        let known = self.parsed.entry(kind).or_insert_with(parse_all);
        let moves: Vec<_> = indices.iter().map(|&index| known[index as usize]).collect();
        let is_unreadable = moves.iter().fold(false, |any, &mv| any | (mv == NO_MOVE));
        if is_unreadable { Err("a move cannot be read".into()) } else { Ok(moves) }
    }
}

struct GameHeaderColumns {
    ranks: [DecodedColumn<GoRank>; 2],
    elos: [DecodedColumn<u16>; 2],
    dates: DecodedColumn<Date>,
    times: DecodedColumn<TimeOfDay>,
    speeds: DecodedColumn<GameSpeed>,
    winners: DecodedColumn<Winner>,
    komis: DecodedColumn<f32>,
    handicaps: DecodedColumn<u16>,
}

impl GameHeaderColumns {
    fn read(stored: StoredRowGroup<'_>) -> Result<Self, DecodeError> {
        let komi = |bytes: &[u8]| Some(f64::from_le_bytes(*bytes.as_array()?) as f32);
        Ok(Self {
            ranks: [stored.decoded("black_rank", parsed)?, stored.decoded("white_rank", parsed)?],
            elos: [stored.decoded("black_elo", number)?, stored.decoded("white_elo", number)?],
            dates: stored.decoded("date", parsed)?,
            times: stored.decoded("time", parsed)?,
            speeds: stored.decoded("speed", parsed)?,
            winners: stored.decoded("winner", parsed)?,
            komis: stored.decoded("komi", komi)?,
            handicaps: stored.decoded("handicap", number)?,
        })
    }

    fn get(&self, row: usize) -> GameHeaders {
        GameHeaders {
            ranks: [self.ranks[0].get(row), self.ranks[1].get(row)],
            elos: [self.elos[0].get(row), self.elos[1].get(row)],
            date: self.dates.get(row),
            time: self.times.get(row),
            speed: self.speeds.get(row),
            winner: self.winners.get(row),
            komi: self.komis.get(row),
            handicap: self.handicaps.get(row).unwrap_or(0),
        }
    }
}

/// A decoder of a row group's records, which reads only the columns for some [`NeededFields`].
pub struct RowGroupDecoder {
    files: DecodedColumn<Arc<str>>,
    indices: DecodedColumn<u64>,
    games: DecodedColumn<&'static str>,
    sizes: DecodedColumn<u8>,
    first_players: DecodedColumn<Color>,
    facts: GameHeaderColumns,
    /// The columns of Black's setup stones, White's setup stones, and the moves.
    moves: Option<[MoveListColumn; 3]>,
    players: Option<[ColumnChunk; 2]>,
    events: Option<ColumnChunk>,
    tags: Option<TagColumns>,
    /// The columns `variant` and `fen`, which formats 1 and 2 lack.
    chess_starts: Option<[ColumnChunk; 2]>,
    notes: Option<NoteColumns>,
    import: u16,
    annotations: String,
}

struct TagColumns {
    names: ColumnChunk,
    values: ColumnChunk,
    /// Whether all tags are wanted, and not only those that identify a game.
    are_wanted: bool,
    /// The header of a game's identity, if any, that each distinct tag name stands for.
    meanings: Vec<Option<GameIdentifyingHeader>>,
}

impl TagColumns {
    fn read(stored: StoredRowGroup<'_>, are_wanted: bool) -> Result<Self, DecodeError> {
        let names = stored.leaf("tags", 0)?;
        let meanings = names.entries().map(GameIdentifyingHeader::named).collect();
        Ok(Self { names, values: stored.leaf("tags", 1)?, are_wanted, meanings })
    }

    fn describe(&self, row: usize, game: &mut Game) -> Result<(), DecodeError> {
        let Self { names, values, meanings, .. } = self;
        let entries = names.row(row).iter().zip(values.row(row));
        // Records without moves are told apart by all their headers.
        if self.are_wanted || game.moves.is_empty() {
            game.tags = RawGameTags::with_capacity(entries.len(), 20 * entries.len());
            for (&name, &value) in entries {
                let [name, value] = [names.entry(name), values.entry(value)].map(str::from_utf8);
                game.tags.push(name?, value?);
            }
            header::identify_by_tags(game);
        } else {
            let identifying = entries.filter_map(|(&name, &value)| {
                Some((meanings[name as usize]?, str::from_utf8(values.entry(value)).ok()?))
            });
            header::read_identity(&mut game.identity, identifying);
        }
        Ok(())
    }
}

struct NoteColumns {
    movetexts: ColumnChunk,
    /// The lists of each [`MoveMeasure`], in whole steps.
    measures: Vec<DecodedColumn<i64>>,
}

impl NoteColumns {
    fn read(stored: StoredRowGroup<'_>) -> Result<Self, DecodeError> {
        let lists = MoveMeasure::ALL.iter().map(|&measure| {
            stored.decoded(measure.name(), |bytes| match measure.is_whole() {
                true => number(bytes),
                false => measure.steps_of(f64::from_le_bytes(*bytes.as_array()?)),
            })
        });
        Ok(Self {
            movetexts: stored.chunk("movetext")?,
            measures: lists.collect::<Result<_, _>>()?,
        })
    }

    fn get(&self, row: usize) -> Result<Option<Box<GameNotes>>, DecodeError> {
        let mut notes = GameNotes { movetext: text(&self.movetexts, row)?, ..GameNotes::default() };
        for (&measure, DecodedColumn { chunk, values }) in
            MoveMeasure::ALL.iter().zip(&self.measures)
        {
            let mut known = chunk.row(row).iter().map(|&index| values[index as usize]);
            let mut steps = Vec::with_capacity(known.len());
            for null in chunk.nulls_in(row) {
                steps.extend(known.by_ref().take(null.saturating_sub(steps.len())));
                steps.push(MoveMeasurements::UNKNOWN);
            }
            steps.extend(known);
            notes.measurements.set_steps(measure, steps);
        }
        Ok((notes != GameNotes::default()).then(|| notes.into()))
    }
}

impl RowGroupDecoder {
    pub fn read(stored: StoredRowGroup<'_>, fields: NeededFields) -> Result<Self, DecodeError> {
        let game = |name: &[u8]| ["go", "chess"].into_iter().find(|game| game.as_bytes() == name);
        let index = |bytes: &[u8]| Some(u64::from_le_bytes(*bytes.as_array()?));
        let lists = || -> Result<_, DecodeError> {
            let list = |name| stored.move_lists(name);
            Ok([list("setup_black")?, list("setup_white")?, list("moves")?])
        };
        let has_format_3 = stored.format_version >= 3;
        let needs_tags = fields.tags || fields.identity;
        Ok(Self {
            files: stored.decoded("file", |name| Some(str::from_utf8(name).ok()?.into()))?,
            indices: stored.decoded("game_index", index)?,
            games: stored.decoded("game", game)?,
            sizes: stored.decoded("size", number)?,
            first_players: stored.decoded("first_player", parsed)?,
            facts: GameHeaderColumns::read(stored)?,
            moves: fields.moves.then(lists).transpose()?,
            players: match fields.players {
                true => Some([stored.chunk("black")?, stored.chunk("white")?]),
                false => None,
            },
            events: fields.event.then(|| stored.chunk("event")).transpose()?,
            tags: needs_tags.then(|| TagColumns::read(stored, fields.tags)).transpose()?,
            chess_starts: match has_format_3 {
                true => Some([stored.chunk("variant")?, stored.chunk("fen")?]),
                false => None,
            },
            notes: (fields.notes && has_format_3).then(|| NoteColumns::read(stored)).transpose()?,
            import: stored.import,
            annotations: if has_format_3 { stored.annotations.into() } else { String::new() },
        })
    }

    pub fn record(&mut self, row: usize) -> Result<GameRecord, DecodeError> {
        let kind =
            self.games.get(row).and_then(|game| GameKind::from_parts(game, self.sizes.get(row)));
        let kind = kind.ok_or("a game is of an unknown kind")?;
        let mut game = match &self.chess_starts {
            Some([variants, fens]) if kind.is_chess() => {
                let fen = str::from_utf8(fens.value(row).unwrap_or_default())?;
                Game::from_fen(fen, variants.value(row) == Some(b"chess960"))?
            }
            _ => Game::new(kind, Vec::new()),
        };
        game.first_player = self.first_players.get(row).ok_or("a game has no first player")?;
        game.facts = self.facts.get(row);

        if let Some([black, white, moves]) = &mut self.moves {
            game.setup_black = black.get(row, kind)?;
            game.setup_white = white.get(row, kind)?;
            game.moves = moves.get(row, kind)?;
        }
        if let Some([black, white]) = &self.players {
            game.black = text(black, row)?;
            game.white = text(white, row)?;
        }
        if let Some(events) = &self.events {
            game.event = text(events, row)?;
        }
        if let Some(tags) = &self.tags {
            tags.describe(row, &mut game)?;
        }
        if let Some(notes) = &self.notes {
            game.notes = notes.get(row)?;
        }
        game.identity.import = self.import;
        game.identity.annotation = super::annotations::of_row(&self.annotations, row);

        let file = self.files.get(row).unwrap_or_default();
        Ok(GameRecord { file, game_index: self.indices.get(row).unwrap_or(0), game })
    }
}
