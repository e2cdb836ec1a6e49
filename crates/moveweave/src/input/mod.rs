//! Which games to read: from files, or from what is in memory already.

mod aliases;
mod games;
mod held;
mod network_folder;
mod networks;
mod player;
mod sequences;
mod unselected;
mod unusable;

use std::path::PathBuf;
use std::sync::Arc;

use moveweave_records::{SavedPipe, expand_wildcards};
use moveweave_rules::Kind;
use serde::{Deserialize, Serialize};

pub(crate) use self::aliases::AliasFile;
use self::aliases::KnownAliases;
pub(crate) use self::games::{Loaded, Purpose};
pub use self::held::{Held, Placed};
pub(crate) use self::network_folder::{SOURCES, SourceFile, community_members};
pub use self::networks::KeptNetwork;
pub(crate) use self::networks::{FinishedNetwork, InputNetwork, KeepGames};
pub(crate) use self::player::{Reviewed, Reviewer};
use crate::options::require;
use crate::{Database, Error, ErrorKind, Progress};

/// The games that a command reads, and how it runs.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[serde(default)]
#[non_exhaustive]
pub struct Input {
    /// Files, folders, archives or a corpus; - is standard input
    #[cfg_attr(feature = "cli", arg(value_name = "INPUT", required = true))]
    #[serde(rename = "inputs", serialize_with = "lossy_paths")]
    pub paths: Vec<PathBuf>,
    /// Keep the games that meet this, such as rank=7d..9d, date=1998..2007, 'opening=e4 c5' or
    /// anything that `search` finds; repeatable
    #[cfg_attr(
        feature = "cli",
        arg(long = "where", value_name = "COND", help_heading = "Selection")
    )]
    #[serde(rename = "where")]
    pub conditions: Vec<String>,
    /// Count a game each time it occurs
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Selection"))]
    pub keep_repeats: bool,
    /// Use a random sample of this many games
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", help_heading = "Selection"))]
    pub sample: Option<u64>,
    /// Fix all randomness
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", default_value_t, help_heading = "Selection")
    )]
    pub seed: u64,
    /// Fail on any skipped game or damaged file
    #[cfg_attr(feature = "cli", arg(long, help_heading = "Selection"))]
    pub strict: bool,
    /// Read text in this charset, such as gbk or windows-1251, in place of a guess for each game
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "Selection"))]
    pub charset: Option<String>,
    /// Take the moves from this column of a table, if it has no usual name such as `moves`
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", help_heading = "Selection"))]
    pub moves_column: Option<String>,
    /// Treat as one player the names that this CSV of name,same_as joins; `players` suggests one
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
    /// Hears of the work's progress, and can stop it.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub progress: Progress,
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) held: Vec<Placed>,
    /// What belongs to the command's `vs`, `test` or `reference`.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) held_beside: Vec<Placed>,
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) known_aliases: KnownAliases,
    /// What those of the paths that are pipes gave, if they are to be read twice.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) saved_pipes: Vec<SavedPipe>,
    /// The kind of the games that these must stand beside.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) kind: Option<Kind>,
    /// Where the results will be written, if that is known before the work.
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
    /// All the games in these files, folders and archives. A path may have `*` and `?`.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: expand_wildcards(paths.into_iter().map(Into::into)), ..Self::default() }
    }

    /// Puts the files that match in place of each path with `*` or `?`.
    pub(crate) fn with_wildcards_expanded(mut self) -> Self {
        for placed in &mut self.held {
            let before = self.paths.iter().take(placed.paths_before).cloned();
            placed.paths_before = expand_wildcards(before).len();
        }
        Self { paths: expand_wildcards(self.paths), ..self }
    }

    /// Chess games, each a list of moves in SAN or UCI.
    ///
    /// ```
    /// let games = moveweave::Input::chess_games(&[vec!["e4", "c5"], vec!["e2e4", "e7e5"]])?;
    /// assert_eq!(moveweave::info(&games, &Default::default())?.input.moves, 4);
    /// # Ok::<(), moveweave::Error>(())
    /// ```
    pub fn chess_games<M: AsRef<str>>(games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        Ok(Database::of_moves(Kind::Chess, games)?.input())
    }

    /// Go games from the empty board, each a list of moves such as `Q16` and `pass`.
    pub fn go_games<M: AsRef<str>>(size: u8, games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        Ok(Database::of_moves(go_board(size)?, games)?.input())
    }

    /// The contents of a file in any format, which results call `name`.
    ///
    /// ```
    /// let games = moveweave::Input::from_bytes("mine", "1. e4 c5 0-1".as_bytes());
    /// assert_eq!(moveweave::info(&games, &Default::default())?.summary.winners["black"], 1);
    /// # Ok::<(), moveweave::Error>(())
    /// ```
    pub fn from_bytes(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        let held = Held::File { name: name.into(), bytes: bytes.into() };
        Self { held: vec![Placed { paths_before: 0, held }], ..Self::default() }
    }

    /// Adds a database to the second input of a command that has one: the `vs` of `compare`, the
    /// `test` of `priors`, or a `reference`. Other commands do not look at it.
    #[must_use]
    pub fn beside(mut self, database: &Database) -> Self {
        let held = Held::Games(database.clone());
        self.held_beside.push(Placed { paths_before: usize::MAX, held });
        self
    }

    /// Keeps only the games that also meet this condition, written as for `--where`.
    #[must_use]
    pub fn condition(mut self, condition: impl Into<String>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// Whether the command has a second input, of which its options name these paths.
    pub(crate) fn has_second(&self, paths: &[PathBuf]) -> bool {
        !paths.is_empty() || !self.held_beside.is_empty()
    }

    /// The games of that second input that can stand beside games of this kind. They are read with
    /// the same settings, but for the selection.
    pub(crate) fn second(&self, paths: &[PathBuf], kind: Kind) -> Option<Self> {
        let second = Self {
            paths: paths.to_vec(),
            conditions: Vec::new(),
            sample: None,
            held_beside: Vec::new(),
            kind: Some(kind),
            ..self.clone()
        };
        self.has_second(paths)
            .then(|| second.holding(self.held_beside.clone()).with_wildcards_expanded())
    }

    /// Runs `work` on this input's number of threads.
    pub(crate) fn run<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        on_threads(self.threads, work)
    }
}

pub(crate) fn go_board(size: u8) -> Result<Kind, Error> {
    Kind::from_parts("go", Some(size)).ok_or_else(|| Error::usage("a board has 1 to 25 lines"))
}

pub(crate) fn on_threads<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let mut work = Some(work);
    let mut outcome = None;
    // As a trait object, so that Rayon's machinery is not compiled again for each caller.
    in_pool(threads, &mut || outcome = work.take().map(|work| work()))?;
    outcome.expect("the pool has run the work")
}

fn in_pool(threads: Option<usize>, work: &mut (dyn FnMut() + Send)) -> Result<(), Error> {
    require(
        threads.is_none_or(|threads| (1..=4096).contains(&threads)),
        "--threads must be from 1 to 4096",
    )?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    pool.map(|pool| pool.install(work))
        .map_err(|error| Error::new(ErrorKind::Io, format!("threads cannot be started: {error}")))
}
