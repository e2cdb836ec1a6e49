//! Runs work on a chosen number of threads.

use moveweave_store::catch_corpus_damage;

use crate::error::require;
use crate::{Error, ErrorKind};

pub(crate) fn on_threads<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let mut work = Some(work);
    let mut outcome = None;
    // The work is passed as a trait object, so that Rayon is not instantiated for each caller.
    in_pool(threads, &mut || outcome = work.take().map(catch_corpus_damage))?;
    outcome.expect("the pool has run the work")?
}

fn in_pool(threads: Option<usize>, work: &mut (dyn FnMut() + Send)) -> Result<(), Error> {
    require(
        threads.is_none_or(|threads| (1..=4096).contains(&threads)),
        "`threads` must be from 1 to 4096",
    )?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    pool.map(|pool| pool.install(work))
        .map_err(|error| Error::new(ErrorKind::Io, format!("threads cannot be started: {error}")))
}
