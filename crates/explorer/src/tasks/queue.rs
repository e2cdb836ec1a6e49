//! A pool of threads on which only a few tasks run at once.

use std::sync::{Condvar, Mutex, PoisonError};

use moveweave_progress::{Cancelled, Progress};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::{CANCEL_CHECK_INTERVAL, lock};

pub struct WorkQueue {
    pool: ThreadPool,
    free_places: Mutex<usize>,
    freed: Condvar,
}

/// One of the places of a queue, which is given back even if its task panics.
struct TakenPlace<'a>(&'a WorkQueue);

impl WorkQueue {
    pub fn new(places: usize, threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(Self { pool, free_places: places.into(), freed: Condvar::new() })
    }

    /// Waits for a place and runs `work`, unless `progress` is cancelled first.
    pub fn run<T: Send>(
        &self,
        progress: &Progress,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, Cancelled> {
        let mut free = lock(&self.free_places);
        while progress.check().map(|()| *free == 0)? {
            let waited = self.freed.wait_timeout(free, CANCEL_CHECK_INTERVAL);
            free = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        *free -= 1;
        drop(free);
        let _place = TakenPlace(self);
        Ok(self.pool.install(work))
    }
}

impl Drop for TakenPlace<'_> {
    fn drop(&mut self) {
        *lock(&self.0.free_places) += 1;
        self.0.freed.notify_all();
    }
}
