//! The members of tar, zip and 7z archives, as stored.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};

use super::stream::{Forward, Member};
use super::{Depth, Stop, Visitor, settle, unpack};
use crate::ReadError;
use crate::charset::Charset;

/// Old tar files have no magic number, but every one has a checksum.
pub fn is_tar(head: &[u8]) -> bool {
    let Some(block) = head.get(..512) else { return false };
    let written =
        std::str::from_utf8(&block[148..156]).map(|digits| digits.trim_matches([' ', '\0']));
    let sum = || {
        block[..148]
            .iter()
            .chain(&[b' '; 8])
            .chain(&block[156..])
            .map(|&byte| u32::from(byte))
            .sum::<u32>()
    };
    written.is_ok_and(|digits| u32::from_str_radix(digits, 8).is_ok_and(|written| written == sum()))
}

/// Reads one member, and says whether it was damaged.
fn member(
    archive: &str,
    path: &[u8],
    bytes: &mut dyn Read,
    depth: Depth,
    visitor: &mut dyn Visitor,
) -> Result<bool, ReadError> {
    let path = Charset::detect(None, [path]).decode(path);
    let name = format!("{archive}/{}", path.trim_start_matches("./"));
    let outcome = unpack(&name, bytes, None, depth, visitor);
    settle(&name, outcome, visitor)
}

/// A break inside a member has been reported under the member's name already.
fn broke_off(error: impl ToString, inside_member: bool) -> Result<(), Stop> {
    if inside_member { Ok(()) } else { Err(Stop::Damaged(error.to_string())) }
}

pub fn tar(
    name: &str,
    bytes: &mut dyn BufRead,
    depth: Depth,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    let mut archive = tar::Archive::new(Forward::new(bytes));
    // This reads joined archives whole, and reaches the checksum of a compressed one.
    archive.set_ignore_zeros(true);
    let mut was_damaged = false;
    for entry in archive.entries_with_seek()? {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => return broke_off(error, was_damaged),
        };
        if entry.header().entry_type().is_file() {
            let path = entry.path_bytes().into_owned();
            was_damaged = member(
                name,
                &path,
                &mut Member { left: entry.size(), inner: entry },
                depth,
                visitor,
            )?;
        }
    }
    Ok(())
}

pub fn zip(name: &str, file: File, depth: Depth, visitor: &mut dyn Visitor) -> Result<(), Stop> {
    let mut file = BufReader::new(file);
    let mut archive = match zip::ZipArchive::new(&mut file) {
        // A cut archive may end in the directory of one stored inside it.
        Ok(archive) if archive.offset() == 0 => archive,
        _ => return zip_without_directory(name, file, depth, visitor),
    };
    let paths: Vec<Vec<u8>> = archive.file_names_raw().map(<[u8]>::to_vec).collect();
    for (index, path) in paths.iter().enumerate() {
        match archive.by_index(index) {
            Ok(entry) if !entry.is_file() => false,
            Ok(mut entry) => member(name, path, &mut entry, depth, visitor)?,
            Err(error) => settle(
                &format!("{name}/{}", String::from_utf8_lossy(path)),
                broke_off(error, false),
                visitor,
            )?,
        };
    }
    Ok(())
}

/// A cut-off zip has lost its directory, but its members can be read from the front.
fn zip_without_directory(
    name: &str,
    mut file: BufReader<File>,
    depth: Depth,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    file.rewind()?;
    let mut was_damaged = false;
    while let Ok(Some(entry)) = zip::read::read_zipfile_from_stream(&mut file) {
        if entry.is_file() {
            let path = entry.name_raw().to_vec();
            was_damaged = member(
                name,
                &path,
                &mut Member { left: entry.size(), inner: entry },
                depth,
                visitor,
            )?;
        }
    }
    broke_off("the zip directory at its end is missing", was_damaged)
}

pub fn seven_zip(
    name: &str,
    file: File,
    depth: Depth,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    let opened =
        sevenz_rust2::ArchiveReader::new(BufReader::new(file), sevenz_rust2::Password::empty());
    let mut archive = opened
        .map_err(|error| Stop::Damaged(format!("the 7z archive cannot be opened ({error})")))?;
    archive.set_thread_count(1);
    let mut last = Ok(false);
    let walked = archive.for_each_entries(|entry, bytes| {
        if last.is_ok() && !entry.is_directory() {
            last = member(name, entry.name().as_bytes(), bytes, depth, visitor);
        }
        Ok(last.is_ok())
    });
    let was_damaged = last?;
    walked.or_else(|error| broke_off(error, was_damaged))
}
