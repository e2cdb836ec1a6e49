//! `tree` and `growth` on a cluster. Each share of the input is read into a shard of lines, and the
//! commands then take the same steps as in one process, with the cluster as their workers.

use std::collections::BTreeMap;

use moveweave_analysis::stream::gather_lines;
use moveweave_openings::{
    OpeningLineShard, OpeningShardBuilder, OpeningShardOptions, ReferenceAndInputLines,
    ShardedOpeningLines,
};
use moveweave_report::features::reading::ReadingReport;

use super::repeats::{self, ShareResult};
use super::{ClusterMessage, Request, decode, encode, total_counts};
use crate::bindings::CommandResult;
use crate::run::{growth, tree};
use crate::{Error, GrowthOptions, TreeOptions};

pub use moveweave_openings::workers::{
    MessageHandle, StoredWorkerMessage, WorkerError, WorkerOperation, WorkerTask, Workers,
};

/// The number of parts that a shard's sample is sized for, as a worker cannot know the real number.
const PARTS_SAMPLED: usize = 16;

/// The three messages (lines, credits and summary) of a shard, by the name of the kind of game.
pub type ShardsByKind = BTreeMap<String, [ClusterMessage; 3]>;

/// The command `tree` or `growth`, with its options.
enum TreeOrGrowthCommand {
    Tree(TreeOptions),
    Growth(GrowthOptions),
}

impl TreeOrGrowthCommand {
    fn of(command: &str, request: &Request) -> Result<Self, Error> {
        let seed = request.input()?.seed;
        if command == "tree" {
            let options: TreeOptions = request.options()?;
            options.plan(seed).map(|_| Self::Tree(options))
        } else {
            let options: GrowthOptions = request.options()?;
            options.plan(seed).map(|_| Self::Growth(options))
        }
    }

    fn shard_options(&self) -> OpeningShardOptions {
        match self {
            Self::Tree(options) => tree::shard_options(options),
            Self::Growth(options) => growth::shard_options(options),
        }
    }
}

/// Reads one share of the input into a shard of lines for each kind of game.
pub fn read(
    command: &str,
    request: &Request,
    copies: &[&[u8]],
    shards: usize,
) -> Result<ShareResult<ShardsByKind>, Error> {
    let shard_options = TreeOrGrowthCommand::of(command, request)?.shard_options();
    repeats::read(request, copies, shards, |games| {
        let (by_kind, counts) = gather_lines(&games, shard_options)?;
        let named = by_kind
            .into_iter()
            .map(|(kind, lines)| (kind.to_string(), lines.into_messages(PARTS_SAMPLED)));
        Ok((named.collect(), counts))
    })
}

/// Returns the name of the commonest kind of game, and the messages of a shard without lines.
pub fn choose_kind(
    request: &Request,
    read_counts: &[&[u8]],
) -> Result<(String, [ClusterMessage; 3]), Error> {
    let kind = request.input()?.commonest_kind(&total_counts(request, read_counts, 0)?)?;
    Ok((kind.to_string(), OpeningShardBuilder::default().into_messages(0)))
}

/// Encodes a step to be sent to a worker.
pub fn describe(step: &WorkerOperation) -> Result<ClusterMessage, Error> {
    encode(step)
}

/// Runs on a worker a step that [`describe`] encoded.
pub fn run_step(
    request: &Request,
    step: &[u8],
    common: &[&[u8]],
    inputs: &[MessageHandle],
) -> Result<Vec<ClusterMessage>, Error> {
    let input = request.input()?;
    input.run(|| Ok(decode::<WorkerOperation>(step)?.run(common, inputs, &input.progress)?))
}

/// The workers of a cluster, and handles to the shards of lines that they hold.
pub struct DistributedLineShards<'a> {
    /// The workers that run the steps.
    pub workers: &'a dyn Workers,
    /// The shards of the selected games, in input order.
    pub shares: Vec<[MessageHandle; 3]>,
    /// The shards of the whole input, if `growth` has conditions.
    pub other_shares: Vec<[MessageHandle; 3]>,
    /// The number of parts that the lines are partitioned into.
    pub parts: usize,
}

/// Runs `command` on the shards. `repeats` counts the duplicates found across shares of the input.
pub fn finish(
    command: &str,
    request: &Request,
    read_counts: &[&[u8]],
    repeats: u64,
    DistributedLineShards { workers, shares, other_shares, parts }: DistributedLineShards<'_>,
) -> Result<CommandResult, Error> {
    let input = request.input()?;
    let analysis = TreeOrGrowthCommand::of(command, request)?;
    let counts = total_counts(request, read_counts, repeats)?;
    let kind = input.commonest_kind(&counts)?;

    let open = |shares: Vec<[MessageHandle; 3]>| {
        shares.into_iter().map(OpeningLineShard::open).collect::<Result<Vec<_>, _>>()
    };
    let lines =
        ShardedOpeningLines::new(workers, open(shares)?, kind, analysis.shard_options().plan)
            .with_parts(parts);
    let others = Some(open(other_shares)?).filter(|shares| !shares.is_empty());
    let others = others.map(|shares| ReferenceAndInputLines::new(shares, [].into_iter()));
    let reading = ReadingReport::of_analysis(&counts);
    match analysis {
        TreeOrGrowthCommand::Tree(options) => {
            request.deliver(input.run(|| tree::run_on_shards(&input, &options, &lines, &reading))?)
        }
        TreeOrGrowthCommand::Growth(options) => {
            let run = || growth::run_on_shards(&input, &options, &lines, others.as_ref(), &reading);
            request.deliver(input.run(run)?)
        }
    }
}
