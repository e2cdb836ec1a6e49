//! The checksums of the files in a result folder, which show whether anything has been changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use moveweave_formats::disk::{
    CHECKSUMS, StagingFolder, is_file_manager_junk, open_regular, read_summary, result_files,
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::summary_file::texts_of;

/// The command that wrote a result folder, and the checksum of each of its files.
#[derive(Serialize, Deserialize)]
pub struct FolderChecksums {
    command: String,
    /// The 128-bit XXH3 of each file, by its path within the folder.
    files: BTreeMap<String, String>,
}

impl FolderChecksums {
    /// Records the files of a folder that `command` has just filled.
    pub fn write(folder: &Path, command: &str) -> io::Result<()> {
        let files = entries_under(folder)?.into_par_iter();
        let files = files.map(|path| Ok((name_within(folder, &path), checksum(&path)?)));
        let all = Self { command: command.into(), files: files.collect::<io::Result<_>>()? };
        fs::write(folder.join(CHECKSUMS), serde_json::to_string_pretty(&all)? + "\n")
    }

    fn read(folder: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(open_regular(&folder.join(CHECKSUMS)).ok()?)).ok()
    }

    /// Returns whether `file` is part of the result in `folder`, and has not been changed.
    pub fn is_unchanged(folder: &Path, file: &Path) -> bool {
        let recorded =
            Self::read(folder).and_then(|mut all| all.files.remove(&name_within(folder, file)));
        recorded.is_some_and(|recorded| checksum(file).is_ok_and(|found| found == recorded))
    }
}

/// Returns the reason why `command` may not replace this folder, or `None` if it may.
///
/// `written` are files that the command has already put there.
pub fn reason_not_to_replace(
    folder: &Path,
    command: &str,
    written: &[PathBuf],
) -> io::Result<Option<String>> {
    // A run that was killed while it moved files has the checksums of both results in its staging
    // folder, and some files of each result in place.
    let entries = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let stagings: Vec<_> = entries.filter(|path| StagingFolder::is_one(path)).collect();
    let staged = stagings.iter().flat_map(|staging| StagingFolder::outputs_in(staging));
    let mut records: Vec<_> = staged.filter_map(|place| FolderChecksums::read(&place)).collect();
    let was_interrupted = !records.is_empty();
    let own = FolderChecksums::read(folder);
    let is_recorded = own.is_some();
    records.extend(own);

    let is_written = |path: &PathBuf| written.iter().any(|file| file.starts_with(path));
    let mut found = entries_under(folder)?;
    found.retain(|path| !is_written(path) && (!is_recorded || *path != folder.join(CHECKSUMS)));
    if found.is_empty() {
        return Ok(None);
    }
    if records.is_empty() && read_summary(folder).is_some() {
        return Ok(Some("holds a result without checksums, which may have been changed".into()));
    }
    if let Some(other) = records.iter().find(|record| record.command != command) {
        return Ok(Some(format!("holds a result of `{}`", other.command)));
    }

    for path in &found {
        let name = name_within(folder, path);
        let recorded: Vec<_> =
            records.iter().filter_map(|record| record.files.get(&name)).collect();
        if recorded.is_empty() {
            return Ok(Some(format!("holds {name}, which is not part of an earlier result")));
        }
        if !path.symlink_metadata()?.is_file() || !recorded.contains(&&checksum(path)?) {
            return Ok(Some(format!("holds {name}, which has been changed")));
        }
    }
    let mut expected = records.iter().flat_map(|record| record.files.keys());
    let removed = expected.find(|name| !was_interrupted && !folder.join(name).exists());
    Ok(removed.map(|name| format!("has been changed: {name} was removed")))
}

/// The entries of a folder, divided into the files of results and the files that others put there.
pub struct OutputFolderFiles {
    pub of_results: Vec<PathBuf>,
    pub of_others: Vec<PathBuf>,
}

impl OutputFolderFiles {
    /// Lists a folder. The files of a result count as the result's even if they have been changed.
    pub fn of(folder: &Path) -> io::Result<Self> {
        let recorded =
            FolderChecksums::read(folder).into_iter().flat_map(|all| all.files.into_keys());
        let mut own: BTreeSet<_> =
            recorded.chain([CHECKSUMS.into()]).map(|name| folder.join(name)).collect();
        // A result of an earlier release has no checksums, and only its summaries list its files.
        let mut unread = vec![folder.to_path_buf()];
        while let Some(place) = unread.pop() {
            let Some(summary) = read_summary(&place) else { continue };
            own.extend(result_files(&summary).map(|name| place.join(name)));
            for entry in fs::read_dir(&place)?.flatten() {
                let name = format!("{}/", entry.file_name().to_string_lossy());
                let is_listed = texts_of(&summary["outputs"]).any(|output| output == name);
                if is_listed && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    unread.push(entry.path());
                }
            }
        }
        let (of_results, of_others) =
            entries_under(folder)?.into_iter().partition(|path| own.contains(path));
        Ok(Self { of_results, of_others })
    }

    /// Deletes the files of results from `folder`, and the subfolders that this leaves empty.
    pub fn remove_results(&self, folder: &Path) -> io::Result<()> {
        for file in &self.of_results {
            fs::remove_file(file)?;
            let mut emptied = file.ancestors().skip(1).take_while(|parent| *parent != folder);
            _ = emptied.try_for_each(fs::remove_dir);
        }
        Ok(())
    }
}

/// Returns the files, links and empty folders under `top`, sorted.
fn entries_under(top: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut unvisited = vec![top.to_path_buf()];
    while let Some(folder) = unvisited.pop() {
        let mut entries = fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| {
            !is_file_manager_junk(&entry.path()) && !StagingFolder::is_one(&entry.path())
        });
        if entries.is_empty() && folder != top {
            found.push(folder);
        }
        for entry in entries {
            if entry.file_type()?.is_dir() { &mut unvisited } else { &mut found }
                .push(entry.path());
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// Returns a path relative to `folder`, joined by `/` on every system so that results are portable.
fn name_within(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

pub fn checksum(file: &Path) -> io::Result<String> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut BufReader::with_capacity(1 << 16, open_regular(file)?), &mut hasher)?;
    Ok(format!("{:032x}", hasher.digest128()))
}
