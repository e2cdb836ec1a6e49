//! Iteration over the members of a tar stream, and of any streams concatenated to it.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use tar::{Archive, Entry, EntryType};

use super::sparse::PaxSparseAttributes;
use crate::error::FileError;
use crate::limits::{MAX_MEMBER_HEADER_BYTES, MAX_PADDING_BYTES};
use crate::sources::stream::{ArchiveMemberReader, skip_padding};

const BUFFER: usize = 128 << 10;

pub enum TarMemberContent<'a> {
    Bytes(&'a mut dyn Read),
    /// A hard link: the bytes are those of an earlier member.
    LinkTo(&'a [u8]),
    Refused(FileError),
}

/// A function that receives a tar member's number, path and content.
pub type MemberReceiver<'a> =
    &'a mut dyn FnMut(u64, &[u8], TarMemberContent<'_>) -> Result<(), FileError>;

/// Passes each member to `receive`, and reads to the end so that any checksum is verified.
pub fn for_each(bytes: &mut dyn Read, receive: MemberReceiver<'_>) -> Result<(), FileError> {
    let mut bytes = BufReader::with_capacity(BUFFER, bytes);
    let allowance = Cell::new(0);
    let mut number = 0;
    loop {
        let mut archive =
            Archive::new(ForwardSeeker { inner: &mut bytes, position: 0, allowance: &allowance });
        let mut entries = archive.entries_with_seek()?;
        loop {
            // The `tar` crate would read a name of any length into memory.
            allowance.set(MAX_MEMBER_HEADER_BYTES);
            let Some(entry) = entries.next() else { break };
            allowance.set(u64::MAX);
            visit(number, entry?, receive)?;
            number += 1;
        }
        if !skip_padding(&mut bytes)? {
            return Ok(());
        }
    }
}

fn visit(
    number: u64,
    mut entry: Entry<'_, impl Read>,
    receive: MemberReceiver<'_>,
) -> Result<(), FileError> {
    let path = entry.path_bytes().into_owned();
    match entry.header().entry_type() {
        EntryType::Link => {
            let target = entry.link_name_bytes().unwrap_or_default();
            receive(number, &path, TarMemberContent::LinkTo(&target))
        }
        EntryType::GNUSparse
            if entry.size().saturating_sub(entry.header().entry_size()?) > MAX_PADDING_BYTES =>
        {
            receive(number, &path, TarMemberContent::Refused(super::sparse::too_many_holes()))
        }
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            let sparse = entry.pax_extensions()?.and_then(PaxSparseAttributes::of);
            let mut bytes = ArchiveMemberReader { left: entry.size(), inner: entry };
            let Some(sparse) = sparse else {
                return receive(number, &path, TarMemberContent::Bytes(&mut bytes));
            };
            let path = sparse.name.clone().unwrap_or(path);
            match sparse.fill(bytes) {
                Ok(mut bytes) => receive(number, &path, TarMemberContent::Bytes(&mut bytes)),
                Err(failure) => receive(number, &path, TarMemberContent::Refused(failure)),
            }
        }
        // A symbolic link adds nothing, as in a folder: its target is read under its own name.
        _ => Ok(()),
    }
}

/// A stream that can seek forwards, without which `tar` clears 32 KiB of memory at each padding.
struct ForwardSeeker<'a, R> {
    inner: R,
    position: u64,
    /// The number of bytes that may still be read.
    allowance: &'a Cell<u64>,
}

impl<R: BufRead> Read for ForwardSeeker<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.position += length as u64;
        let left = self.allowance.get().checked_sub(length as u64).ok_or_else(|| {
            let most = MAX_MEMBER_HEADER_BYTES >> 20;
            let cause = format!("the name and attributes of a member take more than {most} MiB");
            io::Error::new(io::ErrorKind::Unsupported, cause)
        })?;
        self.allowance.set(left);
        Ok(length)
    }
}

impl<R: BufRead> Seek for ForwardSeeker<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(ahead @ 0..) = to else {
            return Err(io::Error::other("a stream cannot be read again"));
        };
        let end = self.position.saturating_add(ahead as u64);
        while self.position < end {
            let passed = (self.inner.fill_buf()?.len() as u64).min(end - self.position);
            if passed == 0 {
                return Err(io::Error::other("the archive ends too early"));
            }
            self.inner.consume(passed as usize);
            self.position += passed;
        }
        Ok(end)
    }
}
