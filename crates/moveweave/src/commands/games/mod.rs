mod earlier;

use std::io::{self, BufWriter, Write};

use moveweave_records::corpus::GameColumns;
use moveweave_records::{Batch, Reader, Record, Tally, export};
use moveweave_report::words::count;
use moveweave_rules::{Game, Kind, Move, named_enum};
use moveweave_table::{BYTE_ORDER_MARK, Columns, CsvWriter, Table};
use serde_json::{Value, json};

use crate::output::{Draft, Reading, options_json};
use crate::{Error, Input, Outcome};

named_enum! {
    /// How [`games`] writes a game.
    #[non_exhaustive]
    pub enum GameFormat {
        /// One JSON object a line.
        Jsonl = "jsonl",
        /// One row a game.
        Csv = "csv",
        /// Go games only.
        Sgf = "sgf",
        /// Chess games only.
        Pgn = "pgn",
        /// CSV after a byte-order mark, by which Excel knows that it is UTF-8.
        Excel = "excel",
    }
}

impl GameFormat {
    pub(crate) fn by_extension(path: &std::path::Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    pub(crate) fn extension(self) -> &'static str {
        if self == Self::Excel { "csv" } else { self.name() }
    }
}

options! {
    /// The options of [`games`].
    pub struct GamesOptions {
        /// How to write each game
        #[flag(value_parser = choices!(GameFormat))]
        format: GameFormat = GameFormat::Jsonl,
    }
}

/// What [`games`] wrote.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct GamesSummary {
    /// The selected games that the format can hold.
    pub written: u64,
}

const BATCH: usize = 1000;

/// Writes the selected games to `out` in input order, repeats included.
///
/// ```
/// use moveweave::{GameFormat, GamesOptions, Input};
///
/// let (games, mut pgn) = (Input::chess_games(&[["e2e4", "c7c5"]])?, Vec::new());
/// moveweave::games(&games, &GamesOptions::default().format(GameFormat::Pgn), &mut pgn)?;
/// assert!(String::from_utf8(pgn)?.contains("e4 c5"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn games(
    input: &Input,
    options: &GamesOptions,
    out: impl Write + Send,
) -> Result<Outcome<GamesSummary>, Error> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let reader = input.plain_reader()?;
    let mut unsuited = 0;
    let tally = input.run(|| {
        if matches!(options.format, GameFormat::Csv | GameFormat::Excel) {
            return write_csv(&reader, options.format, &mut out);
        }
        Ok(reader.for_each(|record| match (options.format, record.game.kind) {
            (GameFormat::Sgf, Kind::Go { .. }) => {
                out.write_all(export::sgf(&record.game).as_bytes())
            }
            (GameFormat::Pgn, Kind::Chess) => out.write_all(export::pgn(&record.game).as_bytes()),
            (GameFormat::Sgf | GameFormat::Pgn, _) => {
                unsuited += 1;
                Ok(())
            }
            _ => write_json(&mut out, record),
        })?)
    })?;
    if options.format == GameFormat::Pgn && tally.selected > unsuited {
        out.write_all(earlier::PGN_ENDING)?;
    }
    out.flush()?;
    // As with grep, conditions that match nothing are an answer; an input without games is not.
    if tally.games == 0 {
        return Err(input.nothing_usable(&tally));
    }
    let mut draft = Draft::new(GamesSummary { written: tally.selected - unsuited });
    draft.say(format!("Wrote {}.", count(draft.summary.written, "game")));
    draft.warnings.extend((tally.selected == 0).then(|| "no game meets the conditions".into()));
    if unsuited > 0 {
        let (game, other) = if options.format == GameFormat::Sgf {
            ("chess game", "pgn")
        } else {
            ("Go game", "sgf")
        };
        let problem = format!(
            "{} cannot be written as {}; use --format {other}",
            count(unsuited, game),
            options.format
        );
        if unsuited == tally.selected {
            return Err(Error::input(problem));
        }
        draft.warnings.push(problem);
    }
    Ok(draft.finish("games", options_json(input, options), &Reading::of_all(&tally)))
}

fn write_csv(
    reader: &Reader,
    format: GameFormat,
    mut out: impl Write + Send,
) -> Result<Tally, Error> {
    if format == GameFormat::Excel {
        out.write_all(BYTE_ORDER_MARK)?;
    }
    let mut writer = CsvWriter::new(out);
    let mut batch = Batch::of(BATCH);
    let mut write = |records: Vec<Record>| writer.write(&flat_columns(&records).into_batch());
    let tally = reader.for_each(|record| batch.push(record).map_or(Ok(()), &mut write))?;
    if tally.games > 0 {
        write(batch.take())?;
    }
    writer.flush()?;
    Ok(tally)
}

