//! From paths to streams of bytes: folders, compression and archives, each told by content.

mod archives;
mod pieces;
mod stream;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

pub use pieces::{Piece, Pieces};
use walkdir::WalkDir;

use self::stream::{Counted, Peeked};
use crate::corpus::{self, PartFile};
use crate::limits::{MAX_ARCHIVE_DEPTH, MAX_DICTIONARY_LOG, MAX_LAYERS};
use crate::{Damage, ReadError};

pub const STANDARD_INPUT: &str = "-";

/// Why a file was not read to its end.
pub enum Stop {
    /// The other files can still be read.
    Damaged(String),
    Fatal(ReadError),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<ReadError> for Stop {
    fn from(error: ReadError) -> Self {
        Self::Fatal(error)
    }
}

/// Receives every file, unpacked, in input order.
pub trait Visitor {
    /// What follows lies in this file on disk.
    fn input(&mut self, _path: &Path) -> Result<(), ReadError> {
        Ok(())
    }
    fn file(&mut self, name: &str, bytes: &mut dyn Read) -> Result<(), Stop>;
    fn parquet(&mut self, name: &str, part: PartFile) -> Result<(), Stop>;
    fn damage(&mut self, damage: Damage) -> Result<(), ReadError>;
}

/// How deep inside other files a stream lies.
#[derive(Clone, Copy, Default)]
struct Depth {
    archives: usize,
    layers: usize,
}

impl Depth {
    fn inside(self, is_archive: bool) -> Result<Self, Stop> {
        let inner =
            Self { archives: self.archives + usize::from(is_archive), layers: self.layers + 1 };
        if inner.archives > MAX_ARCHIVE_DEPTH || inner.layers > MAX_LAYERS {
            return Err(Stop::Damaged(format!(
                "archives are nested more than {MAX_ARCHIVE_DEPTH} deep; unpack it first"
            )));
        }
        Ok(inner)
    }
}

/// The files on disk that some paths name, in input order.
pub struct Files {
    /// A folder's entry that cannot be listed is damage; it does not stop the run.
    entries: Vec<Result<PathBuf, Damage>>,
    pub bytes: Option<u64>,
}

impl Files {
    /// Folders within `path` are left out if they are results, or are `output`.
    pub fn find(path: &Path, output: Option<&Path>) -> Result<Self, ReadError> {
        if path == Path::new(STANDARD_INPUT) {
            return Ok(Self { entries: vec![Ok(path.into())], bytes: None });
        }
        let metadata = path.metadata().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => ReadError::Missing { path: path.display().to_string() },
            _ => ReadError::at(path)(error),
        })?;
        if !metadata.is_dir() {
            return Ok(Self {
                entries: vec![Ok(path.into())],
                bytes: metadata.is_file().then_some(metadata.len()),
            });
        }
        let (mut entries, mut bytes) = (Vec::new(), 0);
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let output = output.and_then(|output| output.canonicalize().ok());
        let is_output = |folder: &Path| {
            is_result(folder) || output.is_some() && folder.canonicalize().ok() == output
        };
        let is_ours = |entry: &walkdir::DirEntry| {
            corpus::is_bookkeeping(entry.path())
                || entry.file_type().is_dir() && is_output(entry.path())
        };
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_ours(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => corpus::check_version(entry.path())?,
                Ok(entry) if entry.file_type().is_file() => {
                    bytes += entry.metadata().map_or(0, |metadata| metadata.len());
                    entries.push(Ok(entry.into_path()));
                }
                // Pipes and devices in a folder could block for ever, and a loop has been read already.
                Ok(_) => {}
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let file = error.path().unwrap_or(path).display().to_string();
                    entries.push(Err(Damage { file, cause: io::Error::from(error).to_string() }));
                }
            }
        }
        Ok(Self { entries, bytes: Some(bytes) })
    }

    /// Visits each file, adding the bytes taken from disk to `bytes_read`.
    pub fn visit(
        &self,
        visitor: &mut dyn Visitor,
        bytes_read: &AtomicU64,
    ) -> Result<(), ReadError> {
        for entry in &self.entries {
            match entry {
                Ok(path) => {
                    let name = path.display().to_string();
                    visitor.input(path)?;
                    let outcome = open(path, &name, visitor, bytes_read);
                    settle(&name, outcome, visitor)?;
                }
                Err(damage) => visitor.damage(damage.clone())?,
            }
        }
        Ok(())
    }
}

/// The files that reading these paths would open, in order.
pub fn files_on_disk(paths: &[PathBuf], output: Option<&Path>) -> Result<Vec<PathBuf>, ReadError> {
    let unlisted =
        |Damage { file, cause }| ReadError::Io { path: file, source: io::Error::other(cause) };
    let found =
        paths.iter().map(|path| Files::find(path, output)).collect::<Result<Vec<_>, _>>()?;
    found.into_iter().flat_map(|files| files.entries).map(|entry| entry.map_err(unlisted)).collect()
}

