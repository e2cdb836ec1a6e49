//! Result folders, which appear whole or not at all and never replace anything but a result.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;
use tempfile::TempDir;

use super::Contents;
use super::TableFormat;
use crate::options::require;
use crate::{Error, ErrorKind};

pub(super) const SUMMARY: &str = "summary.json";
const STAGING: &str = ".moveweave-";
/// What file managers leave in any folder they show.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

pub(super) fn summary_text(contents: &Contents, tables: TableFormat) -> String {
    let mut json = contents.json.clone();
    json["options"]["tables"] = tables.name().into();
    json.insert("outputs".into(), contents.outputs(tables).collect());
    format!("{:#}\n", Value::Object(json))
}

/// The summary of a result folder, or `None` if it is not one.
pub(crate) fn read_summary(folder: &Path) -> Option<Value> {
    let summary: Value = serde_json::from_slice(&fs::read(folder.join(SUMMARY)).ok()?).ok()?;
    (summary["format_version"].is_u64()
        && summary["command"].is_string()
        && summary["outputs"].is_array())
    .then_some(summary)
}

/// Refuses a folder that writing a result to would destroy something.
pub(crate) fn check_destination(folder: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    check_replaceable(folder, inputs, &[])
}

/// The same, where the result has already put the files `written` there.
pub(super) fn check_replaceable(
    folder: &Path,
    inputs: &[PathBuf],
    written: &[PathBuf],
) -> Result<(), Error> {
    let refuse = |problem: String| {
        Err(Error::new(
            ErrorKind::Io,
            format!(
                "{} {problem}, so it was left untouched; choose another folder for -o",
                folder.display()
            ),
        ))
    };
    let Ok(real) = folder.canonicalize() else { return Ok(()) };
    if !real.is_dir() {
        return refuse("is a file".into());
    }
    if inputs
        .iter()
        .filter_map(|input| input.canonicalize().ok())
        .any(|input| input.starts_with(&real))
    {
        return refuse("holds the input".into());
    }
    match foreign_file(&real, written).map_err(Error::at(folder))? {
        Some(file) => refuse(format!(
            "holds {}, which is not part of an earlier result",
            file.strip_prefix(&real).unwrap_or(&file).display()
        )),
        None => Ok(()),
    }
}

/// The first file in a folder that no summary lists as an output.
fn foreign_file(top: &Path, written: &[PathBuf]) -> io::Result<Option<PathBuf>> {
    let (mut folders, mut ours) = (vec![top.to_path_buf()], written.to_vec());
    while let Some(folder) = folders.pop() {
        if let Some(summary) = read_summary(&folder) {
            let outputs =
                summary["outputs"].as_array().into_iter().flatten().filter_map(Value::as_str);
            ours.extend(outputs.chain([SUMMARY]).map(|output| folder.join(output)));
        }
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if LITTER.contains(&name.as_str()) || name.starts_with(STAGING) {
                continue;
            }
            if !ours.iter().any(|output| output.starts_with(&path)) {
                return Ok(Some(path));
            }
            folders.extend(entry.file_type()?.is_dir().then_some(path));
        }
    }
    Ok(None)
}

fn staging_in(folder: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new().prefix(STAGING).tempdir_in(folder)
}

pub(super) fn write(contents: &Contents, folder: &Path, tables: TableFormat) -> Result<(), Error> {
    let write = || {
        let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder))?;
        let parent = folder.parent().unwrap_or(&folder);
        fs::create_dir_all(parent)?;
        // A mount point cannot be renamed, and a shell would be left behind in its working folder.
        let beside = staging_in(parent).and_then(|staging| match is_movable(&folder, parent) {
            true => Ok(staging),
            false => Err(io::ErrorKind::ResourceBusy.into()),
        });
        match beside {
            Ok(staging) => swap_folder(contents, &folder, staging.path(), tables),
            Err(_) if folder.is_dir() => swap_entries(contents, &folder, tables),
            Err(error) => Err(error),
        }
    };
    write().map_err(Error::at(folder))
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
            && std::env::current_dir().is_ok_and(|working| working != folder)
}

fn swap_folder(
    contents: &Contents,
    folder: &Path,
    staging: &Path,
    tables: TableFormat,
) -> io::Result<()> {
    let (new, old) = (staging.join("new"), staging.join("old"));
    fill(contents, &new, tables)?;
    if folder.exists() {
        fs::rename(folder, &old)?;
    }
    fs::rename(&new, folder).inspect_err(|_| _ = fs::rename(&old, folder))
}

/// The summary goes first and comes last, so a folder that has one is whole.
fn swap_entries(contents: &Contents, folder: &Path, tables: TableFormat) -> io::Result<()> {
    let staging = staging_in(folder)?;
    let (new, old) = (staging.path().join("new"), staging.path().join("old"));
    fill(contents, &new, tables)?;
    fs::create_dir(&old)?;
    for (from, to, summary_last) in [(folder, old.as_path(), false), (new.as_path(), folder, true)]
    {
        let mut names = fs::read_dir(from)?
            .map(|entry| Ok(entry?.file_name()))
            .collect::<io::Result<Vec<_>>>()?;
        names.retain(|name| from.join(name) != staging.path());
        names.sort_by_key(|name| (name == SUMMARY) == summary_last);
        names.iter().try_for_each(|name| fs::rename(from.join(name), to.join(name)))?;
    }
    Ok(())
}

fn fill(contents: &Contents, folder: &Path, tables: TableFormat) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    contents
        .tables
        .par_iter()
        .try_for_each(|table| table.0.write(&folder.join(format!("{}.{tables}", table.name()))))?;
    contents
        .folders
        .par_iter()
        .try_for_each(|(name, inner)| fill(inner, &folder.join(name), tables))?;
    for (name, write) in &contents.files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        write_buffered(&path, |out| write(out))?;
    }
    fs::write(folder.join(SUMMARY), summary_text(contents, tables))
}

fn write_buffered<T>(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
) -> io::Result<T> {
    let mut out = BufWriter::new(File::create(path)?);
    let value = write(&mut out)?;
    out.flush().map(|()| value)
}

/// Writes a file that an option names, whole or not at all, and never over an input.
pub(crate) fn write_file<T>(
    path: &Path,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> Result<T, Error> {
    require(path != Path::new("-"), "- is no file to write to; name one, or /dev/stdout")?;
    let real = path.canonicalize().ok();
    if real.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == real) {
        return Err(Error::usage(format!(
            "{} is an input, and would be overwritten; choose another name",
            path.display()
        )));
    }
    let write = || {
        // A pipe or a device must be written to, not replaced.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return write_buffered(path, |out| write(out));
        }
        let path = real.clone().map_or_else(|| std::path::absolute(path), Ok)?;
        let parent = path.parent().unwrap_or(&path);
        fs::create_dir_all(parent)?;
        let staging = staging_in(parent)?;
        let value = write_buffered(&staging.path().join("new"), |out| write(out))?;
        fs::rename(staging.path().join("new"), &path).map(|()| value)
    };
    write().map_err(|error| error.downcast::<Error>().unwrap_or_else(Error::at(path)))
}
