//! The checksum of a corpus part, which covers every byte of the file.
//!
//! A part embeds its checksum in Parquet's `created_by` field. So it can be checked away from its
//! corpus, and a program that rewrites the file does not copy the checksum.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::str::FromStr;

use moveweave_rules::serde_as_text;
use xxhash_rust::xxh3::Xxh3;

use crate::disk::SharedFileHandle;

const BEFORE_DIGITS: &str = "moveweave version 2 (build xxh3:";
const DIGITS: usize = 32;
/// The checksum lies within this many bytes of the file's end. Only a few bytes per column follow.
const TAIL: u64 = 4096;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Checksum(pub u128);

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for Checksum {
    type Err = std::num::ParseIntError;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        u128::from_str_radix(digits, 16).map(Self)
    }
}

serde_as_text!(Checksum);

pub struct EmbeddedChecksum {
    position: u64,
    digits: Vec<u8>,
}

impl EmbeddedChecksum {
    /// Returns the `created_by` text of a part whose checksum has not been filled in yet.
    pub fn blank() -> String {
        format!("{BEFORE_DIGITS}{})", Checksum::default())
    }

    pub fn find(file: &SharedFileHandle) -> io::Result<Option<Self>> {
        let start = file.length().saturating_sub(TAIL);
        let mut tail = Vec::new();
        file.at(start).read_to_end(&mut tail)?;
        let found = memchr::memmem::rfind(&tail, BEFORE_DIGITS.as_bytes());
        Ok(found.map(|at| at + BEFORE_DIGITS.len()).and_then(|at| {
            Some(Self { position: start + at as u64, digits: tail.get(at..at + DIGITS)?.to_vec() })
        }))
    }

    /// Fills in the checksum of a part that has just been written, and syncs the file to disk.
    pub fn set(path: &Path) -> io::Result<Checksum> {
        let part = SharedFileHandle::open(path)?;
        let embedded = Self::find(&part)?.ok_or(io::ErrorKind::InvalidData)?;
        let checksum = hash(&part, Some(&embedded))?;
        let mut file = File::options().write(true).open(path)?;
        file.seek(SeekFrom::Start(embedded.position))?;
        file.write_all(checksum.to_string().as_bytes())?;
        file.sync_all().map(|()| checksum)
    }
}

/// Computes a part's checksum. Returns `None` if the part embeds a different one.
pub fn measure(file: &SharedFileHandle) -> io::Result<Option<Checksum>> {
    let embedded = EmbeddedChecksum::find(file)?;
    let checksum = hash(file, embedded.as_ref())?;
    let agrees = embedded.is_none_or(|it| it.digits == checksum.to_string().as_bytes());
    Ok(agrees.then_some(checksum))
}

/// Hashes all bytes of a file except the digits of its embedded checksum.
fn hash(file: &SharedFileHandle, embedded: Option<&EmbeddedChecksum>) -> io::Result<Checksum> {
    let end = embedded.map_or(file.length(), |embedded| embedded.position);
    let mut bytes = file.at(0).take(end).chain(file.at(end + DIGITS as u64));
    let mut hasher = Xxh3::new();
    let mut buffer = vec![0; 128 << 10];
    loop {
        match bytes.read(&mut buffer)? {
            0 => return Ok(Checksum(hasher.digest128())),
            length => hasher.update(&buffer[..length]),
        }
    }
}