/// The tables of a result folder quote openings, and could pass for games.
fn is_result(folder: &Path) -> bool {
    let summary = std::fs::read(folder.join("summary.json"))
        .ok()
        .and_then(|text| serde_json::from_slice::<serde_json::Value>(&text).ok());
    summary
        .is_some_and(|summary| summary["format_version"].is_u64() && summary["outputs"].is_array())
}

/// Reports a file's damage, and says whether there was any.
fn settle(
    name: &str,
    outcome: Result<(), Stop>,
    visitor: &mut dyn Visitor,
) -> Result<bool, ReadError> {
    match outcome {
        Ok(()) => Ok(false),
        Err(Stop::Damaged(cause)) => {
            visitor.damage(Damage { file: name.into(), cause }).map(|()| true)
        }
        Err(Stop::Fatal(error)) => Err(error),
    }
}

fn open(
    path: &Path,
    name: &str,
    visitor: &mut dyn Visitor,
    bytes_read: &AtomicU64,
) -> Result<(), Stop> {
    if name == STANDARD_INPUT {
        return unpack(
            name,
            &mut Counted::new(io::stdin().lock(), bytes_read),
            None,
            Depth::default(),
            visitor,
        );
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let before = bytes_read.load(Ordering::Relaxed);
    let on_disk = metadata.is_file().then_some(path);
    let outcome =
        unpack(name, &mut Counted::new(file, bytes_read), on_disk, Depth::default(), visitor);
    bytes_read.fetch_max(before + metadata.len(), Ordering::Relaxed);
    outcome
}

/// Peels one layer off a stream. [`Depth`] bounds the recursion.
fn unpack(
    name: &str,
    bytes: &mut dyn Read,
    on_disk: Option<&Path>,
    depth: Depth,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    const BUFFER: usize = 128 << 10;
    let mut stream = Peeked::new(bytes, 512);
    let mut decoder: Box<dyn Read> = match stream.head() {
        [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(stream)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            let mut decoder = zstd::Decoder::new(stream)?;
            decoder.window_log_max(MAX_DICTIONARY_LOG)?;
            Box::new(decoder)
        }
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => {
            Box::new(bzip2::read::MultiBzDecoder::new(stream))
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Box::new(lzma_rust2::XzReader::new_mem_limit(
            BufReader::new(stream),
            true,
            1 << (MAX_DICTIONARY_LOG - 10),
        )),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            let depth = depth.inside(true)?;
            return archives::zip(
                name,
                PartFile::seekable(on_disk, &mut stream)?.open()?,
                depth,
                visitor,
            );
        }
        [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => {
            let depth = depth.inside(true)?;
            return archives::seven_zip(
                name,
                PartFile::seekable(on_disk, &mut stream)?.open()?,
                depth,
                visitor,
            );
        }
        [b'P', b'A', b'R', b'1', ..] => {
            return visitor.parquet(name, PartFile::seekable(on_disk, &mut stream)?);
        }
        head if archives::is_tar(head) => {
            return archives::tar(
                name,
                &mut BufReader::with_capacity(BUFFER, stream),
                depth.inside(true)?,
                visitor,
            );
        }
        _ => return visitor.file(name, &mut stream),
    };
    unpack(name, &mut decoder, None, depth.inside(false)?, visitor)
}

/// Takes a line's file, its index there, and its text.
type LineReceiver<'a> = &'a mut dyn FnMut(&str, u64, &str) -> io::Result<()>;

/// Gives `receive` each line of text files, which may be packed like game records.
pub fn for_each_line(paths: &[PathBuf], receive: LineReceiver<'_>) -> Result<(), ReadError> {
    struct Lines<'a>(LineReceiver<'a>);

    impl Visitor for Lines<'_> {
        fn file(&mut self, name: &str, bytes: &mut dyn Read) -> Result<(), Stop> {
            let mut line = Vec::new();
            let mut reader = BufReader::new(stream::as_utf8(bytes));
            for index in 0.. {
                line.clear();
                let limit = crate::limits::MAX_GAME_BYTES;
                let length = reader.by_ref().take(limit as u64).read_until(b'\n', &mut line)?;
                if length == limit || line.contains(&0) {
                    return Err(Stop::Damaged(format!(
                        "line {} is not text of a sensible length",
                        index + 1
                    )));
                }
                if length == 0 {
                    break;
                }
                let text = std::str::from_utf8(&line)
                    .map_or_else(|_| encoding_rs::WINDOWS_1252.decode(&line).0, Into::into);
                (self.0)(name, index, text.trim_start_matches('\u{feff}'))
                    .map_err(ReadError::Output)?;
            }
            Ok(())
        }

        fn parquet(&mut self, _: &str, _: PartFile) -> Result<(), Stop> {
            Err(Stop::Damaged("it is a Parquet file, not lines of text".into()))
        }

        fn damage(&mut self, Damage { file, cause }: Damage) -> Result<(), ReadError> {
            Err(ReadError::Io { path: file, source: io::Error::other(cause) })
        }
    }

    let files = paths.iter().map(|path| Files::find(path, None)).collect::<Result<Vec<_>, _>>()?;
    files.iter().try_for_each(|files| files.visit(&mut Lines(receive), &AtomicU64::new(0)))
}
