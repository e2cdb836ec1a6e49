//! Turns games, as they are read, into the shards of lines from which a large tree is made.

use std::collections::BTreeMap;
use std::io;

use moveweave_formats::ReadError;
use moveweave_openings::workers::WorkerError;
use moveweave_openings::{
    OpeningLineShard, OpeningShardBuilder, OpeningShardOptions, OpeningShardWriter,
};
use moveweave_rules::GameKind;
use moveweave_store::{Fold, GameSource, GameView, KeptDetail, ReadCounts};

/// Returns the lines of the commonest kind of game, in temporary files if they are many and
/// come from files.
pub fn spill_lines(
    source: &GameSource,
    options: OpeningShardOptions,
) -> Result<(Vec<OpeningLineShard>, ReadCounts), ReadError> {
    if let GameSource::Memory { progress, .. } = source {
        let (games, counts) = source.load(KeptDetail::Fields)?;
        let games = games.of_kind(games.kind());
        let shards = OpeningLineShard::of_stored_games(&games, options, progress);
        return Ok((shards.map_err(read_error)?, counts));
    }

    let mut writers = BTreeMap::<GameKind, OpeningShardWriter>::new();
    let counts = source.fold(&OpeningLineShardFold(options), &mut |shards| {
        for (&kind, shard) in &shards {
            writers.entry(kind).or_default().append(shard).map_err(io::Error::other)?;
        }
        Ok(())
    })?;

    let writer = counts.commonest_kind().and_then(|kind| writers.remove(&kind));
    let shards = writer.unwrap_or_default().finish();
    Ok((shards.map_err(read_error)?, counts))
}

fn read_error(error: WorkerError) -> ReadError {
    match error {
        WorkerError::Cancelled(cancelled) => cancelled.into(),
        other => ReadError::Output(io::Error::other(other)),
    }
}

/// Returns the lines of each kind of game as one shard in memory.
pub fn gather_lines(
    source: &GameSource,
    options: OpeningShardOptions,
) -> Result<(BTreeMap<GameKind, OpeningShardBuilder>, ReadCounts), ReadError> {
    let mut shards = BTreeMap::<GameKind, OpeningShardBuilder>::new();
    let counts = source.fold(&OpeningLineShardFold(options), &mut |later| {
        for (&kind, shard) in &later {
            shards.entry(kind).or_default().append(shard);
        }
        Ok(())
    })?;
    Ok((shards, counts))
}

struct OpeningLineShardFold(OpeningShardOptions);

impl Fold for OpeningLineShardFold {
    type Part = BTreeMap<GameKind, OpeningShardBuilder>;

    fn part(&self, games: Vec<impl GameView>) -> Self::Part {
        let mut shards = Self::Part::new();
        for game in &games {
            shards.entry(game.play().kind).or_default().add(game, self.0);
        }
        shards
    }
}
