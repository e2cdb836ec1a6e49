//! Writing one part under a hidden name.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

use super::checksum::Seal;
use super::fingerprint::{self, Fingerprint};
use super::manifest::Part;
use super::{FORMAT_VERSION, GameColumns, VERSION_KEY, columns};
use crate::{Batch, Record};

const GROUP_GAMES: usize = 4096;
const PART_GROUPS: usize = 32;

pub struct PartWriter {
    path: PathBuf,
    writer: ArrowWriter<File>,
    group: Batch,
    fingerprints: Vec<Fingerprint>,
}

/// A whole part that still has its hidden name.
pub struct Draft {
    pub path: PathBuf,
    /// It has no name yet.
    pub part: Part,
}

impl PartWriter {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let schema = GameColumns(&[]).to_batch().schema();
        let writer = ArrowWriter::try_new(File::create_new(&path)?, schema, Some(properties()));
        Ok(Self {
            path,
            writer: writer.map_err(io_error)?,
            group: Batch::of(GROUP_GAMES),
            fingerprints: Vec::new(),
        })
    }

    pub fn push(&mut self, record: &Record) -> io::Result<()> {
        self.group.push(record).map_or(Ok(()), |records| self.write_group(&records))
    }

    pub fn is_full(&self) -> bool {
        self.writer.flushed_row_groups().len() >= PART_GROUPS
    }

    pub fn finish(mut self) -> io::Result<(Draft, Vec<Fingerprint>)> {
        let rest = self.group.take();
        if !rest.is_empty() {
            self.write_group(&rest)?;
        }
        let bytes = self.writer.into_inner().map_err(io_error)?.metadata()?.len();
        let part = Part {
            name: String::new(),
            format_version: FORMAT_VERSION,
            games: self.fingerprints.len() as u64,
            bytes,
            checksum: Seal::set(&self.path)?,
            fingerprints: fingerprint::sum(&self.fingerprints),
        };
        Ok((Draft { path: self.path, part }, self.fingerprints))
    }

    fn write_group(&mut self, records: &[Record]) -> io::Result<()> {
        let batch = GameColumns(records).to_batch();
        let fingerprints =
            columns::fingerprints(&batch).map_err(|error| io::Error::other(error.to_string()))?;
        self.fingerprints.extend(fingerprints);
        self.writer.write(&batch).and_then(|()| self.writer.flush()).map_err(io_error)
    }
}

fn properties() -> WriterProperties {
    let version = KeyValue::new(VERSION_KEY.into(), FORMAT_VERSION.to_string());
    WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(3).unwrap_or_default()))
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_key_value_metadata(Some(vec![version]))
        .set_created_by(Seal::blank())
        .build()
}

/// Unwraps an I/O error, so that a full disk reads as one.
fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(inner) => {
            inner.downcast::<io::Error>().map_or_else(io::Error::other, |error| *error)
        }
        other => io::Error::other(other),
    }
}
