//! Hard links in a tar archive, whose bytes belong to an earlier member of the stream.
//!
//! When the first link is met in an archive on disk, the archive is read twice more: to find the
//! members that are linked to, and to copy them. An archive without links costs nothing. Any other
//! stream is copied as it is read, up to a limit.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_128;

use super::members::{self, TarMemberContent};
use crate::error::FileError;
use crate::sources::stream::PeekedReader;
use crate::sources::unpack::ArchiveNesting;

/// The most bytes of a stream that are kept for links, and the most bytes of copies in memory.
const KEPT_BYTES: u64 = 64 << 20;
/// The bytes that each copy is charged for its entry in the index.
const ENTRY_BYTES: u64 = 200;

/// The hash of a member's path, which is stored because a path may be of any length.
type PathHash = u128;

fn path_hash(path: &[u8]) -> PathHash {
    xxh3_128(path.strip_prefix(b"./").unwrap_or(path))
}

struct TarMemberCopy {
    number: u64,
    /// The range of the copy in the temporary file, or `None` if the member was not kept.
    bytes: Option<Range<u64>>,
}

pub struct HardLinks<'a> {
    nesting: ArchiveNesting<'a>,
    file: SpooledTempFile,
    /// The copies of the members that have each path, in archive order.
    copies: HashMap<PathHash, Vec<TarMemberCopy>>,
    room: u64,
    has_read_again: bool,
}

impl<'a> HardLinks<'a> {
    pub fn new(nesting: ArchiveNesting<'a>) -> Self {
        let file = SpooledTempFile::new(KEPT_BYTES as usize);
        Self { nesting, file, copies: HashMap::default(), room: KEPT_BYTES, has_read_again: false }
    }

    /// Passes a member to `read`, and keeps a copy if the stream cannot be read again.
    pub fn read_and_keep<T>(
        &mut self,
        number: u64,
        path: &[u8],
        bytes: &mut dyn Read,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> T {
        if self.nesting.can_be_read_again() {
            return read(bytes);
        }
        if self.room == 0 {
            // A link must not resolve to an earlier member that had the same path.
            self.copies.remove(&path_hash(path));
            return read(bytes);
        }
        let mut head = Vec::new();
        let ended = bytes.take(self.room).read_to_end(&mut head);
        let is_whole = ended.is_ok() && (head.len() as u64) < self.room;
        self.room = self.room.saturating_sub(head.len() as u64 + ENTRY_BYTES);
        let copy = is_whole.then(|| self.append(&mut head.as_slice()).ok()).flatten();
        self.copies.entry(path_hash(path)).or_default().push(TarMemberCopy { number, bytes: copy });
        read(&mut PeekedReader::after(head, ended.err(), bytes))
    }

    /// Returns the bytes of the last member before member `number` whose path is `target`.
    pub fn open(&mut self, number: u64, target: &[u8]) -> Result<impl Read, FileError> {
        if self.nesting.can_be_read_again() && !std::mem::replace(&mut self.has_read_again, true) {
            self.copy_targets()?;
        }
        let copies = self.copies.get(&path_hash(target)).map_or(&[][..], Vec::as_slice);
        let earlier = &copies[..copies.partition_point(|copy| copy.number < number)];
        let Some(range) = earlier.last().and_then(|copy| copy.bytes.clone()) else {
            let cause = if self.nesting.can_be_read_again() || self.room > 0 {
                "it is a hard link to a file that is missing or could not be copied"
            } else {
                "it is a hard link to a file far back in a stream; give the archive as a file"
            };
            return Err(FileError::unreadable(cause));
        };
        self.file.seek(SeekFrom::Start(range.start))?;
        Ok((&mut self.file).take(range.end - range.start))
    }

    /// Copies all link targets in two passes. Damage ends them early; the main pass reports it.
    fn copy_targets(&mut self) -> io::Result<()> {
        let mut targets = HashSet::default();
        _ = members::for_each(&mut self.nesting.read_again()?, &mut |_, _, content| {
            if let TarMemberContent::LinkTo(target) = content {
                targets.insert(path_hash(target));
            }
            Ok(())
        });
        _ = members::for_each(&mut self.nesting.read_again()?, &mut |number, path, content| {
            if !targets.contains(&path_hash(path)) {
                return Ok(());
            }
            let bytes = match content {
                TarMemberContent::Bytes(bytes) => self.append(bytes).ok(),
                TarMemberContent::LinkTo(target) => {
                    self.copies.get(&path_hash(target)).and_then(|all| all.last()?.bytes.clone())
                }
                TarMemberContent::Refused(_) => None,
            };
            self.copies.entry(path_hash(path)).or_default().push(TarMemberCopy { number, bytes });
            Ok(())
        });
        Ok(())
    }

    fn append(&mut self, bytes: &mut dyn Read) -> io::Result<Range<u64>> {
        let start = self.file.seek(SeekFrom::End(0))?;
        let length = io::copy(bytes, &mut self.file)?;
        self.file.flush().map(|()| start..start + length)
    }
}
