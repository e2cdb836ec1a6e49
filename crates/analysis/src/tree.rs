//! The opening tree of some games: its order, its statistics and its history.

use std::sync::Arc;

use moveweave_numerics::tree::PrefixTree;
use moveweave_numerics::tree::growth::TreeGrowthLaws;
use moveweave_openings::workers::WorkerError;
use moveweave_openings::{
    Lines, ReferenceAndInputLines, TreeGrowthHistory, TreeGrowthOptions, TreeStatistics,
    TreeStatisticsOptions,
};
use moveweave_progress::{Cancelled, Progress};
use moveweave_store::scores::ScoredGames;
use moveweave_store::{LazyValue, LruCache};

use crate::AnalysisError;

pub struct OpeningTreeAnalyses {
    lines: Arc<Lines>,
    scored: Arc<ScoredGames>,
    sorted: LazyValue<PrefixTree>,
    statistics: LruCache<TreeStatisticsOptions, TreeStatistics, 2>,
    histories: LruCache<TreeGrowthOptions, TreeGrowthHistory, 2>,
}

impl OpeningTreeAnalyses {
    pub(crate) fn new(lines: Lines, scored: Arc<ScoredGames>) -> Self {
        Self {
            lines: Arc::new(lines),
            scored,
            sorted: LazyValue::default(),
            statistics: LruCache::default(),
            histories: LruCache::default(),
        }
    }

    pub fn lines(&self) -> &Arc<Lines> {
        &self.lines
    }

    /// Returns the scored games, which include the game of every line.
    pub fn scored(&self) -> &Arc<ScoredGames> {
        &self.scored
    }

    /// Returns an error if there are no lines, because every game was set up or has no moves.
    pub fn require_lines(&self) -> Result<(), AnalysisError> {
        if self.lines.games.is_empty() {
            return Err(AnalysisError::NoLines(self.lines.left_out));
        }
        Ok(())
    }

    /// Returns the lines sorted so that the lines of each vertex are consecutive.
    pub fn sorted(&self) -> Arc<PrefixTree> {
        self.sorted.get_or_make(&(), || self.lines.tree())
    }

    pub fn study(
        &self,
        options: &TreeStatisticsOptions,
        progress: &Progress,
    ) -> Result<Arc<TreeStatistics>, Cancelled> {
        self.statistics.get_or_try(options, || {
            TreeStatistics::of_games(&self.lines, &self.sorted(), &self.scored, options, progress)
        })
    }

    /// Returns the history of the tree's growth, which is cached unless it depends on `others`.
    pub fn history(
        &self,
        others: Option<&ReferenceAndInputLines>,
        options: &TreeGrowthOptions,
        progress: &Progress,
    ) -> Result<Arc<TreeGrowthHistory>, WorkerError> {
        let make = || self.lines.history(&self.sorted(), &self.scored, others, options, progress);
        if others.is_some() {
            make().map(Arc::new)
        } else {
            self.histories.get_or_try(options, make)
        }
    }

    /// Returns only the growth laws, without the rest of the history.
    pub fn growth(
        &self,
        options: &TreeGrowthOptions,
        progress: &Progress,
    ) -> Result<TreeGrowthLaws, Cancelled> {
        self.lines.growth(&self.sorted(), &self.scored, options, progress)
    }
}
