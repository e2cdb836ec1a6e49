//! The checksum of a part, which covers every byte of it.
//!
//! A part carries it as a seal, in the name of the program that wrote the file. So it can be
//! checked away from its corpus, and a program that rewrites the file does not copy the seal.

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::str::FromStr;

use moveweave_rules::serde_as_text;
use xxhash_rust::xxh3::Xxh3;

use crate::disk::SharedFile;

const BEFORE_DIGITS: &str = "moveweave version 2 (build xxh3:";
const DIGITS: usize = 32;
/// The seal is within this many bytes of the end: only a few for each column follow it.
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

/// Where a file's seal is, and what it says.
pub struct Seal {
    position: u64,
    digits: Vec<u8>,
}

impl Seal {
    /// What a part names as its writer until it is sealed.
    pub fn blank() -> String {
        format!("{BEFORE_DIGITS}{})", Checksum::default())
    }

    pub fn find(file: &SharedFile) -> io::Result<Option<Self>> {
        let start = file.length().saturating_sub(TAIL);
        let mut tail = Vec::new();
        file.at(start).read_to_end(&mut tail)?;
        let found = memchr::memmem::rfind(&tail, BEFORE_DIGITS.as_bytes());
        Ok(found.map(|at| at + BEFORE_DIGITS.len()).and_then(|at| {
            Some(Self { position: start + at as u64, digits: tail.get(at..at + DIGITS)?.to_vec() })
        }))
    }

    /// Seals a part that has just been written, and makes it durable.
    pub fn set(path: &Path) -> io::Result<Checksum> {
        let part = SharedFile::open(path)?;
        let seal = Self::find(&part)?.ok_or(io::ErrorKind::InvalidData)?;
        let checksum = hash(&part, Some(&seal))?;
        let mut file = File::options().write(true).open(path)?;
        file.seek(SeekFrom::Start(seal.position))?;
        file.write_all(checksum.to_string().as_bytes())?;
        file.sync_all().map(|()| checksum)
    }
}

/// A part's checksum, or `None` if it has a seal that says otherwise.
pub fn measure(file: &SharedFile) -> io::Result<Option<Checksum>> {
    let seal = Seal::find(file)?;
    let checksum = hash(file, seal.as_ref())?;
    Ok(seal.is_none_or(|seal| seal.digits == checksum.to_string().as_bytes()).then_some(checksum))
}

/// Of all bytes but the seal's own digits.
fn hash(file: &SharedFile, seal: Option<&Seal>) -> io::Result<Checksum> {
    let end = seal.map_or(file.length(), |seal| seal.position);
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
