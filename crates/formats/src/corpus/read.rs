//! Opening a part of a corpus.

use std::io;
use std::sync::Arc;

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use super::checksum::{self, Seal};
use super::columns::{Columns, Failure, Stored};
use super::fingerprint::{Fingerprint, fingerprint};
use super::{CHANGED, Membership, VERSION_KEY, accept_version, annotations};
use crate::damage::Stop;
use crate::disk::{SharedFile, guarded};
use crate::{DamageKind, FileDamage, NeededFields, Record};

struct OpenPart {
    name: String,
    file: SharedFile,
    metadata: ParquetMetaData,
    /// What it means if this part turns out to be damaged.
    fault: DamageKind,
    /// Whether its bytes have matched a checksum.
    is_verified: bool,
    /// How many imports came before the one that wrote it.
    import: u16,
}

/// What shows that a file's bytes are those that were written.
#[derive(PartialEq, Eq)]
enum Integrity {
    Sealed,
    /// Only its corpus does, as it was written in format 1.
    Listed,
    Unknown,
}

impl Integrity {
    /// Fails if a checksum does not match.
    fn of(file: &SharedFile, membership: &Membership) -> io::Result<Self> {
        let listed = if let Membership::Listed { checksum, .. } = membership {
            Some(*checksum)
        } else {
            None
        };
        let integrity = match (Seal::find(file)?, listed) {
            (Some(_), _) => Self::Sealed,
            (None, Some(_)) => Self::Listed,
            (None, None) => return Ok(Self::Unknown),
        };
        match checksum::measure(file)? {
            Some(measured) if listed.is_none_or(|listed| listed == measured) => Ok(integrity),
            _ => Err(io::Error::other(CHANGED)),
        }
    }
}

/// Some thousand games of a part, which one thread can decode alone.
pub struct RowGroup {
    part: Arc<OpenPart>,
    index: usize,
}

impl RowGroup {
    /// The row groups of a Parquet file, or `None` if it is not a part of a corpus.
    pub fn all(
        name: &str,
        file: &SharedFile,
        membership: &Membership,
    ) -> Result<Option<Vec<Self>>, Stop> {
        let is_member = *membership != Membership::None;
        let fault = if is_member { DamageKind::BrokenCorpus } else { DamageKind::Broken };
        let damaged = |cause: String| Stop::Fault(fault, cause);

        let integrity =
            Integrity::of(file, membership).map_err(|error| damaged(error.to_string()))?;

        let metadata =
            guarded(|| ParquetMetaDataReader::new().parse_and_finish(file)).map_err(damaged)?;
        let stated = metadata.file_metadata();
        let mut entries = stated.key_value_metadata().into_iter().flatten();
        let version = entries
            .find(|entry| entry.key == VERSION_KEY)
            .and_then(|entry| entry.value.as_ref()?.parse().ok());
        // A program that rewrites a part keeps its version. What it made is a table like any other.
        let is_first_format = version == Some(1)
            && (is_member
                || stated.created_by().is_some_and(|name| name.starts_with("parquet-rs")));
        accept_version(name, version.unwrap_or(0))?;
        if integrity != Integrity::Sealed && !is_first_format {
            return if is_member {
                Err(damaged("it is no part of a corpus".into()))
            } else {
                Ok(None)
            };
        }

        let count = metadata.num_row_groups();
        let is_verified = integrity != Integrity::Unknown;
        let part = Arc::new(OpenPart {
            name: name.into(),
            file: file.clone(),
            metadata,
            fault,
            is_verified,
            import: membership.import(name),
        });
        Ok(Some((0..count).map(|index| Self { part: part.clone(), index }).collect()))
    }

    pub fn games(&self) -> u64 {
        self.stored().rows() as u64
    }

    /// Its moves, if they are known without reading them.
    pub fn moves(&self) -> Option<u64> {
        self.stored().moves().filter(|_| self.part.is_verified)
    }

    /// Gives `receive` each game, with at least these fields.
    pub fn read(
        &self,
        fields: NeededFields,
        receive: &mut dyn FnMut(Record),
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
            let mut columns = Columns::read(stored, NeededFields::ALL)?;
            let checked = stored.fingerprints()?.into_iter().enumerate().map(|(row, stated)| {
                let record = columns.record(row)?;
                let is_sound = fingerprint(&record.game) == stated;
                is_sound.then_some(record).ok_or("a game does not match its fingerprint".into())
            });
            checked.collect::<Result<Vec<_>, _>>()
        })?;
        records.into_iter().for_each(receive);
        Ok(())
    }

    /// Whether some game, of which only these fields are read, passes a test.
    pub fn any(
        &self,
        fields: NeededFields,
        passes: &mut dyn FnMut(Record) -> bool,
    ) -> Result<bool, FileDamage> {
        let mut columns = self.decode(|stored| Columns::read(stored, fields))?;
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

    fn stored(&self) -> Stored<'_> {
        Stored {
            file: &self.part.file,
            group: self.part.metadata.row_group(self.index),
            import: self.part.import,
            annotations: annotations::stored_digits(&self.part.metadata, self.index),
        }
    }

    fn decode<T>(
        &self,
        read: impl FnOnce(Stored<'_>) -> Result<T, Failure>,
    ) -> Result<T, FileDamage> {
        guarded(|| read(self.stored())).map_err(|cause| self.damage(cause))
    }

    fn damage(&self, cause: String) -> FileDamage {
        let cause = format!("row group {}: {cause}", self.index);
        FileDamage { file: self.part.name.clone(), fault: self.part.fault, cause }
    }
}
