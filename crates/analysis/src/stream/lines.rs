//! Turns games, as they are read, into the shards of lines from which a large tree is made.

use std::collections::BTreeMap;
use std::io;

use moveweave_formats::ReadError;
use moveweave_openings::{
    OpeningLineShard, OpeningShardBuilder, OpeningShardOptions, OpeningShardWriter,
};
use moveweave_rules::GameKind;
use moveweave_store::{Fold, GameSource, GameView, ReadCounts};

/// Returns the lines of the commonest kind of game, in temporary files if they are many.
pub fn spill_lines(
    source: &GameSource,
    options: OpeningShardOptions,
) -> Result<(Vec<OpeningLineShard>, ReadCounts), ReadError> {
    let mut writers = BTreeMap::<GameKind, OpeningShardWriter>::new();
    let counts = source.fold(&OpeningLineShardFold(options), &mut |shards| {
        for (&kind, shard) in &shards {
            writers.entry(kind).or_default().append(shard).map_err(io::Error::other)?;
        }
        Ok(())
    })?;

    let writer = counts.commonest_kind().and_then(|kind| writers.remove(&kind));
    let shards = writer.unwrap_or_default().finish();
    Ok((shards.map_err(|failure| ReadError::Output(io::Error::other(failure)))?, counts))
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
