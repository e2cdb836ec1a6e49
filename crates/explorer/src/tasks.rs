//! Runs slow work on first use, and tracks its progress.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use axum::http::StatusCode;
use moveweave_progress::Progress;
use serde::Serialize;

use crate::query::ApiError;

pub struct TaskRunner {
    progress: Progress,
    threads: usize,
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

/// A value that the first request computes while later ones wait. A failure is cached too.
pub struct LazyResult<T>(OnceLock<Result<T, ApiError>>);

impl TaskRunner {
    pub fn new(progress: &Progress) -> Self {
        Self {
            progress: progress.clone(),
            threads: rayon::current_num_threads(),
            tasks_begun: AtomicU64::new(0),
            running: Arc::default(),
        }
    }

    /// Runs `work` in a thread pool of its own, so that a click never queues behind a solver.
    pub fn run<T: Send, E: Display + Send>(
        &self,
        title: &'static str,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send,
    ) -> Result<T, ApiError> {
        let failure = |cause: &dyn Display| {
            ApiError::new(StatusCode::SERVICE_UNAVAILABLE, format!("{title} failed: {cause}"))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| failure(&error))?;

        let number = self.tasks_begun.fetch_add(1, Ordering::Relaxed);
        lock(&self.running).insert(number, RunningTaskProgress { title, share: None });
        let running = self.running.clone();
        let progress = self.progress.heard_by(move |_, done, total| {
            let share = total.map(|total| done as f64 / total.max(1) as f64);
            lock(&running).entry(number).and_modify(|task| task.share = share);
        });

        let made = pool.install(|| work(&progress));
        lock(&self.running).remove(&number);
        made.map_err(|error| failure(&error))
    }

    pub fn running(&self) -> Vec<RunningTaskProgress> {
        lock(&self.running).values().cloned().collect()
    }
}

fn lock(running: &Mutex<RunningTasks>) -> MutexGuard<'_, RunningTasks> {
    running.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Default for LazyResult<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> LazyResult<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T, ApiError>) -> Result<&T, ApiError> {
        self.0.get_or_init(make).as_ref().map_err(ApiError::clone)
    }
}
