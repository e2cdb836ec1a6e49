//! Reading of the members of a 7z archive, in the order in which they are stored.

use std::io::{Read, Seek, SeekFrom};

use sevenz_rust2::{ArchiveReader, Error, Password};

use super::unpack::{ArchiveUnpacker, unless_reported};
use super::zip::ENCRYPTED;
use crate::error::FileError;
use crate::limits::MAX_DICTIONARY_LOG;

pub fn read(mut file: impl Read + Seek, mut archive: ArchiveUnpacker<'_>) -> Result<(), FileError> {
    let kibibytes = (memory_limit(file.seek(SeekFrom::End(0))?) >> 10) as usize;
    file.rewind()?;
    let mut reader = ArchiveReader::new_with_memory_limit(file, Password::empty(), kibibytes)
        .map_err(file_error)?;
    reader.set_thread_count(1);
    let mut last = Ok(false);
    let walked = reader.for_each_entries(|entry, bytes| {
        if last.is_ok() && !entry.is_directory() {
            last = archive.read_member(&archive.member_name(entry.name().as_bytes()), bytes);
        }
        Ok(last.is_ok())
    });
    let was_damaged = last?;
    match walked.map_err(file_error) {
        Err(broken @ FileError::Damaged(crate::DamageKind::Broken, _)) => {
            unless_reported(broken, was_damaged)
        }
        other => other,
    }
}

/// Returns the memory that an archive may ask for. PPMd fills all that a header asks for, and
/// 7-Zip's presets ask for more than 256 MiB only if there is that much to pack.
fn memory_limit(archive_bytes: u64) -> u64 {
    archive_bytes.saturating_mul(256).clamp(257 << 20, 1 << MAX_DICTIONARY_LOG)
}

fn file_error(error: Error) -> FileError {
    match error {
        Error::PasswordRequired => FileError::unreadable(ENCRYPTED),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => {
            FileError::unreadable(ENCRYPTED)
        }
        Error::UnsupportedCompressionMethod(method) => {
            FileError::unreadable(format!("it is compressed with {method}; unpack it first"))
        }
        Error::MaxMemLimited { max_kb, actaul_kb } => FileError::unreadable(format!(
            "it needs {} MiB of memory, and the limit for an archive of its size is {}; unpack it \
             first",
            actaul_kb >> 10,
            max_kb >> 10
        )),
        Error::Io(error, _) => {
            FileError::broken(format!("the 7z archive cannot be unpacked: {error}"))
        }
        other => FileError::broken(format!("the 7z archive cannot be unpacked: {other}")),
    }
}
