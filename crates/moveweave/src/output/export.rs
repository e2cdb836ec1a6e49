//! Writing games in one of the formats of `games`.

use std::io::{BufWriter, Write};

use moveweave_database::Supply;
use moveweave_records::corpus::GameColumns;
use moveweave_records::{Batch, Record, Tally, export};
use moveweave_report::results::games::{flat_columns, write_json};
use moveweave_rules::Kind;
use moveweave_table::{BYTE_ORDER_MARK, CsvWriter, Table};

use crate::{Error, GameFormat};

const GAMES_A_CSV_BATCH: usize = 1000;
const GAMES_AN_ARROW_BATCH: usize = 16_000;

pub(crate) struct Exported {
    pub tally: Tally,
    /// The selected games that the format cannot hold.
    pub unsuited: u64,
}

pub(crate) fn export_games(
    games: &Supply,
    format: GameFormat,
    out: impl Write + Send,
) -> Result<Exported, Error> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let mut unsuited = 0;
    let tally = match format {
        GameFormat::Jsonl => games.for_each(|record| write_json(&mut out, record))?,
        GameFormat::Csv => write_csv(games, &mut out)?,
        GameFormat::Excel => {
            out.write_all(BYTE_ORDER_MARK)?;
            write_csv(games, &mut out)?
        }
        GameFormat::Sgf | GameFormat::Pgn => {
            games.for_each(|Record { game, .. }| match (format, game.kind) {
                (GameFormat::Sgf, Kind::Go { .. }) => out.write_all(export::sgf(game).as_bytes()),
                (GameFormat::Pgn, Kind::Chess) => out.write_all(export::pgn(game).as_bytes()),
                _ => {
                    unsuited += 1;
                    Ok(())
                }
            })?
        }
    };
    out.flush()?;
    Ok(Exported { tally, unsuited })
}

fn write_csv(games: &Supply, out: impl Write + Send) -> Result<Tally, Error> {
    let mut writer = CsvWriter::new(out);
    let mut batch = Batch::of(GAMES_A_CSV_BATCH);
    let tally = games.for_each(|record| match batch.push(record.clone()) {
        Some(full) => writer.write(&flat_columns(&full).into_batch()),
        None => Ok(()),
    })?;
    if tally.games > 0 {
        writer.write(&flat_columns(&batch.take()).into_batch())?;
    }
    writer.flush()?;
    Ok(tally)
}

/// The games as the table `games`, with the columns of a corpus.
pub(crate) fn games_table(games: &Supply) -> Result<(Table, Tally), Error> {
    let mut batches = Vec::new();
    let mut batch = Batch::of(GAMES_AN_ARROW_BATCH);
    let tally = games.for_each(|record| {
        if let Some(full) = batch.push(record.clone()) {
            batches.push(GameColumns(&full).to_batch());
        }
        Ok(())
    })?;
    batches.push(GameColumns(&batch.take()).to_batch());
    let table = Table::streamed("games", move |sink| batches.iter().cloned().try_for_each(sink));
    Ok((table, tally))
}
