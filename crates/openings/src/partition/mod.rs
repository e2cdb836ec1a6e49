//! A tree in parts, none of which holds much of it, whose statistics add up exactly.
//!
//! The games come in shares, in input order. A sample shows the trunk: the few vertices with so
//! many games that no one part should have them. Every subtree that grows from the trunk goes whole
//! to one part, which measures it alone. The trunk's own vertices are counted by all parts, and
//! measured at the end.

mod batch;
mod credit;
mod measures;
mod share;
mod sorted;
mod trunk;

pub(crate) use batch::Batch;
pub(crate) use credit::Credit;
pub(crate) use measures::{Part, PartMeasures};
use moveweave_numerics::tree::Tree;
use moveweave_progress::Progress;
use moveweave_rules::GameKind;
use moveweave_store::scores::{Scoring, ScoringCounts};

use self::trunk::{SAMPLE_A_PART, Trunk};
use crate::workers::{
    MessageHandle, WorkerError, WorkerStep, WorkerTask, Workers, decode, encode, transposed,
};
use crate::{ExcludedLines, LinePlan, StatisticsPlan, TreeStatistics};

pub use share::{LineShard, ShardBuilder, ShardPlan, ShardWriter};
pub(crate) use sorted::SortedPart;

/// Beyond this the parts grow, and not the number of pieces.
const MOST_PARTS: usize = 512;

/// Lines of one kind that lie with some workers.
pub struct PartitionedLines<'a> {
    pub(crate) workers: &'a dyn Workers,
    pub(crate) shares: Vec<LineShard>,
    pub(crate) parts: usize,
    pub kind: GameKind,
    pub(crate) plan: LinePlan,
    pub(crate) scoring: Scoring,
}

impl<'a> PartitionedLines<'a> {
    /// With as many parts as shares.
    pub fn new(
        workers: &'a dyn Workers,
        mut shares: Vec<LineShard>,
        kind: GameKind,
        plan: LinePlan,
    ) -> Self {
        let mut counts = ScoringCounts::default();
        shares.iter_mut().for_each(|share| counts.merge(&std::mem::take(&mut share.counts)));
        let parts = shares.len();
        Self { workers, parts, shares, kind, plan, scoring: counts.finish(kind) }.with_parts(parts)
    }

    #[must_use]
    pub fn with_parts(self, parts: usize) -> Self {
        Self { parts: parts.clamp(1, MOST_PARTS), ..self }
    }

    pub fn lines(&self) -> u64 {
        self.shares.iter().map(|share| share.count).sum()
    }

    pub fn left_out(&self) -> ExcludedLines {
        let mut left_out = ExcludedLines::default();
        self.shares.iter().for_each(|share| left_out.merge(share.left_out));
        left_out
    }

    /// A thread holds one part at a time. The plan cannot have transpositions.
    pub fn study(
        &self,
        plan: &StatisticsPlan,
        progress: &Progress,
    ) -> Result<TreeStatistics, WorkerError> {
        let common = [self.trunk()?, self.workers.put(encode(&self.scoring))?];
        let mut sum = PartMeasures::default();
        for part in self.on_each_part(WorkerStep::Measure(*plan, self.kind), &common)? {
            sum.merge(decode(&part.open()?)?, plan);
        }
        Ok(sum.finish(plan, self.scoring.has_enough_players(), progress)?)
    }

    /// The order of all lines, without their moves.
    pub(crate) fn tree(&self) -> Result<Tree, WorkerError> {
        let mut whole = SortedPart::with_capacity(self.lines() as usize);
        for part in self.on_each_part(WorkerStep::Sort, &[self.trunk()?])? {
            whole.append(decode(&part.open()?)?);
        }
        Ok(whole.tree)
    }

    /// Each share, with the number of its first line.
    pub(crate) fn numbered_shares(&self) -> impl Iterator<Item = (u64, &LineShard)> {
        self.shares
            .iter()
            .scan(0, |next, share| Some((std::mem::replace(next, *next + share.count), share)))
    }

    fn trunk(&self) -> Result<MessageHandle, WorkerError> {
        let stride = (self.lines() / (SAMPLE_A_PART * self.parts) as u64).max(1);
        let mut sample = Batch::default();
        for share in &self.shares {
            sample.append(&share.sample.sample(share.count.div_ceil(stride) as usize));
        }
        self.workers.put(encode(&Trunk::new(&sample, self.parts)))
    }

    /// The first of the `common` messages is the trunk.
    fn on_each_part(
        &self,
        step: WorkerStep,
        common: &[MessageHandle],
    ) -> Result<Vec<MessageHandle>, WorkerError> {
        let splits = self.numbered_shares().map(|(first_line, share)| WorkerTask {
            step: WorkerStep::Split { first_line, parts: self.parts },
            inputs: vec![share.lines.clone()],
        });
        let parts = transposed(self.workers.run(&common[..1], splits.collect())?);
        let tasks = parts.into_iter().map(|inputs| WorkerTask { step, inputs });
        Ok(self.workers.run(common, tasks.collect())?.concat())
    }
}
