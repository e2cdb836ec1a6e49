//! Runs long work without the GIL so that Ctrl-C can stop it, and turns errors into exceptions.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use moveweave::bindings::catch_corpus_damage;
use moveweave::{Error, ErrorKind, Progress};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(moveweave._errors, UsageError);
import_exception!(moveweave._errors, NotFoundError);
import_exception!(moveweave._errors, InputError);
import_exception!(moveweave._errors, FileError);
import_exception!(moveweave._errors, NumericalError);
import_exception!(moveweave._errors, EngineError);

pub const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// The time to wait for cancelled work. A step that cannot stop, such as a dense solve, runs on.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(1);

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Usage => UsageError::new_err(message),
        ErrorKind::NotFound => NotFoundError::new_err(message),
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::Numerical => NumericalError::new_err(message),
        ErrorKind::Engine => EngineError::new_err(message),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(message),
        _ => FileError::new_err(message),
    }
}

/// Runs work that reads stored games, and raises an exception if their corpus is beyond repair.
pub fn reading<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    catch_corpus_damage(work).map_err(|damage| exception(damage.into()))
}

/// Runs `work` on another thread, so that Python's main thread is free to handle signals.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    progress: &Progress,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    let work = move || catch_corpus_damage(work)?;
    let worker = std::thread::Builder::new().spawn(move || _ = sender.send(work()))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(SIGNAL_CHECK_INTERVAL)) {
            Ok(result) => return result.map_err(exception),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                resume_unwind(worker.join().err().unwrap_or_else(|| Box::new("no result")))
            }
        }
        if let Err(interrupt) = py.check_signals() {
            progress.cancel();
            py.detach(move || _ = receiver.recv_timeout(CANCEL_TIMEOUT));
            return Err(interrupt);
        }
    }
}
