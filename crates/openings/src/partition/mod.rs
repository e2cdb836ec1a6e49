//! Splits a large tree into small parts, whose statistics add up exactly.
//!
//! The lines arrive in shards, in input order. A sample shows the heavy vertices: the few vertices
//! near the root that have too many lines for one part. Each subtree below the heavy vertices goes
//! whole to one part, which measures it alone. All parts count their lines at the heavy vertices,
//! which are measured at the end.

mod citation;
mod shard;
mod stored;

use moveweave_numerics::tree::PrefixTree;
use moveweave_progress::Progress;
use moveweave_rules::{GameKind, Move};
use moveweave_store::scores::{ScoreModelAndPlayerRanks, ScoreModelFitCounts};

use crate::batch::PackedOpeningLines;
use crate::message::{MessageHandle, WorkerError, decode, encode, transposed};
use crate::steps::measure::PartialTreeStatistics;
use crate::steps::partitioner::{SAMPLE_A_PART, TreePartitioner};
use crate::steps::sort::SortedTreePartition;
use crate::workers::{WorkerOperation, WorkerTask, Workers};
use crate::{ExcludedOpeningCounts, OpeningLinePlan, TreeStatistics, TreeStatisticsOptions};

pub(crate) use citation::GameCitation;
pub use shard::{OpeningLineShard, OpeningShardBuilder, OpeningShardOptions, OpeningShardWriter};

/// The most parts. More lines then make larger parts, since each shard sends each part a message.
const MOST_PARTS: usize = 512;
/// The usual size of an encoded line without its moves.
const BYTES_PER_LINE: u64 = 20;

/// Lines of one kind that are stored in shards by some workers, and analysed part by part.
pub struct ShardedOpeningLines<'a> {
    pub(crate) workers: &'a dyn Workers,
    pub(crate) shards: Vec<OpeningLineShard>,
    pub(crate) parts: usize,
    pub kind: GameKind,
    pub(crate) plan: OpeningLinePlan,
    pub(crate) scoring: ScoreModelAndPlayerRanks,
}

impl<'a> ShardedOpeningLines<'a> {
    /// Returns the lines of these shards, to be split into as many parts as there are shards.
    pub fn new(
        workers: &'a dyn Workers,
        mut shards: Vec<OpeningLineShard>,
        kind: GameKind,
        plan: OpeningLinePlan,
    ) -> Self {
        let mut counts = ScoreModelFitCounts::default();
        shards.iter_mut().for_each(|shard| counts.merge(&std::mem::take(&mut shard.counts)));
        let parts = shards.len();
        Self { workers, parts, shards, kind, plan, scoring: counts.finish(kind) }.with_parts(parts)
    }

    #[must_use]
    pub fn with_parts(self, parts: usize) -> Self {
        Self { parts: parts.clamp(1, MOST_PARTS), ..self }
    }

    pub fn lines(&self) -> u64 {
        self.shards.iter().map(|shard| shard.count).sum()
    }

    pub fn left_out(&self) -> ExcludedOpeningCounts {
        let mut left_out = ExcludedOpeningCounts::default();
        self.shards.iter().for_each(|shard| left_out.merge(shard.left_out));
        left_out
    }

    /// Measures the tree, with one part per thread in memory. Transpositions must be off.
    pub fn study(
        &self,
        options: &TreeStatisticsOptions,
        progress: &Progress,
    ) -> Result<TreeStatistics, WorkerError> {
        let common = [self.partitioner()?, self.workers.put(encode(&self.scoring))?];
        let mut sum = PartialTreeStatistics::default();
        for part in self.on_each_part(WorkerOperation::Measure(*options, self.kind), &common)? {
            sum.merge(decode(&part.open()?)?, options);
        }
        Ok(sum.finish(options, self.scoring.has_enough_players(), progress)?)
    }

    /// Returns the tree of all lines, which has their sorted order but not their moves.
    pub(crate) fn tree(&self) -> Result<PrefixTree, WorkerError> {
        let mut whole = SortedTreePartition::with_capacity(self.lines() as usize);
        for part in self.on_each_part(WorkerOperation::Sort, &[self.partitioner()?])? {
            whole.append(decode(&part.open()?)?);
        }
        Ok(whole.tree)
    }

    fn partitioner(&self) -> Result<MessageHandle, WorkerError> {
        let stride = (self.lines() / (SAMPLE_A_PART * self.parts) as u64).max(1);
        let mut sample = PackedOpeningLines::default();
        for shard in &self.shards {
            sample.append(&shard.sample.sample(shard.count.div_ceil(stride) as usize));
        }
        self.workers.put(encode(&TreePartitioner::new(&sample, self.parts)))
    }

    /// Returns about how many bytes the parts take, which are another copy of all lines.
    fn room_for_parts(&self) -> u64 {
        let moves: u64 = self.shards.iter().map(|shard| shard.moves).sum();
        BYTES_PER_LINE * self.lines() + size_of::<Move>() as u64 * moves
    }

    /// Splits the shards into parts, and runs `step` on each. `common[0]` must be the partitioner.
    fn on_each_part(
        &self,
        step: WorkerOperation,
        common: &[MessageHandle],
    ) -> Result<Vec<MessageHandle>, WorkerError> {
        self.workers.require_room(self.room_for_parts())?;
        let mut next_line = 0;
        let splits = self.shards.iter().map(|shard| {
            let step = WorkerOperation::Split { first_line: next_line, parts: self.parts };
            next_line += shard.count;
            WorkerTask { step, inputs: vec![shard.lines.clone()] }
        });
        let parts = transposed(self.workers.run(&common[..1], splits.collect())?);
        let tasks = parts.into_iter().map(|inputs| WorkerTask { step, inputs });
        Ok(self.workers.run(common, tasks.collect())?.concat())
    }
}
