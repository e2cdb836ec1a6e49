//! Extending a corpus. A part is written under a hidden name and renamed when it is whole, so a
//! corpus is valid at every moment.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::fingerprint::{Fingerprint, fingerprint};
use super::{
    FORMAT_VERSION, GameColumns, MARKER, PartFile, RowGroup, VERSION_KEY, check_version, is_corpus,
};
use crate::sources::Stop;
use crate::{ReadError, Record};

const GROUP_GAMES: usize = 4096;
/// Bounds a row group whose games have huge headers.
const GROUP_BYTES: usize = 64 << 20;
const PART_GROUPS: usize = 32;
const UNFINISHED: &str = ".unfinished";
const LOCK: &str = "_lock";

/// Adds games to a corpus, which it keeps locked against other imports.
pub struct Importer {
    folder: PathBuf,
    made_folder: bool,
    _lock: File,
    /// How many copies of each record the corpus holds that this import has not met yet.
    held: HashMap<Fingerprint, u32>,
    last_part: u64,
    group: Vec<Record>,
    group_bytes: usize,
    writer: Option<ArrowWriter<File>>,
    /// Whole parts that still have their hidden names.
    waiting: Vec<PathBuf>,
    /// Whether parts wait for [`Self::finish`], so that a failed import adds nothing.
    pub hold_parts: bool,
    pub games_before: u64,
    pub added: u64,
    pub parts: u64,
}

impl Importer {
    /// Waits until no other import has the folder. It becomes a corpus when the first part is whole.
    pub fn open(folder: &Path) -> Result<Self, ReadError> {
        let made_folder = !folder.exists();
        fs::create_dir_all(folder).map_err(ReadError::at(folder))?;
        Self::take(folder, made_folder)?.map_or_else(|| Self::open(folder), Ok)
    }

    /// As [`Self::open`], but a folder that has gone is not made again.
    pub fn open_existing(folder: &Path) -> Result<Self, ReadError> {
        Self::take(folder, false)?.map_or_else(|| Self::open_existing(folder), Ok)
    }

    fn take(folder: &Path, made_folder: bool) -> Result<Option<Self>, ReadError> {
        let failed = ReadError::at(folder);
        Self::check(folder)?;
        let lock =
            File::options().create(true).append(true).open(folder.join(LOCK)).map_err(&failed)?;
        lock.lock().map_err(&failed)?;
        if !folder.join(LOCK).exists() {
            // The import that held the lock failed before its first part, and cleared the folder away.
            return Ok(None);
        }
        let mut importer = Self {
            folder: folder.into(),
            made_folder,
            _lock: lock,
            held: HashMap::default(),
            last_part: 0,
            group: Vec::new(),
            group_bytes: 0,
            writer: None,
            waiting: Vec::new(),
            hold_parts: false,
            games_before: 0,
            added: 0,
            parts: 0,
        };
        for (number, path) in parts_in(folder)? {
            importer.last_part = number;
            importer.parts += 1;
            for fingerprint in fingerprints_in(&path)? {
                *importer.held.entry(fingerprint).or_default() += 1;
                importer.games_before += 1;
            }
        }
        Ok(Some(importer))
    }

    /// Refuses a folder that cannot be made a corpus or extended.
    pub fn check(folder: &Path) -> Result<(), ReadError> {
        let is_foreign = |name: &String| name != LOCK && !name.starts_with(UNFINISHED);
        if folder.exists() && names_in(folder)?.iter().any(is_foreign) && !is_corpus(folder) {
            let problem =
                "this folder holds other files and is not a corpus; choose a new or empty one"
                    .into();
            return Err(ReadError::Corpus { path: folder.display().to_string(), problem });
        }
        check_version(folder)
    }

    /// Adds the games of another corpus, which stays as it is. A part that is all new is not decoded.
    pub fn adopt(&mut self, other: &Path) -> Result<(), ReadError> {
        let folder = self.folder.clone();
        let failed = ReadError::at(&folder);
        for (_, path) in parts_in(other)? {
            let fingerprints = fingerprints_in(&path)?;
            if fingerprints.iter().any(|each| self.held.get(each).is_some_and(|&left| left > 0)) {
                for group in groups_in(&path)? {
                    let records = group.read().map_err(|damage| damaged(&path, damage.cause))?;
                    records.iter().try_for_each(|record| self.add(record)).map_err(&failed)?;
                }
            } else {
                self.link_part(&path).map_err(&failed)?;
                self.added += fingerprints.len() as u64;
            }
        }
        Ok(())
    }

    fn link_part(&mut self, part: &Path) -> io::Result<()> {
        self.close_part()?;
        let link = self.unfinished()?;
        fs::hard_link(part, &link).or_else(|_| {
            fs::copy(part, &link)?;
            File::options().write(true).open(&link)?.sync_all()
        })?;
        self.hand_in(link)
    }

    /// Adds a record, unless it matches a copy that the corpus held and no earlier record matched.
    pub fn add(&mut self, record: &Record) -> io::Result<()> {
        if !self.held.is_empty()
            && let Some(copies @ 1..) = self.held.get_mut(&fingerprint(&record.game))
        {
            *copies -= 1;
            return Ok(());
        }
        self.added += 1;
        self.group_bytes += record.game.tags.iter().map(|(_, value)| value.len()).sum::<usize>()
            + 8 * record.game.moves.len();
        self.group.push(record.clone());
        if self.group.len() == GROUP_GAMES || self.group_bytes >= GROUP_BYTES {
            self.write_group()
        } else {
            Ok(())
        }
    }

