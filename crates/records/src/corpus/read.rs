//! Opening a part of a corpus.

use std::io;
use std::sync::Arc;

use arrow_array::RecordBatch;
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};

use super::checksum::{self, Seal};
use super::columns::{self, Failure};
use super::fingerprint::Fingerprint;
use super::{CHANGED, Membership, VERSION_KEY, accept_version};
use crate::damage::Stop;
use crate::disk::{SharedFile, guarded};
use crate::{Damage, Fault, Record};

struct OpenPart {
    name: String,
    file: SharedFile,
    metadata: ArrowReaderMetadata,
    /// What it means if this part turns out to be damaged.
    fault: Fault,
    /// Whether its bytes have matched a checksum.
    is_verified: bool,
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
        let listed =
            if let Membership::Listed(checksum) = membership { Some(*checksum) } else { None };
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
        let fault = if is_member { Fault::BrokenCorpus } else { Fault::Broken };
        let damaged = |cause: String| Stop::Fault(fault, cause);

        let integrity =
            Integrity::of(file, membership).map_err(|error| damaged(error.to_string()))?;

        let plain = guarded(|| ArrowReaderMetadata::load(file, ArrowReaderOptions::new()))
            .map_err(damaged)?;
        let stated = plain.metadata().file_metadata();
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

        let options = ArrowReaderOptions::new()
            .with_schema(Arc::new(columns::with_move_dictionaries(plain.schema())));
        let metadata = guarded(|| ArrowReaderMetadata::try_new(plain.metadata().clone(), options))
            .map_err(damaged)?;
        let count = metadata.metadata().num_row_groups();
        let is_verified = integrity != Integrity::Unknown;
        let part = Arc::new(OpenPart {
            name: name.into(),
            file: file.clone(),
            metadata,
            fault,
            is_verified,
        });
        Ok(Some((0..count).map(|index| Self { part: part.clone(), index }).collect()))
    }

    pub fn read(&self) -> Result<Vec<Record>, Damage> {
        self.decode(None, |batch| columns::records(batch, self.part.is_verified))
    }

    pub fn fingerprints(&self) -> Result<Vec<Fingerprint>, Damage> {
        self.decode(Some("fingerprint"), columns::fingerprints)
    }

    fn decode<T>(
        &self,
        only: Option<&str>,
        convert: impl Fn(&RecordBatch) -> Result<Vec<T>, Failure>,
    ) -> Result<Vec<T>, Damage> {
        let OpenPart { name, file, metadata, fault, .. } = &*self.part;
        let decode = || -> Result<Vec<T>, Failure> {
            let builder =
                ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), metadata.clone());
            let columns = only.map_or(ProjectionMask::all(), |name| {
                ProjectionMask::columns(builder.parquet_schema(), [name])
            });
            let mut rows = Vec::new();
            for batch in
                builder.with_row_groups(vec![self.index]).with_projection(columns).build()?
            {
                rows.extend(convert(&batch?)?);
            }
            Ok(rows)
        };
        guarded(decode).map_err(|cause| Damage {
            file: name.clone(),
            fault: *fault,
            cause: format!("row group {}: {cause}", self.index),
        })
    }
}
