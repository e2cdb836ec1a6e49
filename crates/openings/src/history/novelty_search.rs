//! Finds the novelties of many lines at once, without an index of their positions.
//!
//! No position before a line leaves the tree of earlier lines can be new, and the novelty mostly
//! comes within a few moves after that. So each round queries only the next few positions of each
//! open line: how many lines reached the position earlier, and how many later. The queries go to
//! buckets by position. Every line is then replayed, and sends its visits to the same buckets.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::chronology::GameChronology;
use super::{OpeningNovelty, ReferenceAndInputLines};
use crate::message::{MessageHandle, WorkerError, decode, encode, transposed};
use crate::steps::novelty_messages::{LineTime, write_times};
use crate::steps::novelty_shard::{
    GameNoveltySearchState, NoveltyReplayOptions, NoveltySearchStatus,
};
use crate::workers::{WorkerOperation, WorkerTask, Workers};
use crate::{DatedNovelty, LineId, OpeningLineShard, ShardedOpeningLines};

/// The plies per line that the first round queries.
const FIRST_WINDOW: u16 = 8;
/// The factor by which each round queries more plies than the round before.
const WINDOW_GROWTH: u16 = 2;
/// A round queries all that is left, if the unsearched plies are at most this many for each line,
/// or at most [`FEW_PLIES`] in all. That saves a replay of every line, but takes more room.
const PLIES_A_LINE: u64 = 16;
const FEW_PLIES: u64 = 16 << 20;
/// The usual size of a round's messages, in bytes for each ply that is searched and for each line.
const BYTES_A_PLY: u64 = 11;
const BYTES_A_LINE: u64 = 50;
/// The plies of a line that usually lead to a query or a visit in the first round.
const USUAL_PLIES: u64 = 20;

/// Returns about how many bytes the messages of a search in these shards take at once.
pub(super) fn room_needed(shards: &[OpeningLineShard]) -> u64 {
    let plies = |shard: &OpeningLineShard| shard.moves.min(USUAL_PLIES * shard.count);
    shards.iter().map(|shard| BYTES_A_LINE * shard.count + BYTES_A_PLY * plies(shard)).sum()
}

struct NoveltySearch<'a> {
    workers: &'a dyn Workers,
    /// The lines of each shard: the selected ones, the others, and the games that were set up.
    shards: Vec<MessageHandle>,
    /// A message for each shard, with the [`GameNoveltySearchState`] of each of its lines.
    states: Vec<MessageHandle>,
    /// A message for each shard, with the [`LineTime`] of each of its lines.
    times: Vec<MessageHandle>,
    buckets: usize,
}

