//! Games from the columns of a row group.

use std::str::FromStr;
use std::sync::Arc;

use foldhash::HashMap;
use moveweave_rules::{
    Color, Date, Game, GameHeaders, GameKind, Move, Rank, Speed, Tags, Time, Winner,
};
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};

use super::fingerprint::Fingerprint;
use super::pages::Chunk;
use crate::disk::SharedFile;
use crate::header::{self, IdentityHeader};
use crate::{NeededFields, Record};

pub type Failure = Box<dyn std::error::Error>;

/// Where a row group lies.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub file: &'a SharedFile,
    pub group: &'a RowGroupMetaData,
    /// How many imports came before the one that wrote it.
    pub import: u16,
    pub annotations: &'a str,
}

impl Stored<'_> {
    pub fn rows(&self) -> usize {
        self.group.num_rows() as usize
    }

    /// The moves of all its games, by the footer alone. An empty list counts there as a null.
    pub fn moves(&self) -> Option<u64> {
        let moves = self.leaves("moves").next()?;
        (moves.num_values() as u64).checked_sub(moves.statistics()?.null_count_opt()?)
    }

    pub fn fingerprints(&self) -> Result<Vec<Fingerprint>, Failure> {
        let column = self.chunk("fingerprint")?;
        (0..self.rows()).map(|row| Ok(column.value(row).unwrap_or_default().try_into()?)).collect()
    }

    /// A map has two: its names and its values.
    fn leaves(&self, name: &str) -> impl Iterator<Item = &ColumnChunkMetaData> {
        let is_named = move |leaf: &&ColumnChunkMetaData| leaf.column_path().parts()[0] == name;
        self.group.columns().iter().filter(is_named)
    }

    fn leaf(&self, name: &str, index: usize) -> Result<Chunk, Failure> {
        let leaf = self.leaves(name).nth(index);
        let leaf = leaf.ok_or_else(|| format!("the column '{name}' is missing"))?;
        Ok(Chunk::read(self.file, leaf, self.rows())?)
    }

    fn chunk(&self, name: &str) -> Result<Chunk, Failure> {
        self.leaf(name, 0)
    }

    fn decoded<T>(
        &self,
        name: &str,
        decode: fn(&[u8]) -> Option<T>,
    ) -> Result<Decoded<T>, Failure> {
        let chunk = self.chunk(name)?;
        let values = chunk.entries().map(decode).collect::<Option<_>>();
        let values = values.ok_or_else(|| format!("a value of '{name}' cannot be read"))?;
        Ok(Decoded { chunk, values })
    }

    fn move_lists(&self, name: &str) -> Result<MoveLists, Failure> {
        Ok(MoveLists { chunk: self.chunk(name)?, parsed: HashMap::default() })
    }
}

/// A column each of whose distinct values has been decoded once.
struct Decoded<T> {
    chunk: Chunk,
    values: Vec<T>,
}

