//! Listing of the files on disk that the input paths name, including those in folders.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;

use super::unpack::{self, STANDARD_INPUT};
use super::visitor::{FileVisitor, report_damage};
use super::volumes;
use crate::disk::{
    GAME_FILES, StagingFolder, holds_games, is_file_manager_junk, open_regular, read_summary,
    result_files,
};
use crate::parse::{LOOKAHEAD, RecordFormat};
use crate::{DamageKind, FileDamage, ReadError, corpus};

/// Small files are read in runs of about this size.
const RUN_BYTES: u64 = 192 << 10;
/// The least size that a file counts as in a run.
const LEAST_FILE_BYTES: u64 = 1 << 10;

/// A file's path and its size if it has one, or the damage of a folder entry that cannot be listed.
type ListedFile = Result<(PathBuf, Option<u64>), FileDamage>;

/// A run of consecutive files that one thread reads.
#[derive(Clone, Copy)]
pub struct ConsecutiveFiles<'a>(&'a [ListedFile]);

/// The files under one input path, in input order.
pub struct FileList {
    entries: Vec<ListedFile>,
    pub bytes: Option<u64>,
}

impl FileList {
    /// Lists the files of each path, leaving out moveweave's results and the folder `output`.
    ///
    /// With `salvages`, the remaining parts of a corpus may be named although one is missing.
    pub fn find(
        paths: &[&Path],
        output: Option<&Path>,
        salvages: bool,
    ) -> Result<Vec<Self>, ReadError> {
        if let Some(damage) = corpus::missing_beside(paths)?.filter(|_| !salvages) {
            return Err(ReadError::DamagedCorpus(damage));
        }
        let mut walk = FolderWalk::new(paths, output);
        let mut found = paths.iter().map(|path| walk.files(path)).collect::<Result<Vec<_>, _>>()?;

        let all = found.iter().flat_map(|files| files.entries.iter().flatten());
        let later_volumes: HashSet<_> = all.flat_map(|(path, _)| volumes::after(path)).collect();
        let is_later =
            |entry: &ListedFile| entry.as_ref().is_ok_and(|it| later_volumes.contains(&it.0));
        for files in &mut found {
            files.entries.retain(|entry| !is_later(entry));
        }
        Ok(found)
    }

    pub fn runs(&self) -> impl Iterator<Item = ConsecutiveFiles<'_>> {
        let size = |entry: &ListedFile| entry.as_ref().ok().and_then(|(_, bytes)| *bytes);
        let mut bytes = 0;
        let runs = self.entries.split_inclusive(move |entry| {
            bytes += size(entry).unwrap_or(0).max(LEAST_FILE_BYTES);
            let is_full = bytes >= RUN_BYTES;
            bytes *= u64::from(!is_full);
            is_full
        });
        runs.map(ConsecutiveFiles)
    }
}

impl ConsecutiveFiles<'_> {
    /// Returns whether all are regular files, and not standard input, a pipe or a device.
    pub fn is_on_disk(&self) -> bool {
        self.0.iter().flatten().all(|(_, bytes)| bytes.is_some())
    }

    /// Visits each file, adding the bytes taken from disk to `bytes_read`.
    pub fn visit(
        &self,
        visitor: &mut dyn FileVisitor,
        bytes_read: &AtomicU64,
    ) -> Result<(), ReadError> {
        for entry in self.0 {
            match entry {
                Ok((path, _)) => {
                    let name = path.display().to_string();
                    visitor.input(path)?;
                    let outcome = unpack::open(path, &name, visitor, bytes_read);
                    report_damage(&name, outcome, visitor)?;
                }
                Err(damage) => visitor.damage(damage.clone())?,
            }
        }
        Ok(())
    }
}

/// Returns the files that reading these paths would open, in order.
pub fn files_on_disk(paths: &[PathBuf], output: Option<&Path>) -> Result<Vec<PathBuf>, ReadError> {
    let paths = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    let entries = FileList::find(&paths, output, false)?.into_iter().flat_map(|it| it.entries);
    entries.map(|entry| entry.map(|(path, _)| path).map_err(FileDamage::into_io_error)).collect()
}

/// Returns the canonical paths outside `paths` that reading them would reach through links.
pub fn reached_through_links(paths: &[PathBuf]) -> Vec<PathBuf> {
    let paths: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
    let mut walk = FolderWalk::new(&paths, None);
    // A path that cannot be walked is reported later, when it is read.
    paths.iter().for_each(|path| _ = walk.files(path));
    walk.linked.into_iter().collect()
}

/// A walk through folders that follows links, and lists each file once however many lead to it.
struct FolderWalk {
    /// The canonical input paths. A file inside them is read under its own name, not a link's.
    roots: HashSet<PathBuf>,
    /// The canonical paths that have been reached through links.
    linked: HashSet<PathBuf>,
    output: Option<PathBuf>,
}

/// A file or folder that the walk has yet to look at.
struct PendingPath {
    path: PathBuf,
    /// Whether the path is a link, or lies in a folder that a link led to.
    is_linked: bool,
}

