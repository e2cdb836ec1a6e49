//! Runs parallel work that other threads may be blocked on.

use std::io;

use moveweave_formats::ReadError;

/// Runs `work` on a new pool of as many threads as the caller's, and waits for it.
///
/// A Rayon thread that waits for its own jobs takes up others meanwhile. If such a job needed what
/// the thread holds, such as the lock of an index, it would wait for ever.
pub(crate) fn in_own_pool<T: Send>(
    work: impl FnOnce() -> Result<T, ReadError> + Send,
) -> Result<T, ReadError> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    let pool = pool.map_err(|error| ReadError::Output(io::Error::other(error)))?;
    let ended = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    ended.unwrap_or_else(|payload| std::panic::resume_unwind(payload))
}
