//! Which games to read.

use std::path::PathBuf;
use std::sync::Arc;

use moveweave_records::{
    Charset, Choice, Condition, Reader, Sample, Source, Tally, game_from_moves,
};
use moveweave_report::words::count;
use moveweave_rules::{GameStore, KeepTags, Kind, Shelf, Shelver};
use serde::{Deserialize, Serialize};

use crate::options::require;
use crate::{Error, ErrorKind, Progress};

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
    /// Keep the games that meet this, such as rank=7d..9d, date=1998..2007 or 'opening=e4 c5'; repeatable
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
    /// Use this many threads; all cores by default
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub threads: Option<usize>,
    /// Hears of the work's progress, and can stop it.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub progress: Progress,
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    games: Option<Arc<Shelf>>,
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    kind: Option<Kind>,
    /// Where the results will be written, if that is known before the work.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) result_folder: Option<PathBuf>,
}

fn lossy_paths<S: serde::Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

/// The selected games of one kind, in memory.
pub(crate) struct Loaded {
    pub store: Arc<GameStore>,
    pub tally: Tally,
}

impl Input {
    /// All the games in these files, folders and archives.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Chess games, each a list of moves in SAN or UCI.
    ///
    /// ```
    /// let games = moveweave::Input::chess_games(&[vec!["e4", "c5"], vec!["e2e4", "e7e5"]])?;
    /// assert_eq!(moveweave::info(&games, &Default::default())?.input.moves, 4);
    /// # Ok::<(), moveweave::Error>(())
    /// ```
    pub fn chess_games<M: AsRef<str>>(games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        Self::of_moves(Kind::Chess, games)
    }

    /// Go games from the empty board, each a list of moves such as `Q16` and `pass`.
    pub fn go_games<M: AsRef<str>>(size: u8, games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        Self::of_moves(
            Kind::from_parts("go", Some(size))
                .ok_or_else(|| Error::usage("a board has 1 to 25 lines"))?,
            games,
        )
    }

    /// Such games have no headers to tell them apart, so equal ones are not taken for repeats.
    fn of_moves<M: AsRef<str>>(kind: Kind, games: &[impl AsRef<[M]>]) -> Result<Self, Error> {
        let checked = games.iter().enumerate().map(|(index, moves)| {
            game_from_moves(kind, moves.as_ref()).map_err(|refusal| {
                Error::input(format!(
                    "game {index}, move {}: {}: {}",
                    refusal.move_number.unwrap_or(1),
                    refusal.reason,
                    refusal.detail
                ))
            })
        });
        let mut shelver = Shelver::new(KeepTags::No);
        for (index, game) in (0..).zip(checked) {
            shelver.push("<moves>", index, &game?);
        }
        Ok(Self { games: Some(shelver.finish()), keep_repeats: true, ..Self::default() })
    }

    /// Keeps only the games that also meet this condition, written as for `--where`.
    #[must_use]
    pub fn condition(mut self, condition: impl Into<String>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// The same settings for the games that another input holds in memory.
    pub(crate) fn with_games_of(self, other: &Self) -> Self {
        Self { games: other.games.clone(), keep_repeats: true, ..self }
    }

    /// Other games, read with the same settings but for the selection.
    pub(crate) fn elsewhere(&self, paths: &[PathBuf]) -> Self {
        Self {
            paths: paths.to_vec(),
            conditions: Vec::new(),
            sample: None,
            games: None,
            ..self.clone()
        }
    }

    /// Only the games that can stand beside those of another input.
    pub(crate) fn of_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Runs `work` on this input's number of threads.
    pub(crate) fn run<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        on_threads(self.threads, work)
    }

    /// A reader for an analysis, which takes one kind of game and drops repeats.
    pub(crate) fn reader(&self) -> Result<Reader, Error> {
        require(self.sample != Some(0), "--sample must be at least 1")?;
        require(!self.paths.is_empty() || self.games.is_some(), "no input was given")?;
        if let Some(folder) =
            self.paths.iter().find(|path| crate::output::read_summary(path).is_some())
        {
            return Err(Error::input(format!(
                "{} is a result folder, and this command needs games",
                folder.display()
            )));
        }
        let in_memory = self
            .games
            .clone()
            .map(|shelf| Source::Shelved { rows: (0..shelf.len() as u32).collect(), shelf });
        Ok(Reader {
            sources: self.paths.iter().cloned().map(Source::Path).chain(in_memory).collect(),
            conditions: parse_conditions(
                "--where",
                &self
                    .conditions
                    .iter()
                    .cloned()
                    .chain(self.kind.map(kind_condition))
                    .collect::<Vec<_>>(),
            )?,
            choice: Choice {
                keep_repeats: self.keep_repeats,
                sample: self.sample.map(|size| Sample { size, seed: self.seed }),
                one_kind: true,
            },
            strict: self.strict,
            charset: self.named_charset()?,
            progress: self.progress.clone(),
            ..Reader::default()
        })
    }