impl PendingPath {
    fn child(&self, entry: &DirEntry) -> Self {
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        Self { path: entry.path(), is_linked: self.is_linked || is_link }
    }
}

impl FolderWalk {
    fn new(paths: &[&Path], output: Option<&Path>) -> Self {
        Self {
            roots: paths.iter().filter_map(|path| path.canonicalize().ok()).collect(),
            linked: HashSet::new(),
            output: output.and_then(|output| output.canonicalize().ok()),
        }
    }

    fn files(&mut self, path: &Path) -> Result<FileList, ReadError> {
        if path == Path::new(STANDARD_INPUT) {
            return Ok(FileList { entries: vec![Ok((path.into(), None))], bytes: None });
        }
        let metadata = path.metadata().map_err(ReadError::opening(path))?;
        if !metadata.is_dir() {
            let bytes = metadata.is_file().then_some(metadata.len());
            return Ok(FileList { entries: vec![Ok((path.into(), bytes))], bytes });
        }

        let mut entries = Vec::new();
        let mut bytes = 0;
        let mut stack = vec![PendingPath { path: path.into(), is_linked: false }];
        // The tables of a result quote openings, and could pass for games. A file that somebody
        // has added to a result folder is read like any other.
        let mut results = HashSet::new();
        while let Some(next) = stack.pop() {
            if results.contains(&next.path) || next.is_linked && !self.is_new(&next.path) {
                continue;
            }
            match next.path.metadata() {
                Ok(metadata) if metadata.is_file() => {
                    bytes += metadata.len();
                    entries.push(Ok((next.path, Some(metadata.len()))));
                }
                // Pipes and devices in a folder could block for ever.
                Ok(metadata) if !metadata.is_dir() => {}
                Ok(_) if next.path != path && self.is_ours(&next.path) => {}
                Ok(_) => match list(&next.path) {
                    Ok(mut listed) => {
                        results.extend(files_of_result(&next.path, next.path == path));
                        entries
                            .extend(filter_corpus(&next.path, &mut listed)?.into_iter().map(Err));
                        stack.extend(listed.iter().rev().map(|entry| next.child(entry)));
                    }
                    Err(error) => entries.push(Err(unreadable(&next.path, error))),
                },
                Err(error) => entries.push(Err(unreadable(&next.path, error))),
            }
        }
        Ok(FileList { entries, bytes: Some(bytes) })
    }

    fn is_new(&mut self, linked: &Path) -> bool {
        // A link that leads nowhere is kept, to be reported.
        let Ok(real) = linked.canonicalize() else { return true };
        !real.ancestors().any(|above| self.roots.contains(above)) && self.linked.insert(real)
    }

    fn is_ours(&self, folder: &Path) -> bool {
        StagingFolder::is_one(folder)
            || self.output.is_some() && folder.canonicalize().ok() == self.output
    }
}

/// Returns the files that a command wrote to this folder. If the folder was named as an input, the
/// games that `clean` or `evaluate` wrote are left out of the list, so that they are read.
fn files_of_result(folder: &Path, is_named: bool) -> Vec<PathBuf> {
    let Some(summary) = read_summary(folder) else { return Vec::new() };
    let holds_input = is_named && holds_games(&summary);
    let names = result_files(&summary).filter(|name| !holds_input || !GAME_FILES.contains(name));
    names.map(|name| folder.join(name)).collect()
}

fn list(folder: &Path) -> io::Result<Vec<DirEntry>> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}

/// If a folder is a corpus, checks it and removes the entries that are not to be read.
fn filter_corpus(folder: &Path, entries: &mut Vec<DirEntry>) -> Result<Vec<FileDamage>, ReadError> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let names: Vec<_> = entries.iter().map(name).collect();
    let Some(version) = corpus::check_folder(folder, &names)? else { return Ok(Vec::new()) };
    entries.retain(|entry| !corpus::is_bookkeeping(&name(entry)));
    if version == 1 {
        let damage = |cause| FileDamage::new(folder.display(), DamageKind::Broken, cause);
        return Ok(Vec::from_iter(corpus::gap_in_numbers(&names).map(damage)));
    }
    // A corpus has only the games of its listed parts. Other files without games do no harm.
    let is_intruder =
        |entry: &mut DirEntry| !corpus::is_part_name(&name(entry)) && may_hold_games(&entry.path());
    let cause = "it is inside a corpus but is not part of it; move it out";
    let left_out = |entry: DirEntry| unreadable(&entry.path(), cause);
    Ok(entries.extract_if(.., is_intruder).map(left_out).collect())
}

fn may_hold_games(path: &Path) -> bool {
    let mut head = Vec::new();
    _ = open_regular(path).and_then(|file| file.take(LOOKAHEAD as u64).read_to_end(&mut head));
    // Archives, Parquet and UTF-16 all have such bytes early on, and plain text has none.
    let is_binary = head.iter().any(|byte| matches!(byte, 0..=8));
    path.is_dir()
        || !is_file_manager_junk(path) && (is_binary || RecordFormat::detect(&head).is_some())
}

fn unreadable(path: &Path, cause: impl ToString) -> FileDamage {
    FileDamage::new(path.display(), DamageKind::Unreadable, cause)
}