/// The selected games as the table `games`, with the columns of a corpus.
pub(crate) fn table(input: &Input) -> Result<Outcome<()>, Error> {
    let reader = input.plain_reader()?;
    let mut batches = Vec::new();
    let mut batch = Batch::of(16 * BATCH);
    let gather = |record: &Record| {
        batches.extend(batch.push(record).map(|records| GameColumns(&records).to_batch()));
        Ok(())
    };
    let tally = input.run(|| Ok(reader.for_each(gather)?))?;
    if tally.games == 0 {
        return Err(input.nothing_usable(&tally));
    }
    batches.push(GameColumns(&batch.take()).to_batch());
    let mut draft = Draft::new(());
    draft.table(Table::streamed("games", move |sink| batches.iter().cloned().try_for_each(sink)));
    Ok(draft.finish("games", options_json(input, &()), &Reading::of_all(&tally)))
}

fn texts(game: &Game, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&mv| game.kind.move_text(mv)).collect()
}

fn tags(game: &Game) -> Value {
    game.tags.iter().collect()
}

fn write_json(out: &mut impl Write, Record { file, game_index, game }: &Record) -> io::Result<()> {
    let facts = &game.facts;
    let object = json!({
        "file": &**file,
        "game_index": game_index,
        "game": game.kind.game(),
        "black": game.black,
        "white": game.white,
        "black_rank": facts.ranks[0],
        "white_rank": facts.ranks[1],
        "black_elo": facts.elos[0],
        "white_elo": facts.elos[1],
        "date": facts.date,
        "time": facts.time,
        "event": game.event,
        "speed": facts.speed,
        "result": GameColumns::result(game),
        "winner": facts.winner,
        "size": game.kind.size(),
        "komi": GameColumns::komi(game),
        "handicap": game.kind.size().map(|_| facts.handicap),
        "setup_black": texts(game, &game.setup_black),
        "setup_white": texts(game, &game.setup_white),
        "first_player": game.first_player,
        "moves": texts(game, &game.moves),
        "tags": tags(game),
    });
    let line = object.to_string();
    // JSON escapes the ASCII controls only, and terminals obey some others too.
    for part in line.split_inclusive(char::is_control) {
        match part.chars().next_back().filter(|last| last.is_control()) {
            Some(last) => {
                write!(out, "{}\\u{:04x}", &part[..part.len() - last.len_utf8()], u32::from(last))?
            }
            None => out.write_all(part.as_bytes())?,
        }
    }
    out.write_all(b"\n")
}

/// The same fields as columns: lists joined by spaces, and the tags as JSON.
fn flat_columns(records: &[Record]) -> Columns {
    let games: Vec<_> = records.iter().map(|record| &record.game).collect();
    let place = Columns::of(records)
        .field("file", |record| &*record.file)
        .field("game_index", |record| record.game_index);
    let fields = Columns::of(&games)
        .field("game", |game| game.kind.game())
        .field("black", |game| game.black.as_deref())
        .field("white", |game| game.white.as_deref())
        .field("black_rank", |game| game.facts.ranks[0].map(|rank| rank.to_string()))
        .field("white_rank", |game| game.facts.ranks[1].map(|rank| rank.to_string()))
        .field("black_elo", |game| game.facts.elos[0])
        .field("white_elo", |game| game.facts.elos[1])
        .field("date", |game| game.facts.date.map(|date| date.to_string()))
        .field("time", |game| game.facts.time.map(|time| time.to_string()))
        .field("event", |game| game.event.as_deref())
        .field("speed", |game| game.facts.speed.map(|speed| speed.name()))
        .field("result", |game| GameColumns::result(game))
        .field("winner", |game| game.facts.winner.map(|winner| winner.name()))
        .field("size", |game| game.kind.size())
        .field("komi", |game| GameColumns::komi(game))
        .field("handicap", |game| game.kind.size().map(|_| game.facts.handicap))
        .field("setup_black", |game| texts(game, &game.setup_black).join(" "))
        .field("setup_white", |game| texts(game, &game.setup_white).join(" "))
        .field("first_player", |game| game.first_player.name())
        .field("moves", |game| texts(game, &game.moves).join(" "))
        .field("tags", |game| tags(game).to_string());
    place.done().beside(fields.done())
}
