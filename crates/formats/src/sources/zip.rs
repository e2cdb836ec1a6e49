//! Reading of the members of a zip archive, in the order of its directory.

use std::io::{Read, Seek, SeekFrom};

use zip::ZipReadOptions;
use zip::read::{ArchiveOffset, Config};
use zip::result::ZipError;
// `ZipArchive` keeps only one member of each name, and servers give many games the same name.
use zip::unstable::read::ZipIterable;

use super::stream::ArchiveMemberReader;
use super::unpack::{ArchiveUnpacker, unless_reported};
use crate::error::FileError;

pub const SPLIT: &str = "it is part of a split zip archive; join that with `zip -s 0` first";
pub const ENCRYPTED: &str = "it is encrypted and needs a password; unpack it first";
const JOINED: &str = "another zip archive is joined to its end; give each as a file of its own";

pub fn read(mut file: impl Read + Seek, mut archive: ArchiveUnpacker<'_>) -> Result<(), FileError> {
    let mut unclaimed_bytes = file.seek(SeekFrom::End(0))?;
    // A cut-off archive may end in the directory of a nested one, which a guessed offset would fit.
    let config = Config { archive_offset: ArchiveOffset::Known(0) };
    let Ok(mut directory) = ZipIterable::try_new(&mut file, config) else {
        return read_from_front(file, archive);
    };
    let entries = directory.files().map_err(file_error)?;
    let mut is_encrypted = false;
    let mut last_listing = 0;
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(file_error)?;
        unclaimed_bytes = unclaimed_bytes
            .checked_sub(entry.compressed_size())
            .ok_or_else(|| FileError::broken("its members claim more bytes than it has"))?;
        last_listing = entry.central_header_start();
        is_encrypted |= entry.encrypted();
        if !entry.is_file() || entry.encrypted() {
            continue;
        }
        let name = archive.member_name(entry.name_raw());
        match entry.with_reader(entries.reader_mut(), ZipReadOptions::new()) {
            Ok(mut bytes) => _ = archive.read_member(&name, &mut bytes)?,
            Err(error) => archive.refuse_member(&name, file_error(error))?,
        }
    }
    if is_encrypted {
        Err(FileError::unreadable(ENCRYPTED))
    } else if last_listing > 0 && has_member_after(entries.reader_mut(), last_listing)? {
        Err(FileError::unreadable(JOINED))
    } else {
        Ok(())
    }
}

fn has_member_after(file: &mut (impl Read + Seek), offset: u64) -> std::io::Result<bool> {
    /// The most bytes in a directory entry and the directory's end, with names and comments.
    const TAIL: u64 = 4 << 16;
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(TAIL).read_to_end(&mut tail)?;
    let end = memchr::memmem::find(&tail, b"PK\x05\x06").unwrap_or(tail.len());
    Ok(memchr::memmem::find(&tail[end..], b"PK\x03\x04").is_some())
}

/// Reads the members of a zip archive from the front, for a cut-off one that lost its directory.
fn read_from_front(
    mut file: impl Read + Seek,
    mut archive: ArchiveUnpacker<'_>,
) -> Result<(), FileError> {
    file.rewind()?;
    let mut was_damaged = false;
    while let Ok(Some(entry)) = zip::read::read_zipfile_from_stream(&mut file) {
        if entry.is_file() {
            let name = archive.member_name(entry.name_raw());
            let mut bytes = ArchiveMemberReader { left: entry.size(), inner: entry };
            was_damaged = archive.read_member(&name, &mut bytes)?;
        }
    }
    unless_reported(FileError::broken("the zip directory at its end is missing"), was_damaged)
}

fn file_error(error: ZipError) -> FileError {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            FileError::unreadable(format!("{error}; unpack it first"))
        }
        ZipError::Io(error) => error.into(),
        other => FileError::broken(other),
    }
}
