use moveweave_progress::Progress;
use moveweave_rules::GameKind;
use serde::{Deserialize, Serialize};

use super::{Message, MessageHandle, WorkerError, decode, encode};
use crate::StatisticsPlan;
use crate::history::novelties::{self, Replayer};
use crate::partition::{Batch, Part, PartMeasures, SortedPart};

/// What a task does. Each says what it takes, and what it gives.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum WorkerStep {
    /// The trunk in common, and a share's lines: its lines of each part.
    Split { first_line: u64, parts: usize },
    /// The trunk and the scoring in common, and a part's lines from each share: its measures.
    Measure(StatisticsPlan, GameKind),
    /// A part's lines from each share: their order.
    Sort,
    /// A share's standings and lines: its questions for each shard, and then a receipt.
    Ask { replayer: Replayer, reach: u16, shards: usize },
    /// A shard's questions from each share: a filter of their positions.
    Filter,
    /// All filters in common, and a share's standings and lines: its arrivals for each shard.
    Sight { replayer: Replayer, shards: usize },
    /// A shard's questions from each share, and then its arrivals: the answers for each share.
    Answer { shares: usize },
    /// A share's receipt, and its answers from each shard: its standings, and the plies still open.
    Settle,
}

impl WorkerStep {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Split { .. } => "split",
            Self::Measure(..) => "measure",
            Self::Sort => "sort",
            Self::Ask { .. } => "ask",
            Self::Filter => "filter",
            Self::Sight { .. } => "sight",
            Self::Answer { .. } => "answer",
            Self::Settle => "settle",
        }
    }

    /// For a progress bar.
    pub(super) fn stage(&self) -> &'static str {
        match self {
            Self::Split { .. } | Self::Sort => "sorting the games",
            Self::Measure(..) => "measuring the tree",
            _ => "comparing positions",
        }
    }

    /// How many messages it gives.
    pub fn outputs(&self) -> usize {
        match *self {
            Self::Measure(..) | Self::Sort | Self::Filter => 1,
            Self::Settle => 2,
            Self::Split { parts, .. } => parts,
            Self::Ask { shards, .. } => shards + 1,
            Self::Sight { shards, .. } => shards,
            Self::Answer { shares } => shares,
        }
    }

    pub fn run(
        &self,
        common: &[&[u8]],
        inputs: &[MessageHandle],
        progress: &Progress,
    ) -> Result<Vec<Message>, WorkerError> {
        Ok(match *self {
            Self::Split { first_line, .. } => {
                let parts = Batch::open(inputs)?.split(&decode(common[0])?, first_line);
                parts.into_iter().map(|part| part.encode()).collect()
            }
            Self::Measure(plan, kind) => {
                let lines = Batch::open(inputs)?;
                let trunk = decode(common[0])?;
                let part = Part::new(&lines, kind, &trunk, &decode(common[1])?, plan.seed);
                vec![encode(&PartMeasures::of(&part, &plan, progress)?)]
            }
            Self::Sort => vec![encode(&SortedPart::of(&Batch::open(inputs)?))],
            Self::Ask { replayer, reach, shards } => {
                let standings = decode(&inputs[0].open()?)?;
                novelties::ask(standings, &Batch::open(&inputs[1..])?, replayer, reach, shards)
            }
            Self::Filter => vec![novelties::filter(inputs)?],
            Self::Sight { replayer, .. } => {
                let standings: Vec<_> = decode(&inputs[0].open()?)?;
                novelties::sight(&standings, &Batch::open(&inputs[1..])?, replayer, common)
            }
            Self::Answer { shares } => novelties::answer(&inputs[..shares], &inputs[shares..])?,
            Self::Settle => novelties::settle(decode(&inputs[0].open()?)?, &inputs[1..])?,
        })
    }
}
