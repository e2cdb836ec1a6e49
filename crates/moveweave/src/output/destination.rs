//! The one place that decides where an output may go.
//!
//! A path is resolved first, judged as resolved, and then written as resolved, so its spelling
//! never matters. What exists is replaced only if it is an earlier output of the same kind.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use moveweave_records::corpus::is_corpus;
use moveweave_records::disk::read_summary;
use moveweave_records::reached_through_links;
use serde::Serialize;
use serde_json::Value;

use super::foreign::foreign_file;
use super::json;
use crate::options::require;
use crate::{Error, ErrorKind, Input};

/// The options that name a command's second input.
pub(super) const INPUT_OPTIONS: [&str; 3] = ["reference", "test", "vs"];
/// As many as Linux follows.
const MOST_LINKS: u32 = 40;

/// A kind of file that an option writes.
#[derive(Clone, Copy)]
pub(crate) struct FileKind {
    /// Such as `book`.
    pub name: &'static str,
    /// Whether an existing file is one that moveweave wrote.
    pub is_one: fn(&Path) -> bool,
}

/// Where a file may be written.
pub(crate) enum FileTarget {
    File(PathBuf),
    /// A pipe or a device, which is written to and not replaced.
    Stream(PathBuf),
}

/// Knows what a run reads, and keeps its outputs away from that and from the user's other files.
#[derive(Debug, Clone, Default)]
pub(crate) struct Destinations {
    inputs: Vec<PathBuf>,
    result_folder: Option<PathBuf>,
}

impl Destinations {
    pub fn of(input: &Input, options: &impl Serialize) -> Self {
        let mut inputs = input.real_paths();
        inputs.extend(paths_to_read(&json(options)).filter_map(|path| fs::canonicalize(path).ok()));
        let result_folder = input.result_folder.as_deref().and_then(|folder| resolve(folder).ok());
        Self { inputs, result_folder }
    }

    pub fn file(&self, path: &Path, kind: FileKind) -> Result<FileTarget, Error> {
        require(path != Path::new("-"), "- is no file to write to; name one, or /dev/stdout")?;
        let is_stream =
            |path: &Path| path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        // `/dev/stdout` may lead to a pipe that has no name to resolve.
        let real =
            if is_stream(path) { path.into() } else { resolve(path).map_err(Error::at(path))? };
        if is_stream(&real) {
            return Ok(FileTarget::Stream(real));
        }
        let has_content = real.metadata().is_ok_and(|metadata| metadata.len() > 0);
        let inputs = [reached_through_links(&self.inputs), self.inputs.clone()].concat();
        let problem = if inputs.contains(&real) {
            "is an input, and would be overwritten".into()
        } else if real.is_dir() || self.result_folder.as_ref() == Some(&real) {
            "is a folder".into()
        } else if let Some(problem) = inside_corpus(&real) {
            problem
        } else if let Some(input) = self.input_around(&real, &inputs) {
            format!("lies inside the input {}", input.display())
        } else if has_content && !(kind.is_one)(&real) {
            format!("is not an earlier {}, and would be overwritten", kind.name)
        } else {
            return Ok(FileTarget::File(real));
        };
        Err(Error::usage(format!("{} {problem}; choose another name", path.display())))
    }

    /// `written` are files that the result has already put there.
    ///
    /// It may lie in a folder of games, as it is never read as a part of that.
    pub fn result_folder(&self, path: &Path, written: &[PathBuf]) -> Result<PathBuf, Error> {
        let real = resolve(path).map_err(Error::at(path))?;
        let problem = if let Some(problem) = inside_corpus(&real) {
            problem
        } else if !real.exists() {
            return Ok(real);
        } else if !real.is_dir() {
            "is a file".into()
        } else if self.inputs.iter().any(|input| input.starts_with(&real)) {
            "holds the input".into()
        } else if let Some(file) = foreign_file(&real, written).map_err(Error::at(path))? {
            let file = file.strip_prefix(&real).unwrap_or(&file).display();
            format!("holds {file}, which is not part of an earlier result")
        } else {
            return Ok(real);
        };
        Err(refusal(path, &problem))
    }

    /// A corpus is extended and never replaced, so it may be its own input.
    pub fn corpus(path: &Path) -> Result<PathBuf, Error> {
        let real = resolve(path).map_err(Error::at(path))?;
        if let Some(problem) = inside_corpus(&real) {
            return Err(refusal(path, &problem));
        }
        if real.exists() && !real.is_dir() {
            return Err(refusal(path, "is a file"));
        }
        moveweave_records::corpus::Importer::check(&real)?;
        Ok(real)
    }

    /// The input folder of which a file would become a part. A result folder is no part of any.
    fn input_around<'a>(&self, file: &Path, inputs: &'a [PathBuf]) -> Option<&'a Path> {
        let is_result = |folder: &Path| {
            self.result_folder.as_deref() == Some(folder) || read_summary(folder).is_some()
        };
        for folder in file.ancestors().skip(1) {
            if let Some(input) = inputs.iter().find(|input| *input == folder) {
                return Some(input);
            }
            if is_result(folder) {
                break;
            }
        }
        None
    }
}

/// From options as `summary.json` has them.
fn paths_to_read(options: &Value) -> impl Iterator<Item = &str> {
    let communities = texts_of(&options["personalize"]).filter_map(|text| text.rsplit_once(':'));
    let games = INPUT_OPTIONS.into_iter().flat_map(|name| texts_of(&options[name]));
    games.chain(communities.map(|(folder, _)| folder)).chain(options["model"].as_str())
}

pub(super) fn texts_of(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn refusal(folder: &Path, problem: &str) -> Error {
    let message = format!(
        "{} {problem}, so it was left untouched; choose another folder for -o",
        folder.display()
    );
    Error::new(ErrorKind::Io, message)
}

fn inside_corpus(real: &Path) -> Option<String> {
    let corpus = real.ancestors().skip(1).find(|folder| is_corpus(folder))?;
    Some(format!("lies inside the corpus {}", corpus.display()))
}

/// The absolute path without links or `..` that `path` would lead to once its folders were made.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut links_left = MOST_LINKS;
    resolve_following(&std::path::absolute(path)?, &mut links_left)
}

fn resolve_following(absolute: &Path, links_left: &mut u32) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        match (real.canonicalize(), real.read_link()) {
            (Ok(existing), _) => real = existing,
            // A link to what does not exist yet.
            (Err(_), Ok(target)) => {
                *links_left = links_left
                    .checked_sub(1)
                    .ok_or_else(|| io::Error::other("its links form a loop"))?;
                real.pop();
                real = resolve_following(&real.join(target), links_left)?;
            }
            (Err(_), Err(_)) => {}
        }
    }
    Ok(real)
}