/// Returns all novelties, most followed first and then earliest first. `known_plies` has the ply up
/// to which each selected line is known not to be new, or `None` if the line can have no novelty.
pub(super) fn find(
    sharded: &ShardedOpeningLines<'_>,
    others: Option<&ReferenceAndInputLines>,
    chronology: &GameChronology,
    known_plies: Vec<Option<u16>>,
    depth: usize,
) -> Result<Vec<OpeningNovelty>, WorkerError> {
    let &ShardedOpeningLines { workers, parts: buckets, kind, plan, .. } = sharded;
    let depth = depth.min(u16::MAX.into()) as u16;
    let of_lines = sharded.shards.iter().chain(others.iter().flat_map(|others| &others.shards));
    let (mut shards, mut counts): (Vec<_>, Vec<_>) =
        of_lines.map(|it| (it.lines.clone(), it.count)).unzip();
    for set_up in sharded.all_input(others).iter().filter_map(|shard| shard.set_up.as_ref()) {
        shards.push(workers.put(set_up.lines.open()?.into_owned())?);
        counts.push(set_up.count);
    }

    let state = |line: LineId| {
        let known = known_plies.get(line as usize).copied().flatten().filter(|&ply| ply < depth);
        let status = known.map_or(NoveltySearchStatus::Closed, NoveltySearchStatus::Open);
        let minutes = chronology.minutes(line);
        GameNoveltySearchState { rank: chronology.rank(line), minutes, status }
    };
    let time = |line: LineId| LineTime {
        rank: chronology.rank(line).unwrap_or(u32::MAX),
        first_minute: chronology.minutes(line).first,
    };
    let (mut states, mut times, mut lines) = (Vec::new(), Vec::new(), 0);
    for count in counts {
        let own = lines..lines + count as LineId;
        lines = own.end;
        states.push(workers.put(encode(&Vec::from_iter(own.clone().map(state))))?);
        times.push(workers.put(write_times(own.map(time)))?);
    }
    let mut search = NoveltySearch { workers, shards, states, times, buckets };

    let open = known_plies.into_iter().flatten();
    let mut plies_left: u64 = open.map(|known| u64::from(depth.saturating_sub(known))).sum();
    let mut next_window = FIRST_WINDOW;
    while plies_left > 0 {
        let is_last = plies_left <= FEW_PLIES.max(PLIES_A_LINE * u64::from(lines));
        let window = if is_last { u16::MAX } else { next_window };
        plies_left =
            search.run_round(NoveltyReplayOptions { kind, fold: plan.fold, depth, window })?;
        next_window = next_window.saturating_mul(WINDOW_GROWTH);
    }

    let mut all = Vec::with_capacity(chronology.placed.len());
    let mut lines = 0..;
    for message in search.states {
        let states: Vec<GameNoveltySearchState> = decode(&message.open()?)?;
        for (state, line) in states.into_iter().zip(&mut lines) {
            if let NoveltySearchStatus::Found(DatedNovelty { novelty, is_certain }) = state.status {
                all.push(OpeningNovelty { line, novelty, is_certain });
            }
        }
    }
    all.par_sort_unstable_by_key(|it| (Reverse(it.novelty.followers), chronology.rank(it.line)));
    Ok(all)
}

impl NoveltySearch<'_> {
    /// Searches the next plies of each open line, and returns the number of plies left.
    fn run_round(&mut self, replay: NoveltyReplayOptions) -> Result<u64, WorkerError> {
        let Self { workers, buckets, .. } = *self;
        let on_shards = |step| {
            let inputs = self.states.iter().zip(&self.shards);
            tasks(step, inputs.map(|(states, shard)| vec![states.clone(), shard.clone()]))
        };

        let ask = on_shards(WorkerOperation::Ask { replay, buckets });
        let mut queries = transposed(workers.run(&[], ask)?);
        let pending = queries.pop().unwrap_or_default();
        let filters =
            workers.run(&[], tasks(WorkerOperation::Filter, queries.iter().cloned()))?.concat();
        let visits =
            workers.run(&filters, on_shards(WorkerOperation::Replay { replay, buckets }))?;
        drop(filters);

        let of_buckets = queries.into_iter().zip(transposed(visits));
        let of_buckets = of_buckets.map(|(queries, visits)| [queries, visits].concat());
        let answer = WorkerOperation::Answer { shards: self.shards.len() };
        let answers = workers.run(&self.times, tasks(answer, of_buckets))?;

        let of_shards = pending.into_iter().zip(transposed(answers));
        let of_shards = of_shards.map(|(pending, answers)| [vec![pending], answers].concat());
        let mut settled = transposed(workers.run(&[], tasks(WorkerOperation::Settle, of_shards))?);
        let plies_left = settled.pop().unwrap_or_default();
        self.states = settled.concat();
        plies_left.iter().map(|plies| decode::<u64>(&plies.open()?)).sum()
    }
}

fn tasks(
    step: WorkerOperation,
    inputs: impl Iterator<Item = Vec<MessageHandle>>,
) -> Vec<WorkerTask> {
    inputs.map(|inputs| WorkerTask { step, inputs }).collect()
}
