//! Writes a result folder, which appears whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use moveweave_formats::disk::{SUMMARY, StagingFolder};
use rayon::prelude::*;

use super::checksums::{FolderChecksums, OutputFolderFiles};
use super::file::{copy_access, write_buffered};
use super::{CommandOutputs, PAGE_FILE};
use crate::table::{Table, TableFormat};

/// A result that is about to be written.
pub(super) struct NewResult<'a> {
    pub command: &'a str,
    /// The files that options named, which have been written already.
    pub named_files: &'a [PathBuf],
    /// The function that writes the result's files into an empty folder.
    pub fill: &'a mut dyn FnMut(&Path) -> io::Result<()>,
}

/// Writes a result folder at a path that [`super::OverwriteGuard::result_folder`] has approved.
pub(super) fn write(result: NewResult<'_>, folder: &Path) -> io::Result<()> {
    let parent = folder.parent().unwrap_or(folder);
    fs::create_dir_all(parent)?;
    if folder.exists() {
        let existing = OutputFolderFiles::of(folder)?;
        let is_users = |path: &PathBuf| !result.named_files.contains(path);
        if existing.of_others.iter().any(is_users) {
            return write_among_others(result, folder, &existing);
        }
    }
    // A mount point cannot be renamed, and a shell would be left behind in its working folder.
    if !is_movable(folder, parent) {
        return swap_entries(result, folder);
    }
    match StagingFolder::new(parent) {
        Ok(staging) => swap_folder(result, folder, &staging),
        Err(_) if folder.is_dir() => swap_entries(result, folder),
        Err(error) => Err(error),
    }
}

fn is_movable(folder: &Path, parent: &Path) -> bool {
    #[cfg(unix)]
    let device = |path: &Path| {
        path.metadata().map(|metadata| std::os::unix::fs::MetadataExt::dev(&metadata)).ok()
    };
    #[cfg(not(unix))]
    let device = |_: &Path| Some(0);
    !folder.exists()
        || device(folder) == device(parent)
            && !Path::new(".").canonicalize().is_ok_and(|working| working == folder)
}

fn swap_folder(result: NewResult<'_>, folder: &Path, staging: &StagingFolder) -> io::Result<()> {
    let new = staging.new_path();
    let old = staging.old_path();
    fs::create_dir(&new)?;
    // Permissions are copied first, so that the files inherit the folder's group if it is setgid.
    copy_access(folder, &new)?;
    stage(result, staging)?;
    if folder.exists() {
        fs::rename(folder, &old)?;
    }
    fs::rename(&new, folder).inspect_err(|_| _ = fs::rename(&old, folder))
}

/// Replaces a folder's entries in place. The old summary leaves first and the new one arrives last,
/// so a folder that has a summary is complete.
fn swap_entries(result: NewResult<'_>, folder: &Path) -> io::Result<()> {
    let staging = StagingFolder::new(folder)?;
    let new = staging.new_path();
    let old = staging.old_path();
    stage(result, &staging)?;
    fs::create_dir(&old)?;
    if folder.join(SUMMARY).exists() {
        fs::rename(folder.join(SUMMARY), old.join(SUMMARY))?;
    }
    move_all_but_summary(folder, &old)?;
    move_all_but_summary(&new, folder)?;
    fs::rename(new.join(SUMMARY), folder.join(SUMMARY))
}

/// Replaces an earlier result's files, and any that have the names of new ones. All other files
/// stay, as `--force` must not empty somebody's folder of documents.
fn write_among_others(
    result: NewResult<'_>,
    folder: &Path,
    existing: &OutputFolderFiles,
) -> io::Result<()> {
    let staging = StagingFolder::new(folder)?;
    stage(result, &staging)?;
    existing.remove_results(folder)?;
    move_into(&staging.new_path(), folder)
}

fn move_into(from: &Path, to: &Path) -> io::Result<()> {
    let mut entries = fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(|entry| entry.file_name() == SUMMARY);
    for entry in entries {
        let (new, place) = (entry.path(), to.join(entry.file_name()));
        match place.symlink_metadata() {
            Ok(old) if old.is_dir() && new.is_dir() => {
                move_into(&new, &place)?;
                continue;
            }
            // A folder is removed only if it is empty.
            Ok(old) if old.is_dir() => fs::remove_dir(&place)?,
            Ok(_) => fs::remove_file(&place)?,
            Err(_) => {}
        }
        fs::rename(new, place)?;
    }
    Ok(())
}

fn move_all_but_summary(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()? {
        if entry.file_name() != SUMMARY && !StagingFolder::is_one(&entry.path()) {
            fs::rename(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn stage(result: NewResult<'_>, staging: &StagingFolder) -> io::Result<()> {
    let new = staging.new_path();
    fs::create_dir_all(&new)?;
    (result.fill)(&new)?;
    FolderChecksums::write(&new, result.command)?;
    // Folders are made as they are needed, so the loss of earlier files would not show otherwise.
    match staging.is_intact() {
        true => Ok(()),
        false => Err(io::Error::other("its files were removed while they were being written")),
    }
}

/// Writes all of a result's files into a folder.
pub(super) fn fill(
    contents: &CommandOutputs,
    folder: &Path,
    tables: TableFormat,
) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let own = contents.tables.par_iter().with_max_len(1);
    own.try_for_each(|table| write_table(table, folder, tables))?;
    let folders = contents.folders.par_iter().with_max_len(1);
    folders.try_for_each(|(name, inner)| fill(inner, &folder.join(name), tables))?;
    contents.files.par_iter().try_for_each(|(name, write)| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        write_buffered(&path, |out| {
            if name.starts_with("figures/") && name.ends_with(".csv") {
                out.write_all(tables.csv_start())?;
            }
            write(out)
        })
    })?;
    if let Some(page) = &contents.page {
        fs::write(folder.join(PAGE_FILE), page.html(tables.extension()))?;
    }
    fs::write(folder.join(SUMMARY), contents.summary_json(tables))
}

fn write_table(Table(table): &Table, folder: &Path, format: TableFormat) -> io::Result<()> {
    let path = folder.join(format.file_name(table.name));
    match format {
        TableFormat::Parquet => table.write_parquet(File::create(path)?),
        TableFormat::Csv | TableFormat::Excel => write_buffered(&path, |out| {
            out.write_all(format.csv_start())?;
            table.write_csv(out)
        }),
    }
}
