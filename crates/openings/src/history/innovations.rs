//! Every novelty of a history.

use std::cmp::Reverse;
use std::io;

use moveweave_tree::growth::Novelty;

use super::archive::Archive;
use super::novelties::Novelties;
use super::timeline::Timeline;
use crate::Lines;
use crate::workers::Failure;

/// Nearly every game has a novelty, so their texts are never all in memory at once.
const NOVELTIES_A_BATCH: usize = 50_000;

/// A game's first move to a position that no earlier game has. Plain sequences have no positions,
/// and there it is the first move out of the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Innovation {
    pub line: u32,
    pub novelty: Novelty,
}

type Receiver<'a> = &'a mut dyn FnMut(&Lines, &[Innovation]) -> io::Result<()>;

pub struct Innovations {
    /// Most followed first, and then by time.
    pub(super) all: Vec<Innovation>,
    /// Where their lines are, if the history's own lack them.
    pub(super) archive: Option<Archive>,
}

impl Innovations {
    pub(super) fn of(novelties: Novelties, timeline: &Timeline) -> Result<Self, Failure> {
        const NO_LINE: u32 = u32::MAX;
        let mut all =
            vec![Innovation { line: NO_LINE, novelty: Novelty::default() }; timeline.lines()];
        novelties.for_each(|line, novelty| {
            if let Some(rank) = timeline.rank(line) {
                all[rank as usize] = Innovation { line, novelty };
            }
        })?;
        all.retain(|innovation| innovation.line != NO_LINE);
        most_followed_first(&mut all);
        Ok(Self { all, archive: None })
    }

    /// The share of them that a later game repeated.
    pub fn followed_share(&self) -> f64 {
        self.followed().len() as f64 / self.all.len() as f64
    }

    pub(super) fn followed(&self) -> &[Innovation] {
        &self.all[..self.all.partition_point(|innovation| innovation.novelty.followers > 0)]
    }

    /// Gives them all to `receive`, in batches, each with lines that it is numbered by. `lines` are
    /// those that go with the history.
    pub fn for_each_batch(&self, lines: &Lines, receive: Receiver<'_>) -> io::Result<()> {
        let mut in_batches = |lines: &Lines, innovations: &[Innovation]| {
            innovations.chunks(NOVELTIES_A_BATCH).try_for_each(|batch| receive(lines, batch))
        };
        let Some(archive) = &self.archive else { return in_batches(lines, &self.all) };

        let mut rest = self.all.iter();
        archive.fetch(&mut self.all.iter().map(|innovation| innovation.line), &mut |run| {
            let numbered =
                run.numbers().zip(&mut rest).map(|(line, new)| Innovation { line, ..*new });
            in_batches(&run, &numbered.collect::<Vec<_>>())
        })
    }
}

/// Those with as many followers keep their order.
pub(crate) fn most_followed_first(innovations: &mut [Innovation]) {
    innovations.sort_by_key(|innovation| Reverse(innovation.novelty.followers));
}
