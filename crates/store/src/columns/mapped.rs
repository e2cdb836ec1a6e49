//! A mapped file whose blocks are checked when they are first read, and which can be made again.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytes::Bytes;
use memmap2::Mmap;
use moveweave_formats::ReadError;
use xxhash_rust::xxh3::xxh3_64;

use crate::own_pool::in_own_pool;

/// The bytes that share a checksum. This is the usual page, which the system reads at once anyway.
pub(super) const BLOCK_BYTES: usize = 4096;

pub(super) type BlockChecksum = [u8; 4];

/// A function that makes a damaged file's bytes again, from the corpus.
pub(crate) type RebuildFile = Box<dyn Fn() -> Result<Bytes, ReadError> + Send + Sync>;

pub(super) struct MappedFile {
    /// The file's blocks, and then a checksum for each block.
    bytes: Bytes,
    blocks: usize,
    /// The hash of all blocks' checksums as they were written, which tells one file from another.
    identity: u64,
    /// A bit for each block that has matched its checksum.
    intact: Box<[AtomicU64]>,
    rebuild: RebuildFile,
    rebuilt: OnceLock<Bytes>,
}

/// Maps a file. Reading 4 million games' columns in full takes a second, and mapping them 1 ms.
#[allow(unsafe_code)]
pub(super) fn map(file: &File) -> io::Result<Bytes> {
    // SAFETY: The bytes must not change while they are mapped. A file of an index is written under
    // another name and then renamed, and is never opened for writing again. Its name stands for its
    // contents, so copying another corpus over this one does not change them either.
    unsafe { Mmap::map(file) }.map(Bytes::from_owner)
}

/// Returns a block's checksum, which depends on its place, so that a moved block is damage too.
pub(super) fn checksum(block: &[u8], number: usize) -> BlockChecksum {
    let mut hasher = crc32fast::Hasher::new_with_initial(number as u32);
    hasher.update(block);
    hasher.finalize().to_le_bytes()
}

/// Returns the hash by which a rebuilt file is known to equal the damaged one as it was written.
pub(super) fn identity(checksums: &[u8]) -> u64 {
    xxh3_64(checksums)
}

impl MappedFile {
    pub fn new(bytes: Bytes, blocks: usize, identity: u64, rebuild: RebuildFile) -> Self {
        let intact = (0..blocks.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Self { bytes, blocks, identity, intact, rebuild, rebuilt: OnceLock::new() }
    }

    pub fn unchecked(&self, range: Range<usize>) -> Option<Bytes> {
        (range.end <= self.blocks * BLOCK_BYTES).then(|| self.bytes.slice(range))
    }

    /// Returns some bytes as they were written: from the file, or if it is damaged from a new one.
    pub fn bytes(&self, range: Range<usize>) -> &[u8] {
        if self.is_intact(range.clone()) {
            return &self.bytes[range];
        }
        &self.rebuilt.get_or_init(|| self.rebuild_or_unwind())[range]
    }

    pub fn is_intact(&self, range: Range<usize>) -> bool {
        let mut blocks = range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES);
        self.rebuilt.get().is_none() && blocks.all(|number| self.is_block_intact(number))
    }

    #[inline]
    fn is_block_intact(&self, number: usize) -> bool {
        let (word, bit) = (&self.intact[number / 64], 1 << (number % 64));
        if word.load(Relaxed) & bit != 0 {
            return true;
        }
        let block = &self.bytes[number * BLOCK_BYTES..][..BLOCK_BYTES];
        let is_intact = checksum(block, number) == self.checksums_in(&self.bytes)[number];
        word.fetch_or(if is_intact { bit } else { 0 }, Relaxed);
        is_intact
    }

    fn checksums_in<'a>(&self, bytes: &'a [u8]) -> &'a [BlockChecksum] {
        let checksums = bytes.get(self.blocks * BLOCK_BYTES..).unwrap_or_default().as_chunks().0;
        checksums.get(..self.blocks).unwrap_or_default()
    }

    /// Makes the file again. Reading a column cannot return an error, so if the corpus is damaged
    /// too, the error unwinds to [`catch_corpus_damage`](crate::catch_corpus_damage).
    #[cold]
    fn rebuild_or_unwind(&self) -> Bytes {
        let error = match in_own_pool(&self.rebuild) {
            Ok(bytes) if identity(self.checksums_in(&bytes).as_flattened()) == self.identity => {
                return bytes;
            }
            Ok(_) => ReadError::Output(io::Error::other(
                "the corpus's index was damaged, and has been rebuilt; open the corpus again",
            )),
            Err(error) => error,
        };
        std::panic::resume_unwind(Box::new(error))
    }
}
