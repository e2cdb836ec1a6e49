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
use crate::steps::novelty_shard::{
    GameNoveltySearchState, NoveltyReplayOptions, NoveltySearchStatus,
};
use crate::workers::{WorkerOperation, WorkerTask, Workers};
use crate::{DatedNovelty, LineId, ShardedOpeningLines};

/// The plies per line that the first round queries, and the factor by which each round grows.
const WINDOW_GROWTH: u16 = 4;
/// The number of unsearched plies per line at or below which a round queries all that is left.
const PLIES_A_LINE: u64 = 16;

struct NoveltySearch<'a> {
    workers: &'a dyn Workers,
    /// The lines of each shard: the selected ones, the others, and the games that were set up.
    shards: Vec<MessageHandle>,
    /// A message for each shard, with the [`GameNoveltySearchState`] of each of its lines.
    states: Vec<MessageHandle>,
    buckets: usize,
    replay: NoveltyReplayOptions,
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
    let replay = NoveltyReplayOptions { kind, fold: plan.fold, depth };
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
    let mut lines = 0..;
    let states = counts.iter().map(|&count| {
        workers.put(encode(&Vec::from_iter(lines.by_ref().take(count as usize).map(state))))
    });
    let states = states.collect::<Result<_, _>>()?;
    let mut search = NoveltySearch { workers, shards, states, buckets, replay };

    let open = known_plies.into_iter().flatten();
    let mut plies_left: u64 = open.map(|known| u64::from(depth.saturating_sub(known))).sum();
    let mut window = 1u16;
    while plies_left > 0 {
        let is_last = plies_left <= PLIES_A_LINE * u64::from(lines.start);
        window = if is_last { u16::MAX } else { window.saturating_mul(WINDOW_GROWTH) };
        plies_left = search.run_round(window)?;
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
    /// Searches the next `window` plies of each open line, and returns the number of plies left.
    fn run_round(&mut self, window: u16) -> Result<u64, WorkerError> {
        let Self { workers, buckets, replay, .. } = *self;
        let on_shards = |step| {
            let inputs = self.states.iter().zip(&self.shards);
            tasks(step, inputs.map(|(states, shard)| vec![states.clone(), shard.clone()]))
        };

        let ask = on_shards(WorkerOperation::Ask { replay, window, buckets });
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
        let answers = workers.run(&[], tasks(answer, of_buckets))?;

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
