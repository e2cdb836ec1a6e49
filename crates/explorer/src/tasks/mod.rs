//! Runs the work that requests ask for, bounds how much runs at once, and stops what nobody awaits.
//!
//! A click or a search belongs to one request, and is cancelled when its client hangs up. A
//! [`LazyResult`] is shared by all requests, and is cancelled when the last of them has left.

mod lazy_result;
mod queue;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::http::StatusCode;
use moveweave_progress::Progress;
use serde::Serialize;

pub use self::lazy_result::LazyResult;
use self::queue::WorkQueue;
use crate::query::ApiError;

const MOST_CLICKS_AT_ONCE: usize = 4;
/// A search may hold millions of hits, so few run at once.
const MOST_SEARCHES_AT_ONCE: usize = 2;
/// The time after which a waiting request looks again whether it has been cancelled.
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

pub struct TaskRunner {
    progress: Progress,
    threads: usize,
    /// Clicks and searches have threads of their own, so that a click never waits for a search.
    clicks: WorkQueue,
    searches: WorkQueue,
    tasks_begun: AtomicU64,
    running: Arc<Mutex<RunningTasks>>,
}

/// The tasks that are running, keyed by the order in which they began.
type RunningTasks = BTreeMap<u64, RunningTaskProgress>;

#[derive(Clone, Serialize)]
pub struct RunningTaskProgress {
    title: &'static str,
    /// The fraction of the task's current stage that is done, if that is known.
    share: Option<f64>,
}

/// The means by which one request runs its work.
pub struct RequestTasks<'a> {
    runner: &'a TaskRunner,
    /// The handle that is cancelled when the client hangs up, or the server stops.
    progress: Progress,
}

impl TaskRunner {
    pub fn new(progress: &Progress) -> Result<Self, rayon::ThreadPoolBuildError> {
        let threads = rayon::current_num_threads();
        Ok(Self {
            progress: progress.clone(),
            threads,
            clicks: WorkQueue::new(MOST_CLICKS_AT_ONCE, threads)?,
            searches: WorkQueue::new(MOST_SEARCHES_AT_ONCE, threads)?,
            tasks_begun: AtomicU64::new(0),
            running: Arc::default(),
        })
    }

    pub fn for_request(&self, progress: Progress) -> RequestTasks<'_> {
        RequestTasks { runner: self, progress }
    }

    /// Runs `work`, and lists it with its progress until it ends.
    fn listed<T, E: Display>(
        &self,
        title: &'static str,
        progress: &Progress,
        work: impl FnOnce(&Progress) -> Result<T, E>,
    ) -> Result<T, ApiError> {
        struct Listing<'a>(&'a Mutex<RunningTasks>, u64);

        impl Drop for Listing<'_> {
            fn drop(&mut self) {
                lock(self.0).remove(&self.1);
            }
        }

        let number = self.tasks_begun.fetch_add(1, Ordering::Relaxed);
        lock(&self.running).insert(number, RunningTaskProgress { title, share: None });
        let _listing = Listing(&self.running, number);
        let running = self.running.clone();
        let progress = progress.heard_by(move |_, done, total| {
            let share = total.map(|total| done as f64 / total.max(1) as f64);
            lock(&running).entry(number).and_modify(|task| task.share = share);
        });
        work(&progress).map_err(|error| failure(title, error))
    }
}

impl RequestTasks<'_> {
    /// Runs work that takes a fraction of a second, once the games are indexed.
    pub fn click<T: Send, E: Display + Send>(
        &self,
        title: &'static str,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send,
    ) -> Result<T, ApiError> {
        self.run_in(&self.runner.clicks, title, work)
    }

    /// Runs work that may replay every game.
    pub fn search<T: Send, E: Display + Send>(
        &self,
        title: &'static str,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send,
    ) -> Result<T, ApiError> {
        self.run_in(&self.runner.searches, title, work)
    }

    /// Returns the handle that is cancelled when the client hangs up.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn running(&self) -> Vec<RunningTaskProgress> {
        lock(&self.runner.running).values().cloned().collect()
    }

    fn run_in<T: Send, E: Display + Send>(
        &self,
        queue: &WorkQueue,
        title: &'static str,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send,
    ) -> Result<T, ApiError> {
        let listed = || self.runner.listed(title, &self.progress, work);
        queue.run(&self.progress, listed).map_err(|cause| failure(title, cause))?
    }
}

fn failure(title: &str, cause: impl Display) -> ApiError {
    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, format!("{title} failed: {cause}"))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
