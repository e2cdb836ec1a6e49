//! Turns the user's engine command into a program with arguments, and identifies the engine.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

use moveweave_rules::GameKind;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::EngineError;

/// The folder in which Debian puts chess engines. It is not on the `PATH` of every account.
const GAMES_FOLDER: &str = "/usr/games";
/// The options of KataGo and Lc0 that name a file on which the evaluations depend. Other files,
/// such as a log, may change without making it another engine.
const OPTIONS_WITH_FILES: [&str; 4] = ["-config", "-model", "-w", "--weights"];
/// The time that an engine gets to start, and for a search on top of the time for its nodes.
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);
/// The fewest nodes a second that a working chess engine is taken to search. In Go it is one visit.
const SLOWEST_CHESS_SPEED: u64 = 10_000;

/// The user's choice of an engine.
#[derive(Debug, Clone)]
pub struct EngineSettings {
    pub command: String,
    /// KataGo's network.
    pub model: Option<PathBuf>,
    /// The longest wait for one answer, if the user has set it.
    pub timeout: Option<Duration>,
    pub kind: GameKind,
    pub threads: usize,
}

impl EngineSettings {
    /// Returns how long to wait for the answer to a search of `nodes`, or with 0 for the start.
    pub(super) fn timeout_for(&self, nodes: u64) -> Duration {
        let seconds = if self.kind.is_chess() { nodes / SLOWEST_CHESS_SPEED } else { nodes };
        self.timeout.unwrap_or(USUAL_TIMEOUT.saturating_add(Duration::from_secs(seconds)))
    }
}

/// The name and the hash by which the cache tells one engine from another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineIdentity {
    /// The name that the engine gives itself, such as `Stockfish 15.1`.
    pub name: String,
    /// A hash of the name, the program, its arguments, and its configuration and network.
    pub fingerprint: u128,
}

/// A program and its arguments, which are run without a shell.
#[derive(Debug, Clone)]
pub(super) struct EngineCommand {
    /// The command as the user gave it.
    pub text: String,
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
}

impl EngineCommand {
    pub fn parse(text: &str) -> Result<Self, EngineError> {
        // The path of a program may have spaces and backslashes, which need no quotes then.
        let words = match Path::new(text).is_file() {
            true => vec![text.into()],
            false => shlex::split(text).unwrap_or_default(),
        };
        let Some((name, arguments)) = words.split_first() else {
            let problem = "is empty or has an unclosed quotation mark";
            return Err(EngineError::Usage(format!("the command of `engine` {problem}")));
        };
        let arguments = arguments.iter().map(OsString::from).collect();
        Ok(Self { text: text.into(), program: find_program(name)?, arguments })
    }

    pub fn identity(&self, name: String) -> EngineIdentity {
        let mut hasher = Xxh3::new();
        hasher.update(name.as_bytes());
        let options = [None].into_iter().chain(self.arguments.iter().map(Some));
        let arguments = self.arguments.iter().zip(options).map(|(word, option)| {
            (
                Path::new(word),
                option.is_some_and(|it| OPTIONS_WITH_FILES.iter().any(|own| it == own)),
            )
        });
        for (word, names_a_file) in [(&*self.program, true)].into_iter().chain(arguments) {
            hasher.update(&[0]);
            let mut contents = || io::copy(&mut File::open(word)?, &mut hasher);
            if !(names_a_file && word.is_file() && contents().is_ok()) {
                hasher.update(word.as_os_str().as_encoded_bytes());
            }
        }
        EngineIdentity { name, fingerprint: hasher.digest128() }
    }
}

fn find_program(name: &str) -> Result<PathBuf, EngineError> {
    let in_games_folder =
        |_| which::which_in(name, Some(GAMES_FOLDER), env::current_dir().unwrap_or_default());
    which::which(name).or_else(in_games_folder).map_err(|_| {
        let problem = match Path::new(name) {
            path if path.is_dir() => "is a folder; name the program in it".into(),
            path if path.exists() && path.components().count() == 1 => {
                format!("is not on the PATH; write ./{name} for the file in this folder")
            }
            path if path.exists() => "is not executable".into(),
            _ => "was not found; install it, or give `engine` its path".into(),
        };
        EngineError::Failed(format!("the engine '{name}' {problem}"))
    })
}
