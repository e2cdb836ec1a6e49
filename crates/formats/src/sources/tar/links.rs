//! Hard links, whose bytes went by earlier in the stream.
//!
//! An archive on disk is read twice more when its first link is met: to see which members are
//! linked to, and to copy those. One without links costs nothing. Any other stream is copied as it
//! passes, up to a limit.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use tempfile::SpooledTempFile;
use xxhash_rust::xxh3::xxh3_128;

use super::members::{self, Content};
use crate::sources::Stop;
use crate::sources::stream::Peeked;
use crate::sources::unpack::Place;

/// How much of a stream is kept in case a link asks for it, and how much of any copy in memory.
const KEPT_BYTES: u64 = 64 << 20;
/// What it takes to remember where a copy is.
const ENTRY_BYTES: u64 = 200;

/// A path's hash, as a path may be of any length.
type Key = u128;

fn key(path: &[u8]) -> Key {
    xxh3_128(path.strip_prefix(b"./").unwrap_or(path))
}

struct Copy {
    number: u64,
    /// `None` if the member was not kept.
    bytes: Option<Range<u64>>,
}

pub struct Links<'a> {
    place: Place<'a>,
    file: SpooledTempFile,
    /// For each path, the members that have it, in order.
    copies: HashMap<Key, Vec<Copy>>,
    room: u64,
    has_read_again: bool,
}

impl<'a> Links<'a> {
    pub fn new(place: Place<'a>) -> Self {
        let file = SpooledTempFile::new(KEPT_BYTES as usize);
        Self { place, file, copies: HashMap::default(), room: KEPT_BYTES, has_read_again: false }
    }

    /// Lets `read` have a member, and keeps a copy if there is no other way back to it.
    pub fn passing<T>(
        &mut self,
        number: u64,
        path: &[u8],
        bytes: &mut dyn Read,
        read: impl FnOnce(&mut dyn Read) -> T,
    ) -> T {
        if self.place.can_be_read_again() {
            return read(bytes);
        }
        if self.room == 0 {
            // An earlier member of this path must not answer for it.
            self.copies.remove(&key(path));
            return read(bytes);
        }
        let mut head = Vec::new();
        let ended = bytes.take(self.room).read_to_end(&mut head);
        let is_whole = ended.is_ok() && (head.len() as u64) < self.room;
        self.room = self.room.saturating_sub(head.len() as u64 + ENTRY_BYTES);
        let copy = is_whole.then(|| self.append(&mut head.as_slice()).ok()).flatten();
        self.copies.entry(key(path)).or_default().push(Copy { number, bytes: copy });
        read(&mut Peeked::after(head, ended.err(), bytes))
    }

    /// The bytes of the last member before `number` that has this path.
    pub fn open(&mut self, number: u64, target: &[u8]) -> Result<impl Read, Stop> {
        if self.place.can_be_read_again() && !std::mem::replace(&mut self.has_read_again, true) {
            self.copy_targets()?;
        }
        let copies = self.copies.get(&key(target)).map_or(&[][..], Vec::as_slice);
        let earlier = &copies[..copies.partition_point(|copy| copy.number < number)];
        let Some(range) = earlier.last().and_then(|copy| copy.bytes.clone()) else {
            return Err(Stop::unreadable(match self.place.can_be_read_again() || self.room > 0 {
                true => "it is a hard link to a file that is missing or could not be copied",
                false => {
                    "it is a hard link to a file far back in a stream; give the archive as a file"
                }
            }));
        };
        self.file.seek(SeekFrom::Start(range.start))?;
        Ok((&mut self.file).take(range.end - range.start))
    }

    /// Damage ends either pass early. It is reported when the main one gets there.
    fn copy_targets(&mut self) -> io::Result<()> {
        let mut targets = HashSet::default();
        _ = members::for_each(&mut self.place.read_again()?, &mut |_, _, content| {
            if let Content::LinkTo(target) = content {
                targets.insert(key(target));
            }
            Ok(())
        });
        _ = members::for_each(&mut self.place.read_again()?, &mut |number, path, content| {
            if !targets.contains(&key(path)) {
                return Ok(());
            }
            let bytes = match content {
                Content::Bytes(bytes) => self.append(bytes).ok(),
                Content::LinkTo(target) => {
                    self.copies.get(&key(target)).and_then(|all| all.last()?.bytes.clone())
                }
                Content::Refused(_) => None,
            };
            self.copies.entry(key(path)).or_default().push(Copy { number, bytes });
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
