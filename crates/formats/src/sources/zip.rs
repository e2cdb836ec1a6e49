//! The members of a zip archive, as its directory lists them.

use std::io::{Read, Seek, SeekFrom};

use zip::ZipReadOptions;
use zip::read::{ArchiveOffset, Config};
use zip::result::ZipError;
// `ZipArchive` keeps one member of each name, and servers give many games the same.
use zip::unstable::read::ZipIterable;

use super::stream::Member;
use super::unpack::{Place, broke_off, member, member_name};
use super::{Stop, Visitor, settle};

pub const SPLIT: &str = "it is part of a split zip archive; join that with `zip -s 0` first";
pub const ENCRYPTED: &str = "it is encrypted and needs a password; unpack it first";

pub fn read(
    name: &str,
    mut file: impl Read + Seek,
    place: Place<'_>,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    let mut unclaimed_bytes = file.seek(SeekFrom::End(0))?;
    // A cut archive may end in the directory of one stored inside it, which an offset would fit.
    let config = Config { archive_offset: ArchiveOffset::Known(0) };
    let Ok(mut archive) = ZipIterable::try_new(&mut file, config) else {
        return read_without_directory(name, file, place, visitor);
    };
    let entries = archive.files().map_err(stop)?;
    let mut is_encrypted = false;
    let mut last_listing = 0;
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(stop)?;
        unclaimed_bytes = unclaimed_bytes
            .checked_sub(entry.compressed_size())
            .ok_or_else(|| Stop::broken("its members claim more bytes than it has"))?;
        last_listing = entry.central_header_start();
        is_encrypted |= entry.encrypted();
        if !entry.is_file() || entry.encrypted() {
            continue;
        }
        let name = member_name(name, entry.name_raw());
        match entry.with_reader(entries.reader_mut(), ZipReadOptions::new()) {
            Ok(mut bytes) => member(&name, &mut bytes, place, visitor)?,
            Err(error) => settle(&name, Err(stop(error)), visitor)?,
        };
    }
    if is_encrypted {
        Err(Stop::unreadable(ENCRYPTED))
    } else if last_listing > 0 && has_member_after(entries.reader_mut(), last_listing)? {
        Err(Stop::unreadable(
            "another zip archive is joined to its end; give each as a file of its own",
        ))
    } else {
        Ok(())
    }
}

fn has_member_after(file: &mut (impl Read + Seek), offset: u64) -> std::io::Result<bool> {
    /// A listing and the end of the directory, with their longest names and comments.
    const TAIL: u64 = 4 << 16;
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(TAIL).read_to_end(&mut tail)?;
    let end = memchr::memmem::find(&tail, b"PK\x05\x06").unwrap_or(tail.len());
    Ok(memchr::memmem::find(&tail[end..], b"PK\x03\x04").is_some())
}

/// A cut-off zip has lost its directory, but its members can be read from the front.
fn read_without_directory(
    name: &str,
    mut file: impl Read + Seek,
    place: Place<'_>,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    file.rewind()?;
    let mut was_damaged = false;
    while let Ok(Some(entry)) = zip::read::read_zipfile_from_stream(&mut file) {
        if entry.is_file() {
            let name = member_name(name, entry.name_raw());
            was_damaged =
                member(&name, &mut Member { left: entry.size(), inner: entry }, place, visitor)?;
        }
    }
    broke_off(Stop::broken("the zip directory at its end is missing"), was_damaged)
}

fn stop(error: ZipError) -> Stop {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Stop::unreadable(format!("{error}; unpack it first"))
        }
        ZipError::Io(error) => error.into(),
        other => Stop::broken(other),
    }
}
