//! The members of a 7z archive, as stored.

use std::io::{Read, Seek, SeekFrom};

use sevenz_rust2::{ArchiveReader, Error, Password};

use super::unpack::{Place, broke_off, member, member_name};
use super::zip::ENCRYPTED;
use super::{Stop, Visitor};
use crate::limits::MAX_DICTIONARY_LOG;

pub fn read(
    name: &str,
    mut file: impl Read + Seek,
    place: Place<'_>,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    let kibibytes = (memory_limit(file.seek(SeekFrom::End(0))?) >> 10) as usize;
    file.rewind()?;
    let mut archive =
        ArchiveReader::new_with_memory_limit(file, Password::empty(), kibibytes).map_err(stop)?;
    archive.set_thread_count(1);
    let mut last = Ok(false);
    let walked = archive.for_each_entries(|entry, bytes| {
        if last.is_ok() && !entry.is_directory() {
            last = member(&member_name(name, entry.name().as_bytes()), bytes, place, visitor);
        }
        Ok(last.is_ok())
    });
    let was_damaged = last?;
    match walked.map_err(stop) {
        Err(broken @ Stop::Fault(crate::DamageKind::Broken, _)) => broke_off(broken, was_damaged),
        other => other,
    }
}

/// PPMd fills all the memory that a header asks for. 7-Zip's presets ask for 256 MiB at most, and
/// for more only if there is that much to pack.
fn memory_limit(archive_bytes: u64) -> u64 {
    archive_bytes.saturating_mul(256).clamp(257 << 20, 1 << MAX_DICTIONARY_LOG)
}

fn stop(error: Error) -> Stop {
    match error {
        Error::PasswordRequired => Stop::unreadable(ENCRYPTED),
        Error::UnsupportedCompressionMethod(method) if method.contains("AES") => {
            Stop::unreadable(ENCRYPTED)
        }
        Error::UnsupportedCompressionMethod(method) => {
            Stop::unreadable(format!("it is compressed with {method}; unpack it first"))
        }
        Error::MaxMemLimited { max_kb, actaul_kb } => Stop::unreadable(format!(
            "it asks for {} MiB of memory, and one of its size may have {}; unpack it first",
            actaul_kb >> 10,
            max_kb >> 10
        )),
        Error::Io(error, _) => Stop::broken(format!("the 7z archive cannot be unpacked: {error}")),
        other => Stop::broken(format!("the 7z archive cannot be unpacked: {other}")),
    }
}
