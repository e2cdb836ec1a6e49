//! Opening and verifying a part of a corpus, and reading its row groups.

use std::io;
use std::sync::Arc;

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use super::checksum::{self, EmbeddedChecksum};
use super::columns::{DecodeError, RowGroupDecoder, StoredRowGroup};
use super::fingerprint::{Fingerprint, fingerprint};
use super::manifest::{CHANGED, accept_version};
use super::{FileCorpusMembership, VERSION_KEY, annotations};
use crate::disk::{SharedFileHandle, catch_panic};
use crate::error::FileError;
use crate::{DamageKind, FileDamage, GameRecord, NeededFields};

struct CorpusPartReader {
    name: String,
    file: SharedFileHandle,
    metadata: ParquetMetaData,
    /// The kind of damage to report if this part turns out to be damaged.
    fault: DamageKind,
    /// Whether the part's bytes have matched a checksum.
    is_verified: bool,
    /// The number of imports before the one that wrote this part.
    import: u16,
    format_version: u64,
}

#[derive(PartialEq, Eq)]
enum ChecksumSource {
    Embedded,
    /// The checksum is only in the manifest, as the part was written in format 1.
    Listed,
    Unknown,
}

impl ChecksumSource {
    /// Verifies a file against the checksums that it has, and fails if one does not match.
    fn of(file: &SharedFileHandle, membership: &FileCorpusMembership) -> io::Result<Self> {
        let listed = match membership {
            FileCorpusMembership::Listed { checksums, .. } => Some(checksums),
            _ => None,
        };
        let source = match (EmbeddedChecksum::find(file)?, listed) {
            (Some(_), _) => Self::Embedded,
            (None, Some(_)) => Self::Listed,
            (None, None) => return Ok(Self::Unknown),
        };
        match checksum::measure(file)? {
            Some(measured) if listed.is_none_or(|listed| listed.contains(&measured)) => Ok(source),
            _ => Err(io::Error::other(CHANGED)),
        }
    }
}

/// A few thousand games of a corpus part, which one thread can decode on its own.
pub struct RowGroup {
    part: Arc<CorpusPartReader>,
    index: usize,
}

impl RowGroup {
    /// Returns the row groups of a Parquet file, or `None` if it is not a part of a corpus.
    pub fn all(
        name: &str,
        file: &SharedFileHandle,
        membership: &FileCorpusMembership,
    ) -> Result<Option<Vec<Self>>, FileError> {
        let is_member = *membership != FileCorpusMembership::None;
        let fault = if is_member { DamageKind::BrokenCorpus } else { DamageKind::Broken };
        let damaged = |cause: String| FileError::Damaged(fault, cause);

        let source =
            ChecksumSource::of(file, membership).map_err(|error| damaged(error.to_string()))?;

        let metadata =
            catch_panic(|| ParquetMetaDataReader::new().parse_and_finish(file)).map_err(damaged)?;
        let version = metadata_value(&metadata, VERSION_KEY).and_then(|text| text.parse().ok());
        let writer = metadata.file_metadata().created_by().unwrap_or_default();
        // Another program that rewrites a part keeps its version, but makes an ordinary table.
        let is_first_format = version == Some(1) && (is_member || writer.starts_with("parquet-rs"));
        accept_version(name, version.unwrap_or(0))?;
        if source != ChecksumSource::Embedded && !is_first_format {
            let not_a_part = || Err(damaged("it is not part of a corpus".into()));
            return if is_member { not_a_part() } else { Ok(None) };
        }

        let count = metadata.num_row_groups();
        let is_verified = source != ChecksumSource::Unknown;
        let part = Arc::new(CorpusPartReader {
            name: name.into(),
            file: file.clone(),
            metadata,
            fault,
            is_verified,
            import: membership.import(name),
            format_version: version.unwrap_or(1),
        });
        Ok(Some((0..count).map(|index| Self { part: part.clone(), index }).collect()))
    }

    pub(super) fn format_version(&self) -> u64 {
        self.part.format_version
    }

    pub fn games(&self) -> u64 {
        self.stored().rows() as u64
    }

    /// Returns the number of moves in the group, if that is known without reading them.
    pub fn moves(&self) -> Option<u64> {
        self.stored().moves().filter(|_| self.part.is_verified)
    }

    /// Passes each game to `receive`, with at least the given fields filled in.
    pub fn read(
        &self,
        fields: NeededFields,
        receive: &mut dyn FnMut(GameRecord),
    ) -> Result<(), FileDamage> {
        if self.part.is_verified {
            let mut take = |record| {
                receive(record);
                false
            };
            return self.any(fields, &mut take).map(drop);
        }
        // The moves were checked at import; the fingerprints show that they are still those moves.
        let records = self.decode(|stored| {
            let mut columns = RowGroupDecoder::read(stored, NeededFields::ALL)?;
            let checked = stored.fingerprints()?.into_iter().enumerate().map(|(row, stated)| {
                let record = columns.record(row)?;
                let is_intact = fingerprint(&record.game) == stated;
                is_intact.then_some(record).ok_or("a game does not match its fingerprint".into())
            });
            checked.collect::<Result<Vec<_>, _>>()
        })?;
        records.into_iter().for_each(receive);
        Ok(())
    }

    /// Returns whether any game passes a test. Only the given fields are read.
    pub fn any(
        &self,
        fields: NeededFields,
        passes: &mut dyn FnMut(GameRecord) -> bool,
    ) -> Result<bool, FileDamage> {
        let mut columns = self.decode(|stored| RowGroupDecoder::read(stored, fields))?;
        for row in 0..self.stored().rows() {
            if passes(columns.record(row).map_err(|cause| self.damage(cause.to_string()))?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn fingerprints(&self) -> Result<Vec<Fingerprint>, FileDamage> {
        self.decode(|stored| stored.fingerprints())
    }

    fn stored(&self) -> StoredRowGroup<'_> {
        let CorpusPartReader { file, metadata, import, .. } = &*self.part;
        let annotations = metadata_value(metadata, &annotations::key(self.index)).unwrap_or("");
        StoredRowGroup {
            file,
            group: metadata.row_group(self.index),
            import: *import,
            annotations,
            format_version: self.format_version(),
        }
    }

    fn decode<T>(
        &self,
        read: impl FnOnce(StoredRowGroup<'_>) -> Result<T, DecodeError>,
    ) -> Result<T, FileDamage> {
        catch_panic(|| read(self.stored())).map_err(|cause| self.damage(cause))
    }

    fn damage(&self, cause: String) -> FileDamage {
        let cause = format!("row group {}: {cause}", self.index);
        FileDamage { file: self.part.name.clone(), fault: self.part.fault, cause }
    }
}

fn metadata_value<'a>(metadata: &'a ParquetMetaData, key: &str) -> Option<&'a str> {
    let entries = metadata.file_metadata().key_value_metadata()?;
    entries.iter().find(|entry| entry.key == key)?.value.as_deref()
}
