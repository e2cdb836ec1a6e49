//! What reading and writing must agree on: which files on disk are moveweave's own, or nobody's.

mod parquet_file;
mod staging;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

pub(crate) use parquet_file::{Seekable, SharedFile, guarded};
use serde_json::Value;
pub use staging::StagingFolder;

pub const SUMMARY: &str = "summary.json";
/// The file in a result folder that shows whether anything there has been changed.
pub const CHECKSUMS: &str = ".checksums.json";
/// The files of a `clean` folder that hold its games.
pub const CLEANED_GAMES: [&str; 2] = ["games.pgn", "games.sgf"];
/// Far more than a summary takes, which lists its inputs.
const MAX_SUMMARY_BYTES: u64 = 256 << 20;

/// Opens a file that was not named as an input. A pipe in its place would block for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::new(io::ErrorKind::InvalidInput, "this is not a regular file"))
    }
}

/// The summary of a result folder, or `None` if it is not one.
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

/// Whether this is a file that file managers leave in any folder they show or copy.
pub fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_known = [".DS_Store", "Thumbs.db", "desktop.ini", ".directory"].contains(&&*name);
    (is_known || name.starts_with("._")) && path.is_file()
}

/// Opens or makes a file that is there to be locked. Windows locks none that is open only to
/// append.
pub(crate) fn open_lock(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}
