//! Conventions that reading and writing share: which files on disk are moveweave's own, or junk.

mod shared_file;
mod staging;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use serde_json::Value;
pub(crate) use shared_file::{Seekable, SharedFileHandle, catch_panic};
pub use staging::StagingFolder;

pub const SUMMARY: &str = "summary.json";
/// The file in a result folder that shows whether anything there has been changed.
pub const CHECKSUMS: &str = ".checksums.json";
/// The files that hold the games in a result folder of `clean` or `evaluate`.
pub const GAME_FILES: [&str; 2] = ["games.pgn", "games.sgf"];
/// The most bytes that are read of a summary, which is far more than its list of inputs takes.
const MAX_SUMMARY_BYTES: u64 = 256 << 20;

/// Opens a file that the user did not name, unless it is a pipe or device, which could block.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "this is not a regular file"))
    }
}

/// Reads the summary of a result folder. Returns `None` if the folder is not a result.
pub fn read_summary(folder: &Path) -> Option<Value> {
    let file = open_regular(&folder.join(SUMMARY)).ok()?;
    let summary: Value =
        serde_json::from_reader(BufReader::new(file.take(MAX_SUMMARY_BYTES))).ok()?;
    let is_ours = summary["format_version"].is_u64()
        && summary["command"].is_string()
        && summary["options"].is_object()
        && summary["input"].is_object()
        && summary["outputs"].is_array();
    is_ours.then_some(summary)
}

/// Yields the paths of the files that a result's summary says were written, without subfolders.
pub fn result_files(summary: &Value) -> impl Iterator<Item = &str> {
    let listed = summary["outputs"].as_array().into_iter().flatten().filter_map(Value::as_str);
    listed.filter(|name| !name.ends_with('/')).chain([SUMMARY, CHECKSUMS])
}

/// Returns whether this is a file that file managers leave in the folders they show or copy.
pub fn is_file_manager_junk(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_known = [".DS_Store", "Thumbs.db", "desktop.ini", ".directory"].contains(&&*name);
    (is_known || name.starts_with("._")) && path.is_file()
}

/// Opens or creates a lock file. Windows cannot lock a file that is open only for appending.
pub fn open_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Returns whether the result folder with this summary has [`GAME_FILES`], and so can be an input.
pub fn holds_games(summary: &Value) -> bool {
    summary["command"] == "clean" || summary["command"] == "evaluate"
}
