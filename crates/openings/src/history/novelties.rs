//! The list of all novelties that were found in a tree's history.

use std::io;

use moveweave_numerics::tree::growth::TreeExitPoint;
use moveweave_rules::GameKind;

use super::line_store::OpeningLineStore;
use crate::{LineId, Lines};

/// The most novelties whose texts are in memory at once. Nearly every game has a novelty.
const NOVELTIES_A_BATCH: usize = 50_000;

/// A line's novelty: its first move to a position that no earlier game has. For word sequences,
/// which have no positions, the first word that leaves the tree of the earlier sequences.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OpeningNovelty {
    pub line: LineId,
    pub novelty: TreeExitPoint,
    /// Whether the dates prove that no other game with the position was earlier.
    pub is_certain: bool,
}

impl OpeningNovelty {
    /// Returns the number of the new move among the moves of its line, from 1.
    pub fn ply(&self, kind: GameKind) -> u32 {
        self.novelty.depth + 1 - kind.start_depth() as u32
    }
}

type BatchReceiver<'a> = &'a mut dyn FnMut(&Lines, &[OpeningNovelty]) -> io::Result<()>;

/// All novelties of a history, with access to their lines.
pub struct Novelties {
    /// The novelties, most followed first and then earliest first.
    pub(super) all: Vec<OpeningNovelty>,
    /// The source of the novelties' lines, if the history was returned with only a few lines.
    pub(super) store: Option<OpeningLineStore>,
}

impl Novelties {
    /// Returns the share of the novelties that a later game repeated.
    pub fn followed_share(&self) -> f64 {
        self.followed().len() as f64 / self.all.len() as f64
    }

    pub(super) fn followed(&self) -> &[OpeningNovelty] {
        &self.all[..self.all.partition_point(|it| it.novelty.followers > 0)]
    }

    /// Calls `receive` with batches of all novelties, each with the lines that its ids refer to.
    /// `lines` must be the lines that go with the history.
    pub fn for_each_batch(&self, lines: &Lines, receive: BatchReceiver<'_>) -> io::Result<()> {
        let mut in_batches = |lines: &Lines, novelties: &[OpeningNovelty]| {
            novelties.chunks(NOVELTIES_A_BATCH).try_for_each(|batch| receive(lines, batch))
        };
        let Some(store) = &self.store else { return in_batches(lines, &self.all) };

        let mut rest = self.all.iter();
        store.fetch(&mut self.all.iter().map(|it| it.line), &mut |batch| {
            let numbered =
                batch.numbers().zip(&mut rest).map(|(line, new)| OpeningNovelty { line, ..*new });
            in_batches(&batch, &numbered.collect::<Vec<_>>())
        })
    }
}
