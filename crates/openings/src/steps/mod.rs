//! The steps of analysing lines that do not fit in memory.
//!
//! A step is a pure function from messages to messages, so a worker may run it anywhere, and run it
//! again. The data is divided in three ways: a shard has the lines of consecutive games, a part has
//! the lines of some subtrees, and a bucket has the positions in a range of hashes.

pub mod measure;
mod novelty_bucket;
pub mod novelty_messages;
pub mod novelty_shard;
pub mod partitioner;
pub mod sort;

use moveweave_progress::Progress;
use moveweave_rules::GameKind;
use serde::{Deserialize, Serialize};

use self::measure::{OpeningTreePartition, PartialTreeStatistics};
use self::novelty_shard::NoveltyReplayOptions;
use self::partitioner::TreePartitioner;
use self::sort::SortedTreePartition;
use crate::TreeStatisticsOptions;
use crate::batch::PackedOpeningLines;
use crate::message::{MessageHandle, WorkerError, WorkerMessage, decode, encode};

/// An operation that a worker runs, which turns input messages into output messages.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum WorkerOperation {
    /// Splits a shard's lines into one batch per part. The common input is the partitioner.
    Split { first_line: u64, parts: usize },
    /// Measures a part, given its lines from each shard. The partitioner and scoring are common.
    Measure(TreeStatisticsOptions, GameKind),
    /// Sorts a part, given its lines from each shard.
    Sort,
    /// Turns a shard's search states and lines into queries for each bucket, and a pending state.
    Ask { replay: NoveltyReplayOptions, buckets: usize },
    /// Builds a Bloom filter of a bucket's positions, given its queries from each shard.
    Filter,
    /// Turns a shard's search states and lines into visits for each bucket. All filters are common.
    Replay { replay: NoveltyReplayOptions, buckets: usize },
    /// Turns a bucket's queries, and then its visits, from each shard into answers for each shard.
    /// The times of all shards' lines are common.
    Answer { shards: usize },
    /// Turns a shard's pending state and answers into new states and the number of plies left.
    Settle,
}

impl WorkerOperation {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Split { .. } => "split",
            Self::Measure(..) => "measure",
            Self::Sort => "sort",
            Self::Ask { .. } => "ask",
            Self::Filter => "filter",
            Self::Replay { .. } => "replay",
            Self::Answer { .. } => "answer",
            Self::Settle => "settle",
        }
    }

    /// Returns the label of the step in a progress bar.
    pub(crate) fn stage(&self) -> &'static str {
        match self {
            Self::Split { .. } | Self::Sort => "sorting the games",
            Self::Measure(..) => "measuring the tree",
            _ => "comparing positions",
        }
    }

    /// Returns the number of messages that the step produces.
    pub fn outputs(&self) -> usize {
        match *self {
            Self::Measure(..) | Self::Sort | Self::Filter => 1,
            Self::Settle => 2,
            Self::Split { parts, .. } => parts,
            Self::Ask { buckets, .. } => buckets + 1,
            Self::Replay { buckets, .. } => buckets,
            Self::Answer { shards } => shards,
        }
    }

    pub fn run(
        &self,
        common: &[&[u8]],
        inputs: &[MessageHandle],
        progress: &Progress,
    ) -> Result<Vec<WorkerMessage>, WorkerError> {
        Ok(match *self {
            Self::Split { first_line, .. } => {
                let lines = PackedOpeningLines::open(inputs)?;
                let parts = decode::<TreePartitioner>(common[0])?.split(&lines, first_line);
                parts.into_iter().map(|part| part.encode()).collect()
            }
            Self::Measure(options, kind) => {
                let lines = PackedOpeningLines::open(inputs)?;
                let partitioner = decode(common[0])?;
                let scoring = decode(common[1])?;
                let part =
                    OpeningTreePartition::new(&lines, kind, &partitioner, &scoring, options.seed);
                vec![encode(&PartialTreeStatistics::of(&part, &options, progress)?)]
            }
            Self::Sort => {
                vec![encode(&SortedTreePartition::of(&PackedOpeningLines::open(inputs)?))]
            }
            Self::Ask { replay, buckets } => {
                let states = decode(&inputs[0].open()?)?;
                let lines = PackedOpeningLines::open(&inputs[1..])?;
                novelty_shard::ask(states, &lines, replay, buckets)
            }
            Self::Filter => vec![novelty_bucket::filter(inputs)?],
            Self::Replay { replay, .. } => {
                let states: Vec<_> = decode(&inputs[0].open()?)?;
                let lines = PackedOpeningLines::open(&inputs[1..])?;
                novelty_shard::replay_lines(&states, &lines, replay, common)
            }
            Self::Answer { shards } => {
                novelty_bucket::answer(common, &inputs[..shards], &inputs[shards..])?
            }
            Self::Settle => novelty_shard::settle(decode(&inputs[0].open()?)?, &inputs[1..])?,
        })
    }
}
