//! Shares are read, their lines are sent to parts by their first moves, and each part is measured.

use std::collections::BTreeMap;

use moveweave_database::AnalysisError;
use moveweave_openings::partition::{Batch, PartMeasures, Trunk};
use moveweave_openings::{LeftOut, LineKind, Lines, StudyPlan};
use moveweave_rules::{GameStore, KeepTags, Kind};

use super::repeats::{self, Share};
use super::{Message, Request, decode, decode_all, encode, total};
use crate::bindings::Results;
use crate::output::{Invocation, Reading};
use crate::run::tree::draft;
use crate::{Error, TreeOptions};

type ByKind = BTreeMap<Kind, (Batch, LeftOut)>;

/// The kind of game that the tree takes, and how sparse its sample is.
#[derive(serde::Serialize, serde::Deserialize)]
struct Choice {
    kind: Kind,
    stride: u64,
}

impl Choice {
    fn lines(&self, share: &[u8]) -> Result<(Batch, LeftOut), Error> {
        Ok(decode::<ByKind>(share)?.remove(&self.kind).unwrap_or_default())
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Layout {
    choice: Choice,
    trunk: Trunk,
    /// The number of each share's first line.
    firsts: Vec<u64>,
    left_out: LeftOut,
}

fn plan(request: &Request) -> Result<StudyPlan, Error> {
    request.options::<TreeOptions>()?.plan(request.input()?.seed)
}

pub fn read(request: &Request, earlier: &[&[u8]], shards: usize) -> Result<Share, Error> {
    let options: TreeOptions = request.options()?;
    plan(request)?;
    repeats::read(request, earlier, shards, |reader| {
        let (shelf, tally) = reader.shelve(KeepTags::No)?;
        let batches = tally.kinds.keys().map(|&kind| {
            let store = GameStore::of_kind(shelf.clone(), kind);
            let lines = Lines::new(store.into(), options.symmetry.of_games());
            (kind, (Batch::of(&lines), lines.left_out))
        });
        Ok((batches.collect::<ByKind>(), tally))
    })
}

pub fn choose(request: &Request, tallies: &[&[u8]], parts: usize) -> Result<Message, Error> {
    let input = request.input()?;
    let tally = total(tallies, 0)?;
    let kind = tally.commonest_kind().ok_or_else(|| input.nothing_usable(&tally))?;
    encode(&Choice {
        kind,
        stride: (tally.selected / (Trunk::SAMPLE_A_PART * parts as u64)).max(1),
    })
}

pub fn sample(choice: &[u8], share: &[u8]) -> Result<Message, Error> {
    let choice: Choice = decode(choice)?;
    let (batch, left_out) = choice.lines(share)?;
    encode(&(batch.sample(choice.stride), batch.games() as u64, left_out))
}

pub fn lay_out(choice: &[u8], samples: &[&[u8]], parts: usize) -> Result<Message, Error> {
    let mut all = Batch::default();
    let mut firsts = Vec::new();
    let mut lines = 0;
    let mut left_out = LeftOut::default();
    for (sample, games, unused) in decode_all::<(Batch, u64, LeftOut)>(samples)? {
        all.append(sample);
        firsts.push(lines);
        lines += games;
        left_out.without_moves += unused.without_moves;
        left_out.with_setup += unused.with_setup;
    }
    if lines == 0 {
        return Err(AnalysisError::NoLines(left_out).into());
    }
    encode(&Layout { choice: decode(choice)?, trunk: Trunk::new(&all, parts), firsts, left_out })
}

/// The lines of the share of this index, for each part.
pub fn split(layout: &[u8], index: usize, share: &[u8]) -> Result<Vec<Message>, Error> {
    let Layout { choice, trunk, firsts, .. } = decode(layout)?;
    choice.lines(share)?.0.split(&trunk, firsts[index]).iter().map(encode).collect()
}

/// Takes one part's lines from each share.
pub fn measure(request: &Request, layout: &[u8], pieces: &[&[u8]]) -> Result<Message, Error> {
    let input = request.input()?;
    let plan = plan(request)?;
    let layout: Layout = decode(layout)?;
    let mut part = Batch::default();
    for piece in pieces {
        part.append(decode(piece)?);
    }
    input.run(|| encode(&PartMeasures::of(&part, &layout.trunk, &plan, &input.progress)?))
}

pub fn merge(request: &Request, parts: &[&[u8]]) -> Result<Message, Error> {
    let plan = plan(request)?;
    let (first, others) = parts.split_first().ok_or_else(|| Error::usage("no part was given"))?;
    let mut sum: PartMeasures = decode(first)?;
    for other in others {
        sum.merge(decode(other)?, &plan);
    }
    encode(&sum)
}

/// `repeats` are those that the tallies do not know of.
pub fn finish(
    request: &Request,
    tallies: &[&[u8]],
    repeats: u64,
    layout: &[u8],
    sum: &[u8],
) -> Result<Results, Error> {
    let input = request.input()?;
    let options: TreeOptions = request.options()?;
    let plan = options.plan(input.seed)?;
    let reading = Reading::of_analysis(&total(tallies, repeats)?);
    let Layout { choice, left_out, .. } = decode(layout)?;
    let sum: PartMeasures = decode(sum)?;
    request.deliver(|| {
        let study = input.run(|| Ok(sum.finish(&plan, &input.progress)?))?;
        let draft = draft(LineKind { game: choice.kind, corner: None }, left_out, &study.into());
        Ok(draft.finish(Invocation::new("tree", &input, &options), &reading))
    })
}
