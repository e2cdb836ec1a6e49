//! Shards of games that are already in memory or in a corpus's index. Such a shard needs no
//! temporary file, because it makes its lines from the games again whenever a step opens it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use moveweave_progress::Progress;
use moveweave_store::scores::{GamePairingAndWinner, ScoreModelFitCounts};
use moveweave_store::{GameView, Selection, StoredGame};
use rayon::prelude::*;

use super::shard::moves_in_next_shard;
use super::{OpeningLineShard, OpeningShardBuilder, OpeningShardOptions};
use crate::OpeningLinePlan;
use crate::message::{MessageHandle, StoredWorkerMessage, WorkerError};
use crate::spill::WorkerMessageStore;

impl OpeningLineShard {
    /// Cuts the lines of stored games of one kind into shards.
    pub fn of_stored_games(
        games: &Selection,
        options: OpeningShardOptions,
        progress: &Progress,
    ) -> Result<Vec<Self>, WorkerError> {
        let spill = WorkerMessageStore::default();
        let mut shards = Vec::new();
        let mut counts = ScoreModelFitCounts::default();
        for ranges in shard_ranges(games).chunks(rayon::current_num_threads()) {
            progress.step("reading", ranges[0].start as u64, Some(games.len() as u64))?;
            let made = ranges.par_iter().map(|range| {
                let stored = |content| StoredLinesMessage {
                    games: games.clone(),
                    range: range.clone(),
                    plan: options.plan,
                    content,
                };
                let mut builder = OpeningShardBuilder::default();
                stored(ShardContent::Lines).games().for_each(|game| builder.add(&game, options));
                let own_counts = std::mem::take(&mut builder.counts);

                let [_, _, summary] = builder.into_messages(1);
                let [lines, citations] = [ShardContent::Lines, ShardContent::Citations]
                    .map(|it| Arc::new(stored(it)) as MessageHandle);
                let mut shard = Self::open([lines, citations, Arc::new(summary)])?;
                shard.spill_set_up_games(&spill)?;
                Ok((shard, own_counts))
            });
            for (shard, own_counts) in made.collect::<Result<Vec<_>, WorkerError>>()? {
                counts.merge(&own_counts);
                shards.push(shard);
            }
        }
        // One shard takes the counts of all shards, so that each player is in memory once.
        shards[0].counts = counts;
        Ok(shards)
    }
}

/// Returns the indices of each shard's games in the selection. There is at least one shard.
fn shard_ranges(games: &Selection) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let (mut start, mut earlier_moves, mut moves) = (0, 0, 0);
    for (index, game) in games.iter().enumerate() {
        if moves >= moves_in_next_shard(earlier_moves) {
            ranges.push(start..index);
            (start, earlier_moves, moves) = (index, earlier_moves + moves, 0);
        }
        moves += game.plies();
    }
    ranges.push(start..games.len());
    ranges
}

/// The lines or the citations of some consecutive stored games, which are encoded on demand.
struct StoredLinesMessage {
    games: Selection,
    range: Range<usize>,
    plan: OpeningLinePlan,
    content: ShardContent,
}

#[derive(PartialEq, Eq)]
enum ShardContent {
    Lines,
    Citations,
}

impl StoredLinesMessage {
    fn games(&self) -> impl Iterator<Item = StoredGame<'_>> {
        self.games.ids()[self.range.clone()].iter().map(|&id| self.games.game(id))
    }
}

impl StoredWorkerMessage for StoredLinesMessage {
    fn open(&self) -> Result<Cow<'_, [u8]>, WorkerError> {
        let mut builder = OpeningShardBuilder::default();
        for game in self.games() {
            let lines_before = builder.lines.len();
            builder.add_lines(GameView::play(&game), GamePairingAndWinner::of(&game), self.plan);
            if self.content == ShardContent::Citations {
                builder.cite(&game, lines_before);
            }
        }
        Ok(Cow::Owned(match self.content {
            ShardContent::Lines => builder.lines.encode(),
            ShardContent::Citations => builder.citations.message,
        }))
    }
}
