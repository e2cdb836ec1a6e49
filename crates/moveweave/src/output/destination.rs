//! The one place that decides where an output may go.
//!
//! A path is resolved first, and the resolved path is both checked and written, so its spelling
//! never matters. Without `force`, an existing file is replaced only if nobody's work can be lost.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use moveweave_formats::corpus::is_corpus;
use moveweave_formats::sources::{expand_wildcards, reached_through_links};
use serde::Serialize;
use serde_json::Value;

use super::checksums::{FolderChecksums, OutputFolderFiles, reason_not_to_replace};
use crate::error::require;
use crate::summary_file::{json, texts_of};
use crate::{Error, ErrorKind, Input};

/// The options that name a command's second input.
pub(super) const INPUT_OPTIONS: [&str; 3] = ["reference", "test", "vs"];
/// The largest number of symbolic links that are followed in one path, which is Linux's limit.
const MAX_SYMLINKS: u32 = 40;

pub(crate) enum CheckedOutputPath {
    /// A regular file. `may_differ` says whether different existing content may be replaced.
    File { path: PathBuf, may_differ: bool },
    /// A pipe or a device, which is written to and not replaced.
    Stream(PathBuf),
}

/// A check that keeps a command's outputs from overwriting its inputs or the user's other files.
#[derive(Debug, Clone, Default)]
pub(crate) struct OverwriteGuard {
    inputs: Vec<PathBuf>,
    result_folder: Option<PathBuf>,
    force: bool,
}

impl OverwriteGuard {
    pub fn of(input: &Input, options: &impl Serialize) -> Self {
        let mut inputs = input.real_paths();
        let others = expand_wildcards(paths_to_read(&json(options)).map(PathBuf::from));
        inputs.extend(others.iter().filter_map(|path| fs::canonicalize(path).ok()));
        let result_folder = input.result_folder.as_deref().and_then(|folder| resolve(folder).ok());
        Self { inputs, result_folder, force: input.force }
    }

