//! The novelties of many lines at once, without an index of their positions.
//!
//! No position before a line's first new sequence can be new, and the novelty mostly comes within
//! a few moves of that. So a round asks only about the next few positions of each open line: how
//! many lines reached each before it, and how many after. The questions go to shards by their
//! positions. Every line is then replayed, and sends there its arrivals at what was asked about.

mod shard;
mod standings;

use moveweave_rules::GameKind;
use serde::{Deserialize, Serialize};
pub(crate) use shard::{answer, filter};
pub(crate) use standings::{ask, settle, sight};

use self::standings::{Inquiry, Standing};
use super::timeline::Timeline;
use crate::workers::{
    MessageHandle, WorkerError, WorkerStep, WorkerTask, Workers, decode, encode, transposed,
};
use crate::{DatedNovelty, LineShard, PartitionedLines};

/// The moves of each open line that the first round asks about, and the factor to the next.
const REACH: u16 = 4;
/// A round asks about all that is left once that is this many plies for each line of the tree.
const PLIES_A_LINE: u64 = 16;

/// All that it takes to know the positions of a line.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Replayer {
    kind: GameKind,
    fold: bool,
    /// Novelties are sought within so many plies.
    depth: u16,
}

/// The novelties of each share, as they lie with the workers.
pub(super) struct Novelties {
    standings: Vec<MessageHandle>,
}

/// What is the same in every round.
struct Search<'a> {
    workers: &'a dyn Workers,
    /// The selected shares, and then the others.
    shares: Vec<&'a LineShard>,
    shards: usize,
    replayer: Replayer,
}

impl Novelties {
    /// `known_plies` says up to where each selected line's positions are known to have been reached
    /// before, and is `None` for a line that can have no novelty.
    pub fn find(
        partition: &PartitionedLines<'_>,
        others: &[LineShard],
        timeline: &Timeline,
        known_plies: Vec<Option<u16>>,
        depth: usize,
    ) -> Result<Self, WorkerError> {
        let depth = depth.min(u16::MAX.into()) as u16;
        let search = Search {
            workers: partition.workers,
            shares: partition.shares.iter().chain(others).collect(),
            shards: partition.parts,
            replayer: Replayer { kind: partition.kind, fold: partition.plan.fold, depth },
        };
        let standing = |line: u32| {
            let known = known_plies.get(line as usize).copied().flatten();
            let inquiry =
                known.filter(|&known| known < depth).map_or(Inquiry::Closed, Inquiry::Open);
            Standing { rank: timeline.rank(line), minutes: timeline.minutes(line), inquiry }
        };
        let mut lines = 0..;
        let of_shares = search.shares.iter().map(|share| {
            let of_share = lines.by_ref().take(share.count as usize).map(standing);
            search.workers.put(encode(&Vec::from_iter(of_share)))
        });
        let mut novelties = Self { standings: of_shares.collect::<Result<_, _>>()? };

        let open = known_plies.into_iter().flatten();
        let mut plies_left: u64 = open.map(|known| u64::from(depth.saturating_sub(known))).sum();
        let mut reach = 1u16;
        while plies_left > 0 {
            let is_last = plies_left <= PLIES_A_LINE * u64::from(lines.start);
            reach = if is_last { u16::MAX } else { reach.saturating_mul(REACH) };
            plies_left = novelties.run_round(&search, reach)?;
        }
        Ok(novelties)
    }

    /// Gives `receive` each line that has a novelty, in input order.
    pub fn for_each(self, mut receive: impl FnMut(u32, DatedNovelty)) -> Result<(), WorkerError> {
        let mut lines = 0..;
        for share in self.standings {
            let standings: Vec<Standing> = decode(&share.open()?)?;
            for (standing, line) in standings.into_iter().zip(&mut lines) {
                if let Inquiry::Found(novelty) = standing.inquiry {
                    receive(line, novelty);
                }
            }
        }
        Ok(())
    }

    /// Returns the plies that the lines which stay open have left.
    fn run_round(&mut self, search: &Search<'_>, reach: u16) -> Result<u64, WorkerError> {
        let Search { workers, ref shares, shards, replayer } = *search;
        let on_shares = |step| {
            let inputs = self.standings.iter().zip(shares);
            tasks(
                step,
                inputs.map(|(standings, share)| vec![standings.clone(), share.lines.clone()]),
            )
        };

        let mut questions =
            transposed(workers.run(&[], on_shares(WorkerStep::Ask { replayer, reach, shards }))?);
        let receipts = questions.pop().unwrap_or_default();
        let filters =
            workers.run(&[], tasks(WorkerStep::Filter, questions.iter().cloned()))?.concat();
        let arrivals =
            transposed(workers.run(&filters, on_shares(WorkerStep::Sight { replayer, shards }))?);
        drop(filters);

        let of_shards =
            questions.into_iter().zip(arrivals).map(|(asked, seen)| [asked, seen].concat());
        let answers =
            workers.run(&[], tasks(WorkerStep::Answer { shares: shares.len() }, of_shards))?;

        let of_shares = receipts.into_iter().zip(transposed(answers));
        let of_shares = of_shares.map(|(receipt, answers)| [vec![receipt], answers].concat());
        let mut settled = transposed(workers.run(&[], tasks(WorkerStep::Settle, of_shares))?);
        let plies_left = settled.pop().unwrap_or_default();
        self.standings = settled.concat();
        plies_left.iter().map(|plies| decode::<u64>(&plies.open()?)).sum()
    }
}

fn tasks(step: WorkerStep, inputs: impl Iterator<Item = Vec<MessageHandle>>) -> Vec<WorkerTask> {
    inputs.map(|inputs| WorkerTask { step, inputs }).collect()
}
