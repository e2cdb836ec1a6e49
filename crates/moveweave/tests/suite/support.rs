use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

#[cfg(unix)]
pub use moveweave_test_support::make_pipe;
pub use moveweave_test_support::{assert_near, chess_sample, fixture, go_sample, pgn, sgf_of};
use serde_json::Value;

pub type Row = HashMap<String, String>;

/// An empty folder in which commands run.
pub struct Scratch(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<_> = std::fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Every file under a folder, by its path there, with its bytes. Links are not followed.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for name in self.list(folder) {
            let path = if folder.is_empty() { name.clone() } else { format!("{folder}/{name}") };
            let kind = self.path(&path).symlink_metadata().unwrap().file_type();
            if kind.is_dir() {
                let inner = self.snapshot(&path).into_iter();
                files.extend(inner.map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
            } else if kind.is_file() {
                files.insert(name, std::fs::read(self.path(&path)).unwrap());
            }
        }
        files
    }

    /// Makes `folder` hold just these files.
    pub fn restore(&self, folder: &str, files: &BTreeMap<String, Vec<u8>>) {
        _ = std::fs::remove_dir_all(self.path(folder));
        files.iter().for_each(|(name, bytes)| _ = self.write(&format!("{folder}/{name}"), bytes));
    }

    pub fn copy_fixture(&self, name: &str, folder: &str) {
        for entry in std::fs::read_dir(fixture(name)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            self.write(&format!("{folder}/{name}"), std::fs::read(entry.path()).unwrap());
        }
    }

    /// The moves of each game, with spaces between them.
    #[track_caller]
    pub fn moves(&self, arguments: &[&str]) -> Vec<String> {
        self.games(arguments).iter().map(moves_of).collect()
    }

    pub fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_moveweave"));
        command.args(arguments).current_dir(self.0.path());
        command.env("XDG_CONFIG_HOME", self.path(".config"));
        command
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Ran {
        let output = assert_cmd::Command::from_std(self.command(arguments))
            .write_stdin(input)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with_input(arguments, b"")
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{arguments:?}: {}", ran.stderr);
        ran.stdout
    }

    /// Returns whether `strace` is installed and may trace.
    #[cfg(target_os = "linux")]
    pub fn can_trace(&self) -> bool {
        self.strace(&["true"])
    }

    /// Kills a command when one of its threads makes this system call for the `number`th time.
    /// Returns false if the command ends before that.
    #[cfg(target_os = "linux")]
    pub fn is_killed_at(&self, call: &str, number: usize, arguments: &[&str]) -> bool {
        let kill = format!("--inject=/^{call}:signal=KILL:when={number}");
        !self.strace(&[&[&kill, env!("CARGO_BIN_EXE_moveweave")], arguments].concat())
    }

    #[cfg(target_os = "linux")]
    fn strace(&self, arguments: &[&str]) -> bool {
        let mut command = std::process::Command::new("strace");
        command.args(["-f", "-o", "/dev/null"]).args(arguments).current_dir(self.path(""));
        command.output().is_ok_and(|traced| traced.status.success())
    }

    /// Expects this exit status, and an error that says `cause`.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str], status: i32, cause: &str) {
        let ran = self.run(arguments);
        assert!(
            ran.status == status && ran.stderr.contains(cause),
            "{arguments:?} gave {}: {}",
            ran.status,
            ran.stderr
        );
    }

    /// Expects success, and a warning that says `text`.
    #[track_caller]
    pub fn warns(&self, arguments: &[&str], text: &str) {
        self.fails(arguments, 0, text);
    }

    #[track_caller]
    pub fn summary(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[arguments, &["--json"]].concat())).unwrap()
    }

    #[track_caller]
    pub fn games(&self, arguments: &[&str]) -> Vec<Value> {
        self.ok(&[&["games"], arguments].concat())
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn table(&self, path: &str) -> Vec<Row> {
        table(&self.path(&format!("{path}.csv")))
    }
}

fn table(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

pub fn column<T: std::str::FromStr<Err: std::fmt::Debug>>(rows: &[Row], name: &str) -> Vec<T> {
    rows.iter().map(|row| row[name].parse().unwrap()).collect()
}

pub fn number(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap()
}

pub fn moves_of(game: &Value) -> String {
    let moves = game["moves"].as_array().unwrap().iter();
    moves.map(|mv| mv.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Games that differ, enough of them for several parts of a corpus when `games` is large.
pub fn numbered_games(games: std::ops::Range<usize>) -> String {
    games.map(|round| pgn(&[("Round", &round.to_string())], "1. e4 e5")).collect()
}
