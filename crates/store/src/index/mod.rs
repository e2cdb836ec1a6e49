//! A corpus's index: its games as segments in files, which open at once however large they are.
//!
//! The folder `_index` has a file for each Parquet part, which depends on that part alone, and one
//! file for all that spans parts. Every file can be deleted, and is made again from the corpus. A
//! file is replaced only by renaming, so a reader keeps the version that it has mapped.

mod aliases;
mod corpus_file;
mod folder;
mod part_file;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_formats::corpus::{ListedCorpusPart, files_beside_parts};
use moveweave_formats::{NeededFields, ReadError};
use moveweave_progress::Progress;
use rayon::prelude::*;

use self::corpus_file::IndexedCorpus;
use self::folder::IndexFolder;
use crate::own_pool::in_own_pool;
use crate::{FileSource, GameReader, GameStore};

/// What a reading does about the index of a corpus that is its only input.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum IndexUse {
    /// The reading decodes the Parquet parts.
    #[default]
    Never,
    /// The reading goes through all games anyway. It uses and updates an index, but makes none
    /// where there is none, and waits for no other process. It checks every byte of the parts.
    IfPresent,
    /// The reading makes an index if need be. Unless it is strict, it trusts a part whose file has
    /// the size and the time of change that it had when it was last checked.
    Always,
}

/// Opens a corpus through its index, which is first brought up to date.
///
/// Returns `None` if `path` is no sound corpus, or if its index is needed and cannot be written.
/// Reading the parts then gives the same games, or names the fault.
pub(crate) fn open(path: &Path, reader: &GameReader) -> Result<Option<GameStore>, ReadError> {
    let (folder, progress) = (IndexFolder::of(path), &reader.progress);
    let is_needed = reader.index == IndexUse::Always;
    if !is_needed && (reader.index == IndexUse::Never || !folder.exists()) {
        return Ok(None);
    }
    let Some(parts) = ListedCorpusPart::all_in(path) else { return Ok(None) };
    let checks_parts = reader.strict || !is_needed;
    if checks_parts && parts.par_iter().any(|part| part.row_groups().is_err()) {
        return Ok(None);
    }

    let unchanged = open_unchanged(&folder, &parts, progress);
    let corpus =
        match unchanged.map_or_else(|| update(path, is_needed, progress), |it| Ok(Some(it))) {
            Ok(corpus) => corpus,
            Err(cancelled @ ReadError::Cancelled(_)) => return Err(cancelled),
            // A read-only copy of a corpus has a sound index, but other file times.
            Err(_) => open_verified(&folder, &parts, progress),
        };
    corpus.map(|corpus| with_other_files(corpus.into_store(), path, reader)).transpose()
}

/// Counts the files without games that somebody has put into the corpus, as reading it would.
fn with_other_files(
    mut store: GameStore,
    corpus: &Path,
    reader: &GameReader,
) -> Result<GameStore, ReadError> {
    let sources = Vec::from_iter(files_beside_parts(corpus).into_iter().map(FileSource::Path));
    if !sources.is_empty() {
        let others = GameReader { sources, conditions: Vec::new(), ..reader.clone() };
        let counts = others.for_each(NeededFields::PLAY, &mut |_| Ok(()))?;
        store.reading.add_files_and_faults(&counts).map_err(ReadError::Output)?;
    }
    Ok(store)
}

/// Opens only the first `parts` of a corpus, as they were before a later import.
pub(crate) fn open_first_parts(
    path: &Path,
    parts: usize,
    reader: &GameReader,
) -> Result<GameStore, ReadError> {
    let (folder, progress) = (IndexFolder::of(path), &reader.progress);
    let corpus = ListedCorpusPart::all_in(path).and_then(|all| {
        let parts = all.get(..parts)?;
        open_unchanged(&folder, parts, progress).or_else(|| open_verified(&folder, parts, progress))
    });
    let corpus = corpus.ok_or_else(|| {
        let problem = "the corpus or its index changed during the run; run it again".into();
        ReadError::Corpus { path: path.display().to_string(), problem }
    })?;
    with_other_files(corpus.into_store(), path, reader)
}

/// Makes or extends the index of a corpus. If that fails, no new file is left.
pub fn update_index(path: &Path, progress: &Progress) -> Result<(), ReadError> {
    update(path, true, progress).map(drop)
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

/// Takes the index's lock, for which it `waits` if need be, and writes the files that are missing.
fn update(
    path: &Path,
    waits: bool,
    progress: &Progress,
) -> Result<Option<IndexedCorpus>, ReadError> {
    let folder = IndexFolder::of(path);
    let locked = folder.lock(waits, progress)?;
    // An import may have added parts, and indexed them, while this process waited for the lock.
    let Some(parts) = ListedCorpusPart::all_in(path) else { return Ok(None) };
    let corpus_files = folder.corpus_files(&parts);
    let Some(corpus_file) = corpus_files.last() else { return Ok(None) };
    let with_parts = |others: &[PathBuf]| {
        parts.iter().map(|part| folder.file_of_part(part)).chain(others.iter().cloned()).collect()
    };
    locked.remove_all_but(&with_parts(&corpus_files));

    let missing = parts.iter().filter(|part| part_file::open(&folder, part, progress).is_none());
    let missing = Vec::from_iter(missing);
    let updated = in_own_pool(|| {
        write_parts(&folder, &missing, progress)?;
        let Some(files) = open_parts(&folder, &parts, progress) else { return Ok(None) };
        let mut corpus = IndexedCorpus::open(&folder, &parts, files, progress);
        if !corpus.is_current() {
            progress.step("finding duplicates", 0, None)?;
            corpus = corpus.completed()?;
            folder.write(corpus_file, |out| corpus.write(out))?;
        }
        Ok(Some(corpus))
    });
    match updated {
        Ok(_) => locked.remove_all_but(&with_parts(std::slice::from_ref(corpus_file))),
        // An incomplete index is of no use, and may be what has filled the disk.
        Err(ReadError::Io { .. }) => {
            missing.iter().for_each(|part| _ = std::fs::remove_file(folder.file_of_part(part)));
        }
        Err(_) => {}
    }
    updated
}

fn write_parts(
    folder: &IndexFolder,
    parts: &[&ListedCorpusPart],
    progress: &Progress,
) -> Result<(), ReadError> {
    let (done, total) = (AtomicU64::new(0), parts.iter().map(|part| part.games).sum());
    let advance = |games| {
        progress.step("indexing", done.fetch_add(games, Ordering::Relaxed) + games, Some(total))
    };
    parts.par_iter().try_for_each(|part| {
        folder.write(&folder.file_of_part(part), |out| part_file::write(part, out, &advance))
    })
}
