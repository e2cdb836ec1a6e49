//! The opening tree of some games: its order, its statistics and its history.

use std::sync::Arc;

use moveweave_openings::workers::Failure;
use moveweave_openings::{History, HistoryPlan, Lines, Study, StudyPlan};
use moveweave_progress::{Cancelled, Progress};
use moveweave_tree::Tree;
use moveweave_tree::growth::Growth;

use crate::AnalysisError;
use crate::memo::{Memo, Once};

pub struct OpeningTree {
    lines: Arc<Lines>,
    sorted: Once<Tree>,
    studies: Memo<StudyPlan, Study, 2>,
    histories: Memo<HistoryPlan, History, 2>,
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
    ) -> Result<Arc<History>, Failure> {
        self.histories.get_or_try(plan, || self.lines.history(&self.sorted(), plan, progress))
    }

    /// The laws of a history alone.
    pub fn growth(&self, plan: &HistoryPlan, progress: &Progress) -> Result<Growth, Cancelled> {
        self.lines.growth(&self.sorted(), plan, progress)
    }
}
