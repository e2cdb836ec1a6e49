//! The input of a command: games from files or from memory, and the options that select them.

mod conditions;
mod games;
mod items;
mod links;
mod networks;
mod novelties;
mod sequences;
mod unusable;

pub(crate) use self::conditions::{parse_conditions, parse_query, require_suited_query};
pub(crate) use self::games::ReadPurpose;
pub(crate) use self::networks::{KeepGames, LoadedNetwork, PrecountedNetwork};

use std::path::PathBuf;
use std::sync::Arc;

use moveweave_formats::parse::table::SequenceColumns;
use moveweave_formats::sources::{SavedPipeInput, expand_wildcards};
use moveweave_rules::GameKind;
use serde::{Deserialize, Serialize};

use crate::error::require;
use crate::memory_input::{MemoryInput, MemoryInputWithOrder};
use crate::open_database::AliasCache;
use crate::threads::on_threads;
use crate::{Error, Progress};

/// The games that a command reads, and the settings with which the command runs.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct Input {
    /// Files, folders, archives or a corpus; - is standard input
    #[cfg_attr(feature = "cli", arg(value_name = "INPUT", required = true))]
    #[serde(rename = "inputs", serialize_with = "lossy_paths")]
    pub paths: Vec<PathBuf>,
    /// Keep only games that meet this condition, such as rank=7d..9d, date=1998..2007, 'opening=e4
    /// c5' or anything that `search` finds; repeatable
    #[cfg_attr(
        feature = "cli",
        arg(long = "where", value_name = "COND", help_heading = "Selection")
    )]
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// Keep duplicate games, and count each of them
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Selection"))]
    pub keep_repeats: bool,
    /// Use a random sample of this many games
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = "Selection"))]
    pub sample: Option<u64>,
    /// The seed for all random choices
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", default_value_t, help_heading = "Selection")
    )]
    pub seed: u64,
    /// Fail on any skipped game or damaged file
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Selection"))]
    pub strict: bool,
    /// Read text in this encoding, such as gbk or windows-1251; by default it is detected for each
    /// game
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "Selection"))]
    pub charset: Option<String>,
    /// Read the moves or tokens from this column of a table, if it lacks a usual name such as
    /// `moves`
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "Selection"))]
    pub moves_column: Option<String>,
    /// Merge players' names using this CSV with the columns name,same_as; `players` suggests such a
    /// file
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", help_heading = "Selection"))]
    #[serde(serialize_with = "lossy_path")]
    pub aliases: Option<PathBuf>,
    /// Use this many threads; all cores by default
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub threads: Option<usize>,
    /// Whether a file that an option names, such as a book, replaces one with other content.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip_serializing)]
    pub force: bool,
    /// Whether even a command that lists every game is to drop copies.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) drops_repeats: bool,
    /// Receives reports of the command's progress, and can cancel the command.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub progress: Progress,
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) held: Vec<MemoryInputWithOrder>,
    /// The inputs in memory that belong to the command's `vs`, `test` or `reference`.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) second_in_memory: Vec<MemoryInputWithOrder>,
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) known_aliases: AliasCache,
    /// The saved contents of the paths that are pipes, if the input must be read twice.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) saved_pipes: Vec<SavedPipeInput>,
    /// The only kind of game to take, so that this input matches another input or a model.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) kind: Option<GameKind>,
    /// The columns of a table, if the input is read as sequences of any tokens.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) sequences: Option<SequenceColumns>,
    /// Whether the input is read as tables of links.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) has_links: bool,
    /// The folder for the results, if that is known before the work.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) result_folder: Option<PathBuf>,
}

fn lossy_paths<S: serde::Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

fn lossy_path<S: serde::Serializer>(
    path: &Option<PathBuf>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

impl Input {
    /// Makes an input from files, folders and archives. A path may have `*` and `?`.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: expand_wildcards(paths.into_iter().map(Into::into)), ..Self::default() }
    }

    /// Replaces each path that has `*` or `?` with the files that match it.
    pub(crate) fn with_wildcards_expanded(mut self) -> Self {
        for placed in &mut self.held {
            let before = self.paths.iter().take(placed.paths_before).cloned();
            placed.paths_before = expand_wildcards(before).len();
        }
        Self { paths: expand_wildcards(self.paths), ..self }
    }

    /// Makes an input from the contents of a file in any format. Results call the file `name`.
    ///
    /// ```
    /// let games = moveweave::Input::from_bytes("mine", "1. e4 c5 0-1".as_bytes());
    /// assert_eq!(moveweave::info(&games, &Default::default())?.summary.winners["black"], 1);
    /// # Ok::<(), moveweave::Error>(())
    /// ```
    pub fn from_bytes(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        let held = MemoryInput::File { name: name.into(), bytes: bytes.into() };
        Self { held: vec![MemoryInputWithOrder { paths_before: 0, held }], ..Self::default() }
    }

    /// Keeps only the games that also meet this condition, written as for `--where`.
    #[must_use]
    pub fn condition(mut self, condition: impl Into<String>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// Returns whether there is a second input: `paths` from the options, or inputs in memory.
    pub(crate) fn has_second(&self, paths: &[PathBuf]) -> bool {
        !paths.is_empty() || !self.second_in_memory.is_empty()
    }

    /// Returns the second input, if there is one, limited to games of `kind`. The second input has
    /// the same settings as this one, but no conditions and no sample.
    pub(crate) fn second_input(&self, paths: &[PathBuf], kind: GameKind) -> Option<Self> {
        let second = Self {
            paths: paths.to_vec(),
            conditions: Vec::new(),
            sample: None,
            second_in_memory: Vec::new(),
            kind: Some(kind),
            ..self.clone()
        };
        self.has_second(paths).then(|| {
            second.with_memory_inputs(self.second_in_memory.clone()).with_wildcards_expanded()
        })
    }

    /// Runs a command that has no second input, on this input's number of threads.
    pub(crate) fn run<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        self.require_no_second()?;
        self.run_with_second(work)
    }

    pub(crate) fn require_no_second(&self) -> Result<(), Error> {
        require(
            self.second_in_memory.is_empty(),
            "this command takes one input, but was given a second",
        )
    }

    /// Runs a command that may have a second input, on this input's number of threads.
    pub(crate) fn run_with_second<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        on_threads(self.threads, work)
    }
}
