//! Progress reports and cancellation for long work.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The error that long work returns when it has been cancelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;

type ProgressListener = dyn Fn(&str, u64, Option<u64>) + Send + Sync;
type NoticeListener = dyn Fn(&str) + Send + Sync;

/// A handle that receives the progress of long work and can cancel it. Clones share their state.
#[derive(Clone, Default)]
pub struct Progress {
    listener: Option<Arc<ProgressListener>>,
    notice_listener: Option<Arc<NoticeListener>>,
    cancelled: Arc<AtomicBool>,
    /// The handle whose cancellation reaches this one too.
    parent: Option<Arc<Self>>,
}

impl Progress {
    /// Returns a handle that calls `listener` with a stage's name, the steps done, and any total.
    pub fn new(listener: impl Fn(&str, u64, Option<u64>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..Self::default() }
    }

    /// Returns this handle with a `listener` for sentences that a user should see while waiting,
    /// such as how long an engine is expected to take.
    #[must_use]
    pub fn with_notices(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { notice_listener: Some(Arc::new(listener)), ..self }
    }

    #[doc(hidden)]
    pub fn notice(&self, text: &str) {
        self.notice_listener.iter().for_each(|listener| listener(text));
    }

    /// Returns the flag that [`Self::cancel`] sets, which a signal handler may set too.
    #[doc(hidden)]
    pub fn cancellation_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    /// Asks the work to stop at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Returns a handle that is cancelled together with this one but reports to another listener.
    #[doc(hidden)]
    #[must_use]
    pub fn heard_by(
        &self,
        listener: impl Fn(&str, u64, Option<u64>) + Send + Sync + 'static,
    ) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self.clone() }
    }

    /// Returns a handle that is cancelled together with this one, and can also be cancelled alone.
    #[doc(hidden)]
    #[must_use]
    pub fn child(&self) -> Self {
        Self { parent: Some(self.clone().into()), ..Self::default() }
    }

    #[doc(hidden)]
    #[inline]
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Cancelled);
        }
        self.parent.as_ref().map_or(Ok(()), |parent| parent.check())
    }

    #[doc(hidden)]
    pub fn step(&self, stage: &str, done: u64, total: Option<u64>) -> Result<(), Cancelled> {
        if let Some(listener) = &self.listener {
            listener(stage, done, total);
        }
        self.check()
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}
