//! A corpus's index: its games as segments in files, which open at once however large they are.
//!
//! The folder `_index` has a file for each Parquet part, which depends on that part alone, and one
//! file for all that spans parts. Every file can be deleted, and is made again from the corpus. A
//! file is replaced only by renaming, so a reader keeps the version that it has mapped.

mod aliases;
mod corpus_file;
mod folder;
mod part_file;

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_formats::ReadError;
use moveweave_formats::corpus::ListedCorpusPart;
use moveweave_progress::Progress;
use rayon::prelude::*;

use self::corpus_file::IndexedCorpus;
use self::folder::IndexFolder;
use crate::GameStore;

/// What a reading does about the index of a corpus that is its only input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum IndexUse {
    /// The reading decodes the Parquet parts.
    #[default]
    Never,
    /// The reading uses and updates an index, but makes none where there is none.
    IfPresent,
    Always,
}

/// Opens a corpus through its index, which is first brought up to date.
///
/// Returns `None` if `path` is no sound corpus, or if its index is needed and cannot be written.
/// Reading the parts then gives the same games, or names the fault.
pub(crate) fn open(
    path: &Path,
    index_use: IndexUse,
    progress: &Progress,
) -> Result<Option<GameStore>, ReadError> {
    let folder = IndexFolder::of(path);
    if index_use == IndexUse::Never || index_use == IndexUse::IfPresent && !folder.exists() {
        return Ok(None);
    }
    let Some(parts) = ListedCorpusPart::all_in(path) else { return Ok(None) };
    if let Some(corpus) = open_unchanged(&folder, &parts, progress) {
        return Ok(Some(corpus.into_store()));
    }
    match update(path, progress) {
        Ok(corpus) => Ok(corpus.map(IndexedCorpus::into_store)),
        Err(cancelled @ ReadError::Cancelled(_)) => Err(cancelled),
        // A corpus that was copied to a read-only place has a sound index, but other file times.
        Err(_) => Ok(open_verified(&folder, &parts, progress).map(IndexedCorpus::into_store)),
    }
}

/// Opens only the first `parts` of a corpus, as they were before a later import.
pub(crate) fn open_first_parts(
    path: &Path,
    parts: usize,
    progress: &Progress,
) -> Option<GameStore> {
    let (folder, all) = (IndexFolder::of(path), ListedCorpusPart::all_in(path)?);
    let parts = all.get(..parts)?;
    let corpus = open_unchanged(&folder, parts, progress);
    Some(corpus.or_else(|| open_verified(&folder, parts, progress))?.into_store())
}

/// Makes or extends the index of a corpus. If that fails, no new file is left.
pub fn update_index(path: &Path, progress: &Progress) -> Result<(), ReadError> {
    update(path, progress).map(drop)
}

/// Runs `work`, and returns as an error what it could not return itself: that it read a damaged
/// block of an index, and that the corpus could not replace it.
pub fn catch_corpus_damage<T>(work: impl FnOnce() -> T) -> Result<T, ReadError> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|payload| {
        payload.downcast().map_or_else(|other| std::panic::resume_unwind(other), |error| *error)
    })
}

/// Opens an index that is complete, if no part's file has been touched since it was last checked.
fn open_unchanged(
    folder: &IndexFolder,
    parts: &[ListedCorpusPart],
    progress: &Progress,
) -> Option<IndexedCorpus> {
    let corpus = IndexedCorpus::open(folder, parts, open_parts(folder, parts, progress)?, progress);
    Some(corpus).filter(IndexedCorpus::is_current)
}

/// Opens an index that has a file for each part, without writing to it.
fn open_verified(
    folder: &IndexFolder,
    parts: &[ListedCorpusPart],
    progress: &Progress,
) -> Option<IndexedCorpus> {
    let files = open_parts(folder, parts, progress)?;
    IndexedCorpus::open(folder, parts, files, progress).completed().ok()
}

fn open_parts(
    folder: &IndexFolder,
    parts: &[ListedCorpusPart],
    progress: &Progress,
) -> Option<Vec<part_file::IndexedPart>> {
    parts.iter().map(|part| part_file::open(folder, part, progress)).collect()
}

fn update(path: &Path, progress: &Progress) -> Result<Option<IndexedCorpus>, ReadError> {
    let folder = IndexFolder::of(path);
    let locked = folder.lock(progress)?;
    // An import may have added parts, and indexed them, while this process waited for the lock.
    let Some(parts) = ListedCorpusPart::all_in(path) else { return Ok(None) };
    locked.remove_all_but(parts.iter().map(|part| folder.file_of_part(&part.name)));

    let missing = parts.iter().filter(|part| part_file::open(&folder, part, progress).is_none());
    let missing = Vec::from_iter(missing);
    let (done, total) = (AtomicU64::new(0), missing.iter().map(|part| part.games).sum());
    let advance = |games| {
        progress.step("indexing", done.fetch_add(games, Ordering::Relaxed) + games, Some(total))
    };
    let updated = missing.par_iter().try_for_each(|part| {
        folder.write(&folder.file_of_part(&part.name), |out| part_file::write(part, out, &advance))
    });

    let updated = updated.and_then(|()| {
        let Some(files) = open_parts(&folder, &parts, progress) else { return Ok(None) };
        let corpus = IndexedCorpus::open(&folder, &parts, files, progress);
        if corpus.is_current() {
            return Ok(Some(corpus));
        }
        progress.step("finding copies", 0, None)?;
        let corpus = corpus.completed()?;
        folder.write(&folder.corpus_file(), |out| corpus.write(out))?;
        Ok(Some(corpus))
    });
    // An incomplete index is of no use, and may be what has filled the disk.
    if matches!(updated, Err(ReadError::Io { .. })) {
        missing.iter().for_each(|part| _ = std::fs::remove_file(folder.file_of_part(&part.name)));
    }
    updated
}
