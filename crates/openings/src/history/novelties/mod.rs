//! A player's novelty: the first move to a position that no earlier game has reached.
//!
//! No position before a line's first new sequence can be new, and the novelty mostly comes within
//! a few moves of that. So a round asks only about the next few positions of each open line: how
//! many lines reached each before it, and how many after. The questions go to shards by their
//! positions. Every line is then replayed, and sends there its arrivals at what was asked about.

mod shard;
mod standings;

use moveweave_rules::Kind;
use moveweave_tree::growth::Novelty;
use serde::{Deserialize, Serialize};
pub(crate) use shard::{answer, filter};
pub(crate) use standings::{ask, settle, sight};

use self::standings::{Inquiry, Standing};
use super::timeline::Timeline;
use crate::Partition;
use crate::workers::{Failure, Parcel, Step, Task, decode, encode, transposed};

/// The moves of each open line that the first round asks about, and the factor to the next.
const REACH: u16 = 4;
/// A round asks about all that is left once that is this many plies for each line of the tree.
const PLIES_A_LINE: u64 = 16;

/// All that it takes to know the positions of a line.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Replayer {
    kind: Kind,
    fold: bool,
}

/// The novelties of each share, as they lie with the workers.
pub(super) struct Novelties {
    standings: Vec<Parcel>,
}

impl Novelties {
    /// `known_plies` says up to where a line's positions are known to have been reached before,
    /// and is `None` for a line that can have no novelty.
    pub fn find(
        partition: &Partition<'_>,
        timeline: &Timeline,
        known_plies: impl Fn(usize) -> Option<u16>,
    ) -> Result<Self, Failure> {
        let standing = |line: u64| Standing {
            rank: timeline.rank(line as u32),
            inquiry: known_plies(line as usize).map_or(Inquiry::Closed, Inquiry::Open),
        };
        let of_shares = partition.numbered_shares().map(|(first, share)| {
            partition
                .workers
                .put(encode(&Vec::from_iter((first..first + share.count).map(standing))))
        });
        let mut novelties = Self { standings: of_shares.collect::<Result<_, _>>()? };

        let mut reach = REACH;
        loop {
            reach = match novelties.run_round(partition, reach)? {
                0 => return Ok(novelties),
                left if left <= PLIES_A_LINE * partition.lines() => u16::MAX,
                _ => reach.saturating_mul(REACH),
            };
        }
    }

    /// Gives `receive` each line that has a novelty, in input order.
    pub fn for_each(self, mut receive: impl FnMut(u32, Novelty)) -> Result<(), Failure> {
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
    fn run_round(&mut self, partition: &Partition<'_>, reach: u16) -> Result<u64, Failure> {
        let Partition { workers, ref shares, parts: shards, kind, fold } = *partition;
        let replayer = Replayer { kind, fold };
        let on_shares = |step| {
            let inputs = self.standings.iter().zip(shares);
            tasks(
                step,
                inputs.map(|(standings, share)| vec![standings.clone(), share.lines.clone()]),
            )
        };

        let mut questions =
            transposed(workers.run(&[], on_shares(Step::Ask { replayer, reach, shards }))?);
        let receipts = questions.pop().unwrap_or_default();
        let filters = workers.run(&[], tasks(Step::Filter, questions.iter().cloned()))?.concat();
        let arrivals =
            transposed(workers.run(&filters, on_shares(Step::Sight { replayer, shards }))?);
        drop(filters);

        let of_shards =
            questions.into_iter().zip(arrivals).map(|(asked, seen)| [asked, seen].concat());
        let answers = workers.run(&[], tasks(Step::Answer { shares: shares.len() }, of_shards))?;

        let of_shares = receipts.into_iter().zip(transposed(answers));
        let of_shares = of_shares.map(|(receipt, answers)| [vec![receipt], answers].concat());
        let mut settled = transposed(workers.run(&[], tasks(Step::Settle, of_shares))?);
        let plies_left = settled.pop().unwrap_or_default();
        self.standings = settled.concat();
        plies_left.iter().map(|plies| decode::<u64>(&plies.open()?)).sum()
    }
}

fn tasks(step: Step, inputs: impl Iterator<Item = Vec<Parcel>>) -> Vec<Task> {
    inputs.map(|inputs| Task { step, inputs }).collect()
}
