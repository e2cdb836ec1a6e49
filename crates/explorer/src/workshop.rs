//! Slow work: it is done on first use, and says how far it has come.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use axum::http::StatusCode;
use moveweave_progress::Progress;
use serde::Serialize;

use crate::query::Refusal;

pub struct TaskRunner {
    progress: Progress,
    threads: usize,
    tasks_begun: AtomicU64,
    tasks: Arc<Tasks>,
}

/// Those at work, by the order in which they began.
#[derive(Default)]
struct Tasks(Mutex<BTreeMap<u64, Task>>);

#[derive(Clone, Serialize)]
pub struct Task {
    title: &'static str,
    /// How much of its present stage is done, where that is known.
    share: Option<f64>,
}

/// A value that the first request for it makes, while later ones wait. A failure is kept too.
pub struct OnDemand<T>(OnceLock<Result<T, Refusal>>);

impl TaskRunner {
    pub fn new(progress: &Progress) -> Self {
        Self {
            progress: progress.clone(),
            threads: rayon::current_num_threads(),
            tasks_begun: AtomicU64::new(0),
            tasks: Arc::default(),
        }
    }

    /// Each task has threads of its own, so that a click never queues behind a solver.
    pub fn run<T: Send, E: Display + Send>(
        &self,
        title: &'static str,
        work: impl FnOnce(&Progress) -> Result<T, E> + Send,
    ) -> Result<T, Refusal> {
        let failure = |cause: &dyn Display| {
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, format!("{title} failed: {cause}"))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|error| failure(&error))?;

        let number = self.tasks_begun.fetch_add(1, Ordering::Relaxed);
        self.tasks.lock().insert(number, Task { title, share: None });
        let tasks = self.tasks.clone();
        let progress = self.progress.heard_by(move |_, done, total| {
            let share = total.map(|total| done as f64 / total.max(1) as f64);
            tasks.lock().entry(number).and_modify(|task| task.share = share);
        });

        let made = pool.install(|| work(&progress));
        self.tasks.lock().remove(&number);
        made.map_err(|error| failure(&error))
    }

    pub fn tasks(&self) -> Vec<Task> {
        self.tasks.lock().values().cloned().collect()
    }
}

impl Tasks {
    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, Task>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for OnDemand<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> OnDemand<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T, Refusal>) -> Result<&T, Refusal> {
        self.0.get_or_init(make).as_ref().map_err(Refusal::clone)
    }
}
