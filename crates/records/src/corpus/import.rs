//! Extending a corpus. A part is written under a hidden name and renamed when it is whole, so a
//! corpus is valid at every moment.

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
        let failed = ReadError::at(folder);
        let made_folder = !folder.exists();
        fs::create_dir_all(folder).map_err(&failed)?;
        let names = || -> io::Result<Vec<String>> {
            fs::read_dir(folder)?
                .map(|entry| Ok(entry?.file_name().to_string_lossy().into()))
                .collect()
        };
        let is_foreign = names()
            .map_err(&failed)?
            .iter()
            .any(|name| name != LOCK && !name.starts_with(UNFINISHED));
        if is_foreign && !is_corpus(folder) {
            let problem =
                "this folder holds other files and is not a corpus; choose a new or empty one"
                    .into();
            return Err(ReadError::Corpus { path: folder.display().to_string(), problem });
        }
        check_version(folder)?;
        let lock =
            File::options().create(true).append(true).open(folder.join(LOCK)).map_err(&failed)?;
        lock.lock().map_err(&failed)?;
        if !folder.join(LOCK).exists() {
            // The import that held the lock failed before its first part, and cleared the folder away.
            return Self::open(folder);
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
        for name in names().map_err(&failed)? {
            if let Some(number) = name
                .strip_prefix("part-")
                .and_then(|name| name.strip_suffix(".parquet")?.parse().ok())
            {
                importer.last_part = importer.last_part.max(number);
                importer.learn_part(&folder.join(name))?;
            }
        }
        Ok(importer)
    }

    fn learn_part(&mut self, path: &Path) -> Result<(), ReadError> {
        let name = path.display().to_string();
        let damaged = |cause| ReadError::Corpus {
            path: name.clone(),
            problem: format!(
                "this part is damaged ({cause}); move it away and import its games again"
            ),
        };
        let groups =
            RowGroup::all(&name, PartFile::Input(path.into())).map_err(|stop| match stop {
                Stop::Damaged(cause) => damaged(cause),
                Stop::Fatal(error) => error,
            })?;
        for group in groups.unwrap_or_default() {
            for fingerprint in group.fingerprints().map_err(|damage| damaged(damage.cause))? {
                *self.held.entry(fingerprint).or_default() += 1;
                self.games_before += 1;
            }
        }
        self.parts += 1;
        Ok(())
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
        if !self.group.is_empty() {
            self.write_group()?;
        }
        self.close_part()?;
        self.publish().map(|()| self.last_part)
    }

    fn write_group(&mut self) -> io::Result<()> {
        let batch = GameColumns(&std::mem::take(&mut self.group)).to_batch();
        self.group_bytes = 0;
        let writer = match &mut self.writer {
            Some(writer) => writer,
            None => {
                let file = File::create(self.unfinished())?;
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
        let Some(writer) = self.writer.take() else { return Ok(()) };
        writer.into_inner().map_err(plain)?.sync_all()?;
        self.waiting.push(self.unfinished());
        if self.hold_parts { Ok(()) } else { self.publish() }
    }

    fn unfinished(&self) -> PathBuf {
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