    #[must_use]
    pub fn forced(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Checks the path of an output file. Existing content is compared only when it is written.
    pub fn file(&self, path: &Path) -> Result<CheckedOutputPath, Error> {
        require(
            path != Path::new("-"),
            "- cannot be used as an output file; give a file name, or /dev/stdout",
        )?;
        let is_stream =
            |path: &Path| path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        // `/dev/stdout` may lead to a pipe that has no name to resolve.
        let real =
            if is_stream(path) { path.into() } else { resolve(path).map_err(Error::at(path))? };
        if is_stream(&real) {
            return Ok(CheckedOutputPath::Stream(real));
        }
        let inputs = self.all_inputs();
        let problem = if inputs.contains(&real) {
            "is an input, and would be overwritten".into()
        } else if real.is_dir() || self.result_folder.as_ref() == Some(&real) {
            "is a folder".into()
        } else if let Some(problem) = inside_corpus(&real) {
            problem
        } else if let Some(input) = self.input_around(&real, &inputs) {
            format!("is inside the input {}", input.display())
        } else {
            let is_of_result = |folder: &PathBuf| FolderChecksums::is_unchanged(folder, &real);
            let may_differ = self.force || self.result_folder.as_ref().is_some_and(is_of_result);
            return Ok(CheckedOutputPath::File { path: real, may_differ });
        };
        Err(Error::usage(format!("{} {problem}; choose another name", path.display())))
    }

    /// Checks the path of a result folder, and returns it resolved. `written` are files that the
    /// command has already put there.
    ///
    /// A result folder may lie in a folder of games, since it is never read as input.
    pub fn result_folder(
        &self,
        path: &Path,
        command: &str,
        written: &[PathBuf],
    ) -> Result<PathBuf, Error> {
        let real = resolve(path).map_err(Error::at(path))?;
        let problem = if let Some(problem) = inside_corpus(&real) {
            problem
        } else if !real.exists() {
            return Ok(real);
        } else if !real.is_dir() {
            "is a file".into()
        } else if is_corpus(&real) {
            "is a corpus".into()
        } else if self.holds_input(&real) {
            "holds the input".into()
        } else if self.force {
            return Ok(real);
        } else {
            let problem =
                reason_not_to_replace(&real, command, written).map_err(Error::at(path))?;
            return problem.map_or(Ok(real), |problem| Err(refusal_without_force(path, &problem)));
        };
        Err(refusal(path, &problem))
    }

    /// With `force`, removes a result from the folder in which a corpus is to be made.
    pub fn clear_for_corpus(&self, path: &Path) -> Result<(), Error> {
        let real = resolve(path).map_err(Error::at(path))?;
        if !real.is_dir() || is_corpus(&real) || self.holds_input(&real) {
            return Ok(());
        }
        let files = OutputFolderFiles::of(&real).map_err(Error::at(path))?;
        if files.of_results.is_empty() || !files.of_others.is_empty() {
            return Ok(());
        }
        if !self.force {
            return Err(refusal_without_force(path, "holds a result and is not a corpus"));
        }
        files.remove_results(&real).map_err(Error::at(path))
    }

    fn all_inputs(&self) -> Vec<PathBuf> {
        [reached_through_links(&self.inputs), self.inputs.clone()].concat()
    }

    fn holds_input(&self, folder: &Path) -> bool {
        self.all_inputs().iter().any(|input| input.starts_with(folder))
    }

    /// Checks and resolves the path of a corpus. A corpus is only extended, so it may be its input.
    pub fn corpus(path: &Path) -> Result<PathBuf, Error> {
        let real = resolve(path).map_err(Error::at(path))?;
        if let Some(problem) = inside_corpus(&real) {
            return Err(refusal(path, &problem));
        }
        if real.exists() && !real.is_dir() {
            return Err(refusal(path, "is a file"));
        }
        moveweave_formats::corpus::CorpusImporter::check(&real)?;
        Ok(real)
    }

    /// Returns the input folder that `file` would become a part of. The files in the result folder
    /// are part of no input.
    fn input_around<'a>(&self, file: &Path, inputs: &'a [PathBuf]) -> Option<&'a Path> {
        for folder in file.ancestors().skip(1) {
            if let Some(input) = inputs.iter().find(|input| *input == folder) {
                return Some(input);
            }
            if self.result_folder.as_deref() == Some(folder) {
                break;
            }
        }
        None
    }
}

/// Returns the paths that a command's options, as `summary.json` records them, name for reading.
fn paths_to_read(options: &Value) -> impl Iterator<Item = &str> {
    let communities = texts_of(&options["personalize"]).filter_map(|text| text.rsplit_once(':'));
    let games = INPUT_OPTIONS.into_iter().flat_map(|name| texts_of(&options[name]));
    let files = ["model", "repertoire", "engine_model"].map(|name| options[name].as_str());
    games.chain(communities.map(|(folder, _)| folder)).chain(files.into_iter().flatten())
}

fn refusal(folder: &Path, problem: &str) -> Error {
    let message = format!(
        "{} {problem}, so it was left untouched; choose another folder for `output`",
        folder.display()
    );
    Error::new(ErrorKind::Io, message)
}

fn refusal_without_force(folder: &Path, problem: &str) -> Error {
    Error::new(ErrorKind::Io, format!("{}, or give `force`", refusal(folder, problem)))
}

fn inside_corpus(real: &Path) -> Option<String> {
    let corpus = real.ancestors().skip(1).find(|folder| is_corpus(folder))?;
    Some(format!("is inside the corpus {}", corpus.display()))
}

/// Returns the absolute path, without links or `..`, that `path` has once its folders are made.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut links_left = MAX_SYMLINKS;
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
            // The component is a link whose target does not exist yet.
            (Err(_), Ok(target)) => {
                *links_left = links_left
                    .checked_sub(1)
                    .ok_or_else(|| io::Error::other("its symbolic links form a loop"))?;
                real.pop();
                real = resolve_following(&real.join(target), links_left)?;
            }
            (Err(_), Err(_)) => {}
        }
    }
    Ok(real)
}
