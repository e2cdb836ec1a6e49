//! A list of positions to search, and the traits of the engines that search it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

use moveweave_progress::Progress;

use super::{EngineError, EngineIdentity, EngineLine, EngineQuery};

/// The lines that were found for some positions, best first, each with the position's index.
pub type SearchResults = Vec<(usize, Vec<EngineLine>)>;

/// Some positions that are to be searched with one budget.
#[derive(Clone, Copy)]
pub struct SearchJob<'a> {
    pub positions: usize,
    /// The function that makes the query with an index. All queries at once could fill the memory.
    pub query: &'a (dyn Fn(usize) -> EngineQuery + Sync),
    pub nodes: u64,
    pub progress: &'a Progress,
}

/// The engines of one machine or of a cluster.
pub trait PositionSearcher: Send {
    fn identity(&self) -> &EngineIdentity;

    /// Searches every position, and passes results to `receive` as they come. Those that are
    /// finished when an engine fails are passed on before the error is returned.
    fn search(
        &mut self,
        job: SearchJob<'_>,
        receive: &mut dyn FnMut(SearchResults) -> Result<(), EngineError>,
    ) -> Result<(), EngineError>;
}

/// One engine's access to a job that several engines share.
pub(super) struct SearchQueue<'a> {
    pub job: SearchJob<'a>,
    pub timeout: Duration,
    pub taken: &'a AtomicUsize,
    pub finished: Sender<(usize, Vec<EngineLine>)>,
}

impl SearchQueue<'_> {
    /// Takes a query that no engine has taken yet, with its index.
    pub fn take(&self) -> Option<(usize, EngineQuery)> {
        let index = self.taken.fetch_add(1, Ordering::Relaxed);
        (index < self.job.positions).then(|| (index, (self.job.query)(index)))
    }

    pub fn finish(&self, index: usize, lines: Vec<EngineLine>) {
        _ = self.finished.send((index, lines));
    }
}

/// A running engine that speaks one protocol.
pub(super) trait EngineClient: Send {
    fn name(&self) -> &str;

    /// Searches positions until the queue is empty.
    fn work(&mut self, queue: &SearchQueue<'_>) -> Result<(), EngineError>;
}
