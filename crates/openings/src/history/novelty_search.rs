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

/// The usual size of a round's messages, in bytes for each query or visit and for each line.
const BYTES_PER_VISIT: u64 = 11;
const BYTES_PER_LINE: u64 = 50;
/// The usual number of visits that a line sends, and of queries that an open line adds to them.
const VISITS_PER_LINE: u64 = 11;
const QUERIES_PER_LINE: u64 = 9;

/// The rule for how many plies of each open line a round queries.
#[derive(Clone, Copy)]
pub(super) struct RoundSizes {
    /// The plies of the first round. Each later round queries twice as many.
    first_window: u16,
    /// A round queries all plies that are left, if they are at most this many for each line, or at
    /// most `few_plies` in all. That saves a replay of every line, but takes more room.
    few_plies_per_line: u64,
    few_plies: u64,
}

impl RoundSizes {
    pub const USUAL: Self = Self { first_window: 8, few_plies_per_line: 16, few_plies: 16 << 20 };
}

/// Returns about how many bytes the messages of a search take at once. All `lines` are replayed,
/// and `selected` of them ask about positions up to `depth`.
pub(super) fn room_needed(lines: &[OpeningLineShard], selected: u64, depth: usize) -> u64 {
    let [count, moves] = lines.iter().fold([0, 0], |[a, b], it| [a + it.count, b + it.moves]);
    // The positions of a few selected lines are visited less often than those of all lines.
    let visits = VISITS_PER_LINE * (count + selected) / 2 + QUERIES_PER_LINE * selected;
    let most = (moves + count).min(count.saturating_mul((depth as u64).saturating_add(1)));
    BYTES_PER_LINE * count + BYTES_PER_VISIT * visits.min(most)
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
    rounds: RoundSizes,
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
    let mut next_window = rounds.first_window;
    while plies_left > 0 {
        let is_last =
            plies_left <= rounds.few_plies.max(rounds.few_plies_per_line * u64::from(lines));
        let window = if is_last { u16::MAX } else { next_window };
        plies_left =
            search.run_round(NoveltyReplayOptions { kind, fold: plan.fold, depth, window })?;
        next_window = next_window.saturating_mul(2);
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

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use moveweave_progress::Progress;
    use moveweave_rules::position_keys;
    use moveweave_test_support::chess_sample;
    use moveweave_test_support::reading::load_path;

    use super::super::chronology::GameChronologyBuilder;
    use super::*;
    use crate::workers::ThreadWorkers;
    use crate::{
        GameDateTime, Lines, OpeningLinePlan, OpeningShardWriter, Order, TreeGrowthOptions,
    };

    #[test]
    fn rounds_of_any_size_find_the_novelties_of_a_naive_search() {
        const DEPTH: usize = 12;
        let lines = Lines::new(load_path(&chess_sample()), OpeningLinePlan::whole_games(false));
        let keys = |line| position_keys(lines.kind(), lines.moves(line), false);
        let mut visitors = HashMap::<_, BTreeSet<LineId>>::new();
        for line in lines.numbers() {
            keys(line)
                .into_iter()
                .for_each(|key| _ = visitors.entry(key).or_default().insert(line));
        }
        let naive = BTreeSet::from_iter(lines.numbers().filter_map(|line| {
            let mut visits = (0..).zip(keys(line)).map(|(ply, key)| (ply, &visitors[&key]));
            let (ply, all) = visits.by_ref().take(DEPTH).find(|it| it.1.first() == Some(&line))?;
            Some((line, ply, all.len() as u32 - 1))
        }));
        assert!((1000..lines.games.len()).contains(&naive.len()));

        let options =
            TreeGrowthOptions { order: Order::Input, depth: DEPTH, diversity_depth: 4, seed: 0 };
        let mut chronology = GameChronologyBuilder::new(&options, lines.games.len());
        for line in lines.numbers() {
            chronology.push_selected(GameDateTime::new(&lines.facts(line), 0), line);
        }
        let chronology = chronology.finish();
        let workers = ThreadWorkers::new(&Progress::default());
        let shards = OpeningShardWriter::of_lines(&lines).unwrap();
        let sharded =
            ShardedOpeningLines::new(&workers, shards, lines.kind(), lines.plan()).with_parts(3);

        let four_rounds = RoundSizes { first_window: 1, few_plies_per_line: 0, few_plies: 0 };
        for rounds in [RoundSizes::USUAL, four_rounds] {
            let known = vec![Some(0); lines.games.len()];
            let found = find(&sharded, None, &chronology, known, DEPTH, rounds).unwrap();
            let found = found.iter().map(|it| (it.line, it.novelty.depth, it.novelty.followers));
            assert_eq!(BTreeSet::from_iter(found), naive);
        }
    }
}