    /// Writes what is left, and returns the number of the last part.
    pub fn finish(&mut self) -> io::Result<u64> {
        self.close_part()?;
        self.publish().map(|()| self.last_part)
    }

    fn write_group(&mut self) -> io::Result<()> {
        let batch = GameColumns(&std::mem::take(&mut self.group)).to_batch();
        self.group_bytes = 0;
        let writer = match &mut self.writer {
            Some(writer) => writer,
            None => {
                let file = File::create(self.unfinished()?)?;
                self.writer.insert(
                    ArrowWriter::try_new(file, batch.schema(), Some(properties()))
                        .map_err(plain)?,
                )
            }
        };
        writer.write(&batch).and_then(|()| writer.flush()).map_err(plain)?;
        if writer.flushed_row_groups().len() == PART_GROUPS { self.close_part() } else { Ok(()) }
    }

    fn close_part(&mut self) -> io::Result<()> {
        if !self.group.is_empty() {
            self.write_group()?;
        }
        let Some(writer) = self.writer.take() else { return Ok(()) };
        writer.into_inner().map_err(plain)?.sync_all()?;
        self.hand_in(self.hidden_name())
    }

    fn hand_in(&mut self, part: PathBuf) -> io::Result<()> {
        self.waiting.push(part);
        if self.hold_parts { Ok(()) } else { self.publish() }
    }

    /// Where the next part is made. A killed import may have left a link there, to be kept whole.
    fn unfinished(&self) -> io::Result<PathBuf> {
        let path = self.hidden_name();
        if path.exists() { fs::remove_file(&path).map(|()| path) } else { Ok(path) }
    }

    fn hidden_name(&self) -> PathBuf {
        self.folder.join(format!("{UNFINISHED}-{}", self.waiting.len()))
    }

    fn publish(&mut self) -> io::Result<()> {
        if !is_corpus(&self.folder) {
            let draft = self.folder.join(UNFINISHED).with_extension("json");
            let mut file = File::create(&draft)?;
            writeln!(
                file,
                "{{\"format\": \"moveweave corpus\", \"format_version\": {FORMAT_VERSION}}}"
            )?;
            file.sync_all()?;
            fs::rename(draft, self.folder.join(MARKER))?;
        }
        for part in self.waiting.drain(..) {
            self.last_part += 1;
            self.parts += 1;
            fs::rename(part, self.folder.join(format!("part-{:07}.parquet", self.last_part)))?;
        }
        // Not every system can sync a folder; there the rename is as durable as it gets.
        _ = File::open(&self.folder).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Importer {
    /// Leaves nothing of a part that was not finished, nor of a corpus that never began.
    fn drop(&mut self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                _ = fs::remove_file(entry.path());
            }
        }
        if !is_corpus(&self.folder) {
            _ = fs::remove_file(self.folder.join(LOCK));
            if self.made_folder {
                _ = fs::remove_dir(&self.folder);
            }
        }
    }
}

fn names_in(folder: &Path) -> Result<Vec<String>, ReadError> {
    let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into());
    fs::read_dir(folder).and_then(|all| all.map(name).collect()).map_err(ReadError::at(folder))
}

/// A corpus's parts with their numbers, in order.
fn parts_in(folder: &Path) -> Result<BTreeMap<u64, PathBuf>, ReadError> {
    let numbered = |name: String| {
        let number = name.strip_prefix("part-")?.strip_suffix(".parquet")?.parse().ok()?;
        Some((number, folder.join(name)))
    };
    Ok(names_in(folder)?.into_iter().filter_map(numbered).collect())
}

fn damaged(part: &Path, cause: String) -> ReadError {
    ReadError::Corpus {
        path: part.display().to_string(),
        problem: format!("this part is damaged ({cause}); move it away and import its games again"),
    }
}

fn groups_in(part: &Path) -> Result<Vec<RowGroup>, ReadError> {
    match RowGroup::all(&part.display().to_string(), PartFile::Input(part.into())) {
        Ok(groups) => Ok(groups.unwrap_or_default()),
        Err(Stop::Damaged(cause)) => Err(damaged(part, cause)),
        Err(Stop::Fatal(error)) => Err(error),
    }
}

fn fingerprints_in(part: &Path) -> Result<Vec<Fingerprint>, ReadError> {
    let groups = groups_in(part)?.iter().map(RowGroup::fingerprints).collect::<Result<Vec<_>, _>>();
    Ok(groups.map_err(|damage| damaged(part, damage.cause))?.concat())
}

fn properties() -> WriterProperties {
    WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(3).unwrap_or_default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_key_value_metadata(Some(vec![KeyValue::new(
            VERSION_KEY.into(),
            FORMAT_VERSION.to_string(),
        )]))
        .build()
}

/// Unwraps an I/O error, so that a full disk reads as one.
fn plain(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => {
            inner.downcast::<io::Error>().map_or_else(io::Error::other, |error| *error)
        }
        other => io::Error::other(other),
    }
}