    pub(crate) fn named_charset(&self) -> Result<Option<Charset>, Error> {
        let parse = |name: &String| {
            name.parse().map_err(|problem| Error::usage(format!("--charset {name}: {problem}")))
        };
        self.charset.as_ref().map(parse).transpose()
    }

    /// A reader of every game, for commands that list rather than analyse.
    pub(crate) fn plain_reader(&self) -> Result<Reader, Error> {
        let reader = self.reader()?;
        Ok(Reader {
            choice: Choice { keep_repeats: true, one_kind: false, ..reader.choice },
            ..reader
        })
    }

    pub(crate) fn load(&self) -> Result<Loaded, Error> {
        let (shelf, tally) = self.reader()?.shelve(KeepTags::No)?;
        let store = tally.commonest_kind().map(|kind| GameStore::of_kind(shelf, kind));
        Ok(Loaded { store: Arc::new(store.ok_or_else(|| self.nothing_usable(&tally))?), tally })
    }

    pub(crate) fn names(&self) -> String {
        let mut names: Vec<_> = self
            .paths
            .iter()
            .take(3)
            .map(|path| {
                if path.as_os_str() == "-" {
                    "standard input".into()
                } else {
                    path.display().to_string()
                }
            })
            .collect();
        names.extend((self.paths.len() > 3).then(|| format!("{} more", self.paths.len() - 3)));
        if names.is_empty() {
            "the given moves".into()
        } else {
            moveweave_report::words::list(&names)
        }
    }

    /// Fails unless some game was selected.
    pub(crate) fn require_games(&self, tally: &Tally) -> Result<(), Error> {
        if tally.selected > 0 { Ok(()) } else { Err(self.nothing_usable(tally)) }
    }

    pub(crate) fn nothing_usable(&self, tally: &Tally) -> Error {
        Error::input(format!("no usable game in {}: {}", self.names(), self.why_unusable(tally)))
    }

    fn why_unusable(&self, tally: &Tally) -> String {
        let is_empty = |path: &PathBuf| {
            path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0)
        };
        let games = count(tally.games, "game");
        if let Some(kind) = self.kind.filter(|_| tally.games > 0) {
            let met: String =
                self.conditions.iter().map(|each| format!(" and meets --where {each}")).collect();
            format!("it has {games}, but none that is {kind} like the other input{met}")
        } else if tally.games > 0 {
            format!("it has {games}, but none meets --where {}", self.conditions.join(" --where "))
        } else if let Some(skip) = &tally.first_skip {
            format!("every game was skipped, the first at {skip}")
        } else if let Some(damage) = tally.damage.first() {
            damage.to_string()
        } else if !self.paths.is_empty() && self.paths.iter().all(is_empty) {
            "the file is empty".into()
        } else if tally.files > 0 {
            "it has a header and no rows".into()
        } else if tally.files + tally.other_files == 0 {
            "there are no files in it".into()
        } else {
            "it holds no game record; moveweave reads SGF, GIB, NGF, UGF and PGN, and tables (CSV, \
             JSON Lines, Parquet) with a column 'moves' or 'movetext', plain or in archives"
                .into()
        }
    }
}

pub(crate) fn parse_conditions(option: &str, texts: &[String]) -> Result<Vec<Condition>, Error> {
    texts
        .iter()
        .map(|text| {
            text.parse().map_err(|problem| Error::usage(format!("{option} {text}: {problem}")))
        })
        .collect()
}

pub(crate) fn on_threads<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    require(
        threads.is_none_or(|threads| (1..=4096).contains(&threads)),
        "--threads must be from 1 to 4096",
    )?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    pool.map_err(|error| Error::new(ErrorKind::Io, format!("threads cannot be started: {error}")))?
        .install(work)
}

/// The condition that selects one kind of game.
pub(crate) fn kind_condition(kind: Kind) -> String {
    kind.size().map_or("game=chess".into(), |size| format!("size={size}"))
}