impl<T: Clone> Decoded<T> {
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

fn text(column: &Chunk, row: usize) -> Result<Option<String>, Failure> {
    Ok(column.value(row).map(str::from_utf8).transpose()?.map(String::from))
}

/// A column of move lists, with its dictionary parsed for each kind of game that has been met.
struct MoveLists {
    chunk: Chunk,
    parsed: HashMap<GameKind, Vec<Move>>,
}

impl MoveLists {
    fn get(&mut self, row: usize, kind: GameKind) -> Result<Vec<Move>, Failure> {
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

struct FactColumns {
    ranks: [Decoded<Rank>; 2],
    elos: [Decoded<u16>; 2],
    dates: Decoded<Date>,
    times: Decoded<Time>,
    speeds: Decoded<Speed>,
    winners: Decoded<Winner>,
    komis: Decoded<f32>,
    handicaps: Decoded<u16>,
}

impl FactColumns {
    fn read(stored: Stored<'_>) -> Result<Self, Failure> {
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

/// Those of a row group's columns that hold some [`NeededFields`].
pub struct Columns {
    files: Decoded<Arc<str>>,
    indices: Decoded<u64>,
    games: Decoded<&'static str>,
    sizes: Decoded<u8>,
    first_players: Decoded<Color>,
    facts: FactColumns,
    /// Black's setup stones, White's, and the moves.
    moves: Option<[MoveLists; 3]>,
    players: Option<[Chunk; 2]>,
    /// Each event, with the speed that its name states. Earlier releases did not store that.
    events: Option<Chunk>,
    tags: Option<TagColumns>,
    import: u16,
    annotations: String,
}

struct TagColumns {
    names: Chunk,
    values: Chunk,
    /// Whether all tags are wanted, and not only a game's identity.
    are_wanted: bool,
    /// What each distinct name means to the identity.
    meanings: Vec<Option<IdentityHeader>>,
}

impl TagColumns {
    fn read(stored: Stored<'_>, are_wanted: bool) -> Result<Self, Failure> {
        let names = stored.leaf("tags", 0)?;
        let meanings = names.entries().map(IdentityHeader::named).collect();
        Ok(Self { names, values: stored.leaf("tags", 1)?, are_wanted, meanings })
    }

    fn describe(&self, row: usize, game: &mut Game) -> Result<(), Failure> {
        let Self { names, values, meanings, .. } = self;
        let entries = names.row(row).iter().zip(values.row(row));
        // Records without moves are told apart by all their headers.
        if self.are_wanted || game.moves.is_empty() {
            game.tags = Tags::with_capacity(entries.len(), 20 * entries.len());
            for (&name, &value) in entries {
                let [name, value] = [names.entry(name), values.entry(value)].map(str::from_utf8);
                game.tags.push(name?, value?);
            }
            header::identify_by_tags(game);
        } else {
            let telling = entries.filter_map(|(&name, &value)| {
                Some((meanings[name as usize]?, str::from_utf8(values.entry(value)).ok()?))
            });
            header::read_identity(&mut game.identity, telling);
        }
        Ok(())
    }
}

impl Columns {
    pub fn read(stored: Stored<'_>, fields: NeededFields) -> Result<Self, Failure> {
        let game = |name: &[u8]| ["go", "chess"].into_iter().find(|game| game.as_bytes() == name);
        let index = |bytes: &[u8]| Some(u64::from_le_bytes(*bytes.as_array()?));
        let mut columns = Self {
            files: stored.decoded("file", |name| Some(str::from_utf8(name).ok()?.into()))?,
            indices: stored.decoded("game_index", index)?,
            games: stored.decoded("game", game)?,
            sizes: stored.decoded("size", number)?,
            first_players: stored.decoded("first_player", parsed)?,
            facts: FactColumns::read(stored)?,
            moves: None,
            players: None,
            events: None,
            tags: None,
            import: stored.import,
            annotations: stored.annotations.into(),
        };
        if fields.moves {
            let lists = ["setup_black", "setup_white", "moves"].map(|name| stored.move_lists(name));
            let [black, white, moves] = lists;
            columns.moves = Some([black?, white?, moves?]);
        }
        if fields.players {
            columns.players = Some([stored.chunk("black")?, stored.chunk("white")?]);
        }
        if fields.event {
            columns.events = Some(stored.chunk("event")?);
        }
        if fields.tags || fields.identity {
            columns.tags = Some(TagColumns::read(stored, fields.tags)?);
        }
        Ok(columns)
    }

    pub fn record(&mut self, row: usize) -> Result<Record, Failure> {
        let kind =
            self.games.get(row).and_then(|game| GameKind::from_parts(game, self.sizes.get(row)));
        let kind = kind.ok_or("a game is of no known kind")?;
        let mut game = Game {
            first_player: self.first_players.get(row).ok_or("a game has no first player")?,
            facts: self.facts.get(row),
            ..Game::new(kind, Vec::new())
        };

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
        game.identity.import = self.import;
        game.identity.annotation = super::annotations::of_row(&self.annotations, row);

        let file = self.files.get(row).unwrap_or_default();
        Ok(Record { file, game_index: self.indices.get(row).unwrap_or(0), game })
    }
}
