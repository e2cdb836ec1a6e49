//! Every novelty of a history.

use std::cmp::Reverse;
use std::io;

use moveweave_numerics::tree::growth::FirstNewVertex;
use rayon::prelude::*;

use super::archive::Archive;
use super::novelties::Novelties;
use super::timeline::Timeline;
use crate::workers::WorkerError;
use crate::{DatedNovelty, Lines};

/// Nearly every game has a novelty, so their texts are never all in memory at once.
const NOVELTIES_A_BATCH: usize = 50_000;

/// A game's first move to a position that no earlier game has. Plain sequences have no positions,
/// and there it is the first move out of the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Innovation {
    pub line: u32,
    pub novelty: FirstNewVertex,
    /// Whether the dates prove that no other game with the position was earlier.
    pub is_certain: bool,
}

type Receiver<'a> = &'a mut dyn FnMut(&Lines, &[Innovation]) -> io::Result<()>;

pub struct Innovations {
    /// Most followed first, and then by time.
    pub(super) all: Vec<Innovation>,
    /// Where their lines are, if the history's own lack them.
    pub(super) archive: Option<Archive>,
}

impl Innovations {
    pub(super) fn of(novelties: Novelties, timeline: &Timeline) -> Result<Self, WorkerError> {
        let mut all = Vec::with_capacity(timeline.placed.len());
        novelties.for_each(|line, DatedNovelty { novelty, is_certain }| {
            all.push(Innovation { line, novelty, is_certain });
        })?;
        all.par_sort_unstable_by_key(|it| (Reverse(it.novelty.followers), timeline.rank(it.line)));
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
