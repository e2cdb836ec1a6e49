//! The opening tree of some games: its order, its statistics and its history.

use std::sync::Arc;

use moveweave_openings::{History, Lines, Order, Study, StudyPlan};
use moveweave_progress::{Cancelled, Progress};
use moveweave_tree::Tree;

use crate::AnalysisError;
use crate::memo::{Memo, Once};

pub struct OpeningTree {
    lines: Arc<Lines>,
    sorted: Once<Tree>,
    studies: Memo<StudyPlan, Study, 2>,
    histories: Memo<HistoryPlan, History, 2>,
}

/// How a tree is grown, one game after another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HistoryPlan {
    pub order: Order,
    pub depth: usize,
    pub diversity_depth: usize,
    pub seed: u64,
}

impl OpeningTree {
    pub(crate) fn new(lines: Lines) -> Self {
        Self {
            lines: Arc::new(lines),
            sorted: Once::default(),
            studies: Memo::default(),
            histories: Memo::default(),
        }
    }

    pub fn lines(&self) -> &Arc<Lines> {
        &self.lines
    }

    /// Fails if every game has setup stones or no moves.
    pub fn require_lines(&self) -> Result<(), AnalysisError> {
        if self.lines.games.is_empty() {
            return Err(AnalysisError::NoLines(self.lines.left_out));
        }
        Ok(())
    }

    /// The lines in the order in which each vertex is a run of them.
    pub fn sorted(&self) -> Arc<Tree> {
        self.sorted.get_or_make(&(), || self.lines.tree())
    }

    pub fn study(&self, plan: &StudyPlan, progress: &Progress) -> Result<Arc<Study>, Cancelled> {
        self.studies
            .get_or_try(plan, || Study::of_games(&self.lines, &self.sorted(), plan, progress))
    }

    pub fn history(
        &self,
        plan: &HistoryPlan,
        progress: &Progress,
    ) -> Result<Arc<History>, Cancelled> {
        let HistoryPlan { order, depth, diversity_depth, seed } = *plan;
        self.histories
            .get_or_try(plan, || self.lines.history(order, depth, diversity_depth, seed, progress))
    }
}
