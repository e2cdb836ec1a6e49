//! A pool of threads on which only a few tasks run at once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use moveweave_progress::Progress;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::{CANCEL_CHECK_INTERVAL, lock};

/// Each waiting request takes one of the server's threads, of which a queue must leave some.
const MOST_REQUESTS: usize = 128;

pub struct WorkQueue {
    pool: ThreadPool,
    free_places: Mutex<usize>,
    freed: Condvar,
    /// The number of requests that run or wait.
    requests: AtomicUsize,
}

/// A request that counts in [`WorkQueue::requests`] until it ends.
struct CountedRequest<'a>(&'a WorkQueue);

/// One of the places of a queue, which is given back even if its task panics.
struct TakenPlace<'a>(&'a WorkQueue);

impl WorkQueue {
    pub fn new(places: usize, threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build()?;
        Ok(Self { pool, free_places: places.into(), freed: Condvar::new(), requests: 0.into() })
    }

    /// Waits for a place and runs `work`, unless `progress` is cancelled first or too many wait.
    pub fn run<T: Send>(
        &self,
        progress: &Progress,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, String> {
        let is_crowded = self.requests.fetch_add(1, Ordering::Relaxed) >= MOST_REQUESTS;
        let _request = CountedRequest(self);
        if is_crowded {
            return Err("too many requests are waiting; try again later".into());
        }

        let mut free = lock(&self.free_places);
        while progress.check().map(|()| *free == 0).map_err(|error| error.to_string())? {
            let waited = self.freed.wait_timeout(free, CANCEL_CHECK_INTERVAL);
            free = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        *free -= 1;
        drop(free);
        let _place = TakenPlace(self);
        Ok(self.pool.install(work))
    }
}

impl Drop for CountedRequest<'_> {
    fn drop(&mut self) {
        self.0.requests.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Drop for TakenPlace<'_> {
    fn drop(&mut self) {
        *lock(&self.0.free_places) += 1;
        self.0.freed.notify_all();
    }
}
