//! `tree` and `growth`. Each share is read into lines, and then both take the steps that they take
//! in one process, with a cluster for their workers.

use std::collections::BTreeMap;

use moveweave_analysis::stream::gather_lines;
use moveweave_openings::{OtherGames, PartitionedLines, ShardBuilder, ShardPlan};
use moveweave_report::features::reading::InputReport;
use moveweave_store::GameSource;

use super::repeats::{self, Share};
use super::{Message, Request, decode, encode, total};
use crate::bindings::CommandResult;
use crate::run::{growth, tree};
use crate::{Error, GrowthOptions, Input, Outcome, TreeOptions};

pub use moveweave_openings::workers::{
    MessageHandle, StoredMessage, WorkerError, WorkerStep, WorkerTask, Workers,
};

/// A share does not know how many others there are, so it samples as if for this many parts.
const PARTS_SAMPLED: usize = 16;

/// The three messages of a share, by the name of each kind of game that it has.
pub type ByKind = BTreeMap<String, [Message; 3]>;

/// A command with its options.
enum Analysis {
    Tree(TreeOptions),
    Growth(GrowthOptions),
}

impl Analysis {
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

    fn gathering(&self) -> ShardPlan {
        match self {
            Self::Tree(options) => tree::gathering(options),
            Self::Growth(options) => growth::gathering(options),
        }
    }

    fn run(
        &self,
        input: &Input,
        lines: &PartitionedLines<'_>,
        others: Option<&OtherGames>,
        reading: &InputReport,
    ) -> Result<Outcome<()>, Error> {
        Ok(match self {
            Self::Tree(options) => tree::of_partition(input, options, lines, reading)?.untyped(),
            Self::Growth(options) => {
                growth::of_partition(input, options, lines, others, reading)?.untyped()
            }
        })
    }
}

pub fn read(
    command: &str,
    request: &Request,
    copies: &[&[u8]],
    shards: usize,
) -> Result<Share<ByKind>, Error> {
    let gathering = Analysis::of(command, request)?.gathering();
    repeats::read(request, copies, shards, |reader| {
        let (portions, tally) = gather_lines(&GameSource::Files(reader.clone()), gathering)?;
        let named = portions
            .into_iter()
            .map(|(kind, lines)| (kind.to_string(), lines.into_messages(PARTS_SAMPLED)));
        Ok((named.collect(), tally))
    })
}

/// The name of the kind of game that is taken, and the messages of a share that has none of it.
pub fn choose_kind(request: &Request, tallies: &[&[u8]]) -> Result<(String, [Message; 3]), Error> {
    let kind = request.input()?.commonest_kind(&total(request, tallies, 0)?)?;
    Ok((kind.to_string(), ShardBuilder::default().into_messages(0)))
}

/// A step, for a worker.
pub fn describe(step: &WorkerStep) -> Result<Message, Error> {
    encode(step)
}

pub fn run_step(
    request: &Request,
    step: &[u8],
    common: &[&[u8]],
    inputs: &[MessageHandle],
) -> Result<Vec<Message>, Error> {
    let input = request.input()?;
    input.run(|| Ok(decode::<WorkerStep>(step)?.run(common, inputs, &input.progress)?))
}

/// Where the lines of every share lie.
pub struct Spread<'a> {
    pub workers: &'a dyn Workers,
    pub shares: Vec<[MessageHandle; 3]>,
    /// The shares of the whole input, if `growth` has conditions.
    pub other_shares: Vec<[MessageHandle; 3]>,
    pub parts: usize,
}

/// `repeats` are those that the tallies do not know of.
pub fn finish(
    command: &str,
    request: &Request,
    tallies: &[&[u8]],
    repeats: u64,
    Spread { workers, shares, other_shares, parts }: Spread<'_>,
) -> Result<CommandResult, Error> {
    let input = request.input()?;
    let analysis = Analysis::of(command, request)?;
    let tally = total(request, tallies, repeats)?;
    let kind = input.commonest_kind(&tally)?;

    let open = |shares: Vec<[MessageHandle; 3]>| {
        shares.into_iter().map(moveweave_openings::LineShard::open).collect::<Result<Vec<_>, _>>()
    };
    let lines = PartitionedLines::new(workers, open(shares)?, kind, analysis.gathering().plan)
        .with_parts(parts);
    let others = Some(open(other_shares)?).filter(|shares| !shares.is_empty());
    let others = others.map(|shares| OtherGames::new(shares, [].into_iter()));
    let reading = InputReport::of_analysis(&tally);
    request.deliver(|| input.run(|| analysis.run(&input, &lines, others.as_ref(), &reading)))
}
