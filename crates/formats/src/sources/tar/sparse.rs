//! Sparse tar members in the POSIX format, which `bsdtar` writes and the `tar` crate cannot read.

use std::io::{self, BufRead, BufReader, Read};

use tar::PaxExtensions;

use crate::error::FileError;
use crate::limits::{MAX_MEMBER_HEADER_BYTES, MAX_PADDING_BYTES};

const BLOCK: u64 = 512;

pub fn too_many_holes() -> FileError {
    let most = MAX_PADDING_BYTES >> 30;
    FileError::unreadable(format!("it is sparse, with more than {most} GiB of holes"))
}

#[derive(Default)]
pub struct PaxSparseAttributes {
    pub name: Option<Vec<u8>>,
    size: u64,
    /// The offset and length of each data segment. From version 1 on, these precede the data.
    map: Option<Vec<u64>>,
}

impl PaxSparseAttributes {
    pub fn of(attributes: PaxExtensions<'_>) -> Option<Self> {
        let mut sparse = None::<Self>;
        for attribute in attributes.flatten() {
            let Some(key) = attribute.key_bytes().strip_prefix(b"GNU.sparse.") else { continue };
            let sparse = sparse.get_or_insert_default();
            // A number that cannot be parsed becomes `u64::MAX`, which no file fits.
            let texts = attribute.value().unwrap_or("").split(',');
            let numbers = texts.map(|text| text.parse().unwrap_or(u64::MAX));
            match key {
                b"name" => sparse.name = Some(attribute.value_bytes().into()),
                b"size" | b"realsize" => sparse.size = numbers.max().unwrap_or(0),
                b"map" | b"offset" | b"numbytes" => {
                    sparse.map.get_or_insert_default().extend(numbers)
                }
                _ => {}
            }
        }
        sparse
    }

    /// Returns a reader of the original file, with NUL bytes in its holes.
    pub fn fill(self, stored: impl Read) -> Result<impl Read, FileError> {
        let mut stored = BufReader::new(stored);
        let map = self.map.map_or_else(|| read_map(&mut stored), Ok)?;
        let mut segments = Vec::new();
        let mut end = 0;
        for pair in map.chunks_exact(2).chain([&[self.size, 0][..]]) {
            let hole = pair[0].checked_sub(end).ok_or_else(bad_map)?;
            end = pair[0].checked_add(pair[1]).ok_or_else(bad_map)?;
            segments.push(SparseFileSegment { hole, data: pair[1] });
        }
        if segments.iter().map(|segment| segment.hole).sum::<u64>() > MAX_PADDING_BYTES {
            return Err(too_many_holes());
        }
        segments.reverse();
        Ok(SparseFileReader { stored, segments })
    }
}

fn bad_map() -> io::Error {
    io::Error::other("the map of its holes cannot be read")
}

/// Reads a map of version 1: a count and that many pairs, one number per line, padded to a block.
fn read_map(stored: &mut impl BufRead) -> io::Result<Vec<u64>> {
    let mut text = stored.take(MAX_MEMBER_HEADER_BYTES);
    let mut next = || {
        let mut line = String::new();
        text.read_line(&mut line)?;
        line.trim_end().parse::<u64>().map_err(|_| bad_map())
    };
    let pairs = next()?;
    let map = (0..pairs.saturating_mul(2)).map(|_| next()).collect::<io::Result<_>>()?;
    let length = MAX_MEMBER_HEADER_BYTES - text.limit();
    io::copy(&mut stored.take(length.next_multiple_of(BLOCK) - length), &mut io::sink())?;
    Ok(map)
}

struct SparseFileSegment {
    hole: u64,
    data: u64,
}

struct SparseFileReader<R> {
    stored: R,
    /// The segments that are still to be read, in reverse order.
    segments: Vec<SparseFileSegment>,
}

impl<R: Read> Read for SparseFileReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(segment) = self.segments.last_mut() {
            let room = buffer.len() as u64;
            if segment.hole > 0 {
                let length = segment.hole.min(room);
                buffer[..length as usize].fill(0);
                segment.hole -= length;
                return Ok(length as usize);
            }
            if segment.data > 0 {
                let length = segment.data.min(room);
                self.stored.read_exact(&mut buffer[..length as usize])?;
                segment.data -= length;
                return Ok(length as usize);
            }
            self.segments.pop();
        }
        Ok(0)
    }
}
