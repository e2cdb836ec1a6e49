//! Sparse members in the POSIX format, which `bsdtar` writes by default. `tar` knows only GNU's
//! own.

use std::io::{self, BufRead, BufReader, Read};

use tar::PaxExtensions;

use crate::limits::{MAX_MEMBER_HEADER_BYTES, MAX_PADDING_BYTES};
use crate::sources::Stop;

const BLOCK: u64 = 512;

pub fn too_many_holes() -> Stop {
    Stop::unreadable(format!(
        "it is sparse, with more than {} GiB of holes",
        MAX_PADDING_BYTES >> 30
    ))
}

/// What a member's attributes say of its holes.
#[derive(Default)]
pub struct PaxSparse {
    pub name: Option<Vec<u8>>,
    size: u64,
    /// Offsets and lengths in turn. From version 1 on, they stand before the data instead.
    map: Option<Vec<u64>>,
}

impl PaxSparse {
    pub fn of(attributes: PaxExtensions<'_>) -> Option<Self> {
        let mut sparse = None::<Self>;
        for attribute in attributes.flatten() {
            let Some(key) = attribute.key_bytes().strip_prefix(b"GNU.sparse.") else { continue };
            let sparse = sparse.get_or_insert_default();
            // A number that cannot be read becomes one that no file fits.
            let numbers = attribute
                .value()
                .unwrap_or("")
                .split(',')
                .map(|text| text.parse().unwrap_or(u64::MAX));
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

    /// The file as it was, with NUL bytes in its holes.
    pub fn fill(self, stored: impl Read) -> Result<impl Read, Stop> {
        let mut stored = BufReader::new(stored);
        let map = self.map.map_or_else(|| read_map(&mut stored), Ok)?;
        let mut stretches = Vec::new();
        let mut end = 0;
        for pair in map.chunks_exact(2).chain([&[self.size, 0][..]]) {
            let hole = pair[0].checked_sub(end).ok_or_else(bad_map)?;
            end = pair[0].checked_add(pair[1]).ok_or_else(bad_map)?;
            stretches.push(Stretch { hole, data: pair[1] });
        }
        if stretches.iter().map(|stretch| stretch.hole).sum::<u64>() > MAX_PADDING_BYTES {
            return Err(too_many_holes());
        }
        stretches.reverse();
        Ok(Filled { stored, stretches })
    }
}

fn bad_map() -> io::Error {
    io::Error::other("the map of its holes cannot be read")
}

/// A count and that many pairs, a number a line, padded to a whole block.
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

struct Stretch {
    hole: u64,
    data: u64,
}

struct Filled<R> {
    stored: R,
    /// What is left, the next one last.
    stretches: Vec<Stretch>,
}

impl<R: Read> Read for Filled<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(stretch) = self.stretches.last_mut() {
            let room = buffer.len() as u64;
            if stretch.hole > 0 {
                let length = stretch.hole.min(room);
                buffer[..length as usize].fill(0);
                stretch.hole -= length;
                return Ok(length as usize);
            }
            if stretch.data > 0 {
                let length = stretch.data.min(room);
                self.stored.read_exact(&mut buffer[..length as usize])?;
                stretch.data -= length;
                return Ok(length as usize);
            }
            self.stretches.pop();
        }
        Ok(0)
    }
}
