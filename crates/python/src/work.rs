//! Long work without the GIL, which Ctrl-C stops, and its errors.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use moveweave::{Error, ErrorKind, Progress};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(moveweave._errors, UsageError);
import_exception!(moveweave._errors, NotFoundError);
import_exception!(moveweave._errors, InputError);
import_exception!(moveweave._errors, FileError);
import_exception!(moveweave._errors, NumericalError);

const SIGNAL_CHECK: Duration = Duration::from_millis(50);
/// A step that cannot be stopped, such as a dense solve, is left to end alone after this.
const GRACE: Duration = Duration::from_secs(1);

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Usage => UsageError::new_err(message),
        ErrorKind::NotFound => NotFoundError::new_err(message),
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::Numerical => NumericalError::new_err(message),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(message),
        _ => FileError::new_err(message),
    }
}

/// Python runs signal handlers only on its main thread, so that one waits while another works.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    progress: &Progress,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    let worker = std::thread::Builder::new().spawn(move || _ = sender.send(work()))?;
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(SIGNAL_CHECK)) {
            Ok(result) => return result.map_err(exception),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                resume_unwind(worker.join().err().unwrap_or_else(|| Box::new("no result")))
            }
        }
        if let Err(interrupt) = py.check_signals() {
            progress.cancel();
            py.detach(move || _ = receiver.recv_timeout(GRACE));
            return Err(interrupt);
        }
    }
}
