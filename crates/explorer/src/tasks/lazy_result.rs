//! A slow analysis that the first request starts, and that later requests wait for.

use std::fmt::Display;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use moveweave_progress::Progress;

use super::{CANCEL_CHECK_INTERVAL, RequestTasks, failure, lock};
use crate::query::ApiError;

/// The time for which an analysis goes on after its last request has left. A page drops one request
/// just before it sends the next, which often needs the same analysis.
const GRACE: Duration = Duration::from_secs(1);

/// A value that is computed on first use. After a failure, the next request tries again.
pub struct LazyResult<T> {
    value: OnceLock<T>,
    /// The last time at which a request waited, or `None` unless the value is being computed.
    last_wanted: Mutex<Option<Instant>>,
    ended: Condvar,
}

/// The duty to compute a value, which passes to another request when it is dropped.
struct Computation<'a, T>(&'a LazyResult<T>);

impl<T> Default for LazyResult<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), last_wanted: Mutex::default(), ended: Condvar::new() }
    }
}

impl<T: Send + Sync> LazyResult<T> {
    /// Returns the value. `make` runs in a thread pool of its own, so it holds up no click.
    pub fn get<E: Display>(
        &self,
        tasks: &RequestTasks<'_>,
        title: &'static str,
        make: impl FnOnce(&Progress) -> Result<T, E> + Send,
    ) -> Result<&T, ApiError> {
        let mut last_wanted = lock(&self.last_wanted);
        loop {
            if let Some(value) = self.value.get() {
                return Ok(value);
            }
            tasks.progress.check().map_err(|cancelled| failure(title, cancelled))?;
            if last_wanted.replace(Instant::now()).is_none() {
                break;
            }
            let waited = self.ended.wait_timeout(last_wanted, CANCEL_CHECK_INTERVAL);
            last_wanted = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        drop(last_wanted);

        let _computation = Computation(self);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(tasks.runner.threads).build();
        let pool = pool.map_err(|error| failure(title, error))?;
        let progress = &tasks.runner.progress.child();
        let (is_running, has_ended) = mpsc::channel::<()>();
        let mut made = None;
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                let _is_running = is_running;
                made = Some(tasks.runner.listed(title, progress, make));
            });
            while has_ended.recv_timeout(CANCEL_CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if self.is_abandoned(tasks) {
                    progress.cancel();
                }
            }
        });
        let value = made.expect("the scope has run its task")?;
        Ok(self.value.get_or_init(|| value))
    }

    fn is_abandoned(&self, computing: &RequestTasks<'_>) -> bool {
        let mut last_wanted = lock(&self.last_wanted);
        if computing.progress.check().is_ok() {
            *last_wanted = Some(Instant::now());
        }
        last_wanted.is_some_and(|time| time.elapsed() > GRACE)
    }
}

impl<T> Drop for Computation<'_, T> {
    fn drop(&mut self) {
        *lock(&self.0.last_wanted) = None;
        self.0.ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use moveweave_progress::Cancelled;

    use super::*;
    use crate::tasks::TaskRunner;

    #[test]
    fn a_failure_is_tried_again_and_a_value_is_kept() {
        let runner = TaskRunner::new(&Progress::default()).unwrap();
        let (tasks, lazy) = (runner.for_request(Progress::default()), LazyResult::default());
        assert!(lazy.get(&tasks, "Trying", |_| Err("no memory")).is_err());
        assert_eq!(lazy.get(&tasks, "Trying", |_| Ok::<_, Cancelled>(7)).ok(), Some(&7));
        assert_eq!(lazy.get(&tasks, "Trying", |_| Err("not again")).ok(), Some(&7));
    }

    #[test]
    fn work_outlasts_its_request_only_while_another_waits() {
        let runner = TaskRunner::new(&Progress::default()).unwrap();
        for has_second_request in [false, true] {
            let (lazy, first) = (LazyResult::default(), Progress::default());
            let wait = || {
                let tasks = runner.for_request(Progress::default());
                lazy.get(&tasks, "Waiting", |_| Err("computed twice")).is_ok()
            };
            std::thread::scope(|scope| {
                let mut second = None;
                let made = lazy.get(&runner.for_request(first.clone()), "Working", |progress| {
                    second = has_second_request.then(|| scope.spawn(wait));
                    first.cancel();
                    let start = Instant::now();
                    while !has_second_request || start.elapsed() < 2 * GRACE {
                        progress.check()?;
                        std::thread::sleep(Duration::from_millis(5));
                    }
                    Ok::<_, Cancelled>(())
                });
                assert_eq!(made.is_ok(), has_second_request);
                assert!(second.is_none_or(|second| second.join().unwrap()));
            });
        }
    }
}
