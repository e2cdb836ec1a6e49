//! The layout of a file of columns, which only this version of the program on this kind of machine
//! reads.
//!
//! | Section | Holds |
//! |---|---|
//! | Blocks | The columns, one after another, padded to whole blocks |
//! | Checksums | Four bytes for each block |
//! | Footer | A `ColumnFileFooter` |
//! | End | The footer's length and its hash, in eight bytes each |

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use moveweave_formats::disk::open_regular;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::mapped::{self, BLOCK_BYTES, BlockChecksum, MappedFile, RebuildFile};

/// The version of the index. Raise it whenever the same corpus would give other bytes.
const INDEX_VERSION: u32 = 4;
/// Each column starts at a multiple of this many bytes, which suits every type of value.
const ALIGNMENT: usize = 8;

/// A column, or a struct of columns, that can be written to a file and mapped from it.
pub(crate) trait Columns: Sized {
    fn write(&self, writer: &mut ColumnFileWriter<'_>) -> io::Result<()>;
    fn read(reader: &mut ColumnFileReader) -> Option<Self>;
}

/// Declares a struct whose fields are all [`Columns`], and implements that trait for it.
macro_rules! columns {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[$field_attribute])* $field_visibility $field: $type,)*
        }

        impl $crate::columns::Columns for $name {
            fn write(
                &self,
                writer: &mut $crate::columns::ColumnFileWriter<'_>,
            ) -> std::io::Result<()> {
                $($crate::columns::Columns::write(&self.$field, writer)?;)*
                Ok(())
            }

            fn read(reader: &mut $crate::columns::ColumnFileReader) -> Option<Self> {
                Some(Self { $($field: $crate::columns::Columns::read(reader)?,)* })
            }
        }
    };
}
pub(crate) use columns;

#[derive(Default, Serialize, Deserialize)]
struct ColumnFileFooter {
    blocks: usize,
    identity: u64,
    /// The length of each column and every plain number, in the order of writing.
    numbers: Vec<u64>,
    /// What the writer says about the file's contents.
    description: Vec<u8>,
}

/// Returns a hash that differs in every other version, and with the other order of bytes.
pub(crate) fn versioned_hash(bytes: &[u8]) -> u64 {
    let version = [env!("CARGO_PKG_VERSION").as_bytes(), &INDEX_VERSION.to_ne_bytes()].concat();
    xxh3_64_with_seed(bytes, xxh3_64(&version))
}

pub(crate) struct ColumnFileWriter<'a> {
    out: &'a mut dyn Write,
    /// The bytes that have not been written yet. They start at the start of a block.
    pending: Vec<u8>,
    checksums: Vec<BlockChecksum>,
    numbers: Vec<u64>,
}

impl<'a> ColumnFileWriter<'a> {
    /// Writes of this size let Linux cache the file in huge pages, which map many times faster.
    const WRITE_BYTES: usize = 2 << 20;

    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, pending: Vec::new(), checksums: Vec::new(), numbers: Vec::new() }
    }

    pub(super) fn column(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.numbers.push(bytes.len() as u64);
        while let Some(filling) = bytes.split_off(..Self::WRITE_BYTES - self.pending.len()) {
            self.pending.extend_from_slice(filling);
            self.write_blocks()?;
        }
        self.pending.extend_from_slice(bytes);
        self.pending.resize(self.pending.len().next_multiple_of(ALIGNMENT), 0);
        Ok(())
    }

    fn write_blocks(&mut self) -> io::Result<()> {
        self.pending.resize(self.pending.len().next_multiple_of(BLOCK_BYTES), 0);
        for block in self.pending.chunks(BLOCK_BYTES) {
            self.checksums.push(mapped::checksum(block, self.checksums.len()));
        }
        self.out.write_all(&self.pending)?;
        self.pending.clear();
        Ok(())
    }

    pub fn finish(mut self, description: &impl Serialize) -> io::Result<()> {
        self.write_blocks()?;
        let checksums = self.checksums.as_flattened();
        let footer = postcard::to_stdvec(&ColumnFileFooter {
            blocks: self.checksums.len(),
            identity: mapped::identity(checksums),
            numbers: self.numbers,
            description: postcard::to_stdvec(description).map_err(io::Error::other)?,
        });
        let footer = footer.map_err(io::Error::other)?;
        let length = (footer.len() as u64).to_le_bytes();
        self.out.write_all(
            &[checksums, &footer, &length, &versioned_hash(&footer).to_le_bytes()].concat(),
        )
    }
}

/// Gives out the columns of a mapped file, in the order in which they were written.
pub(crate) struct ColumnFileReader {
    file: Arc<MappedFile>,
    numbers: std::vec::IntoIter<u64>,
    offset: usize,
}

impl ColumnFileReader {
    pub fn map(path: &Path) -> io::Result<Bytes> {
        mapped::map(&open_regular(path)?)
    }

    /// Copies a file's bytes to an address that suits its columns, as that of a map does.
    pub fn aligned(bytes: &[u8]) -> Bytes {
        let mut copy = Vec::<u8>::with_capacity(bytes.len() + ALIGNMENT);
        let padding = copy.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        copy.resize(padding, 0);
        copy.extend_from_slice(bytes);
        Bytes::from(copy).slice(padding..)
    }

    /// Returns a file's description and its reader, or `None` if the file is missing, is of another
    /// version, or has a damaged footer. Other damage is found when a column is read, and
    /// `rebuild_of` the description then makes the file again.
    pub fn open<D: DeserializeOwned>(
        path: &Path,
        rebuild_of: impl FnOnce(&D) -> Option<RebuildFile>,
    ) -> Option<(D, Self)> {
        let bytes = Self::map(path).ok()?;
        let (rest, hash) = bytes.split_last_chunk()?;
        let (rest, &length) = rest.split_last_chunk()?;
        let length = usize::try_from(u64::from_le_bytes(length)).ok()?;
        let (contents, footer) = rest.split_at(rest.len().checked_sub(length)?);
        let footer = Some(footer).filter(|footer| versioned_hash(footer).to_le_bytes() == *hash)?;

        let ColumnFileFooter { blocks, identity, numbers, description } =
            postcard::from_bytes(footer).ok()?;
        if contents.len() != blocks * (BLOCK_BYTES + size_of::<BlockChecksum>()) {
            return None;
        }
        let description = postcard::from_bytes(&description).ok()?;
        let file = MappedFile::new(bytes, blocks, identity, rebuild_of(&description)?).into();
        Some((description, Self { file, numbers: numbers.into_iter(), offset: 0 }))
    }

    pub(super) fn column(&mut self) -> Option<(Arc<MappedFile>, Range<usize>)> {
        let range = self.offset..self.offset + self.numbers.next()? as usize;
        self.offset = range.end.next_multiple_of(ALIGNMENT);
        Some((self.file.clone(), range))
    }
}

impl Columns for u64 {
    fn write(&self, writer: &mut ColumnFileWriter<'_>) -> io::Result<()> {
        writer.numbers.push(*self);
        Ok(())
    }

    fn read(reader: &mut ColumnFileReader) -> Option<Self> {
        reader.numbers.next()
    }
}

impl<T: Columns> Columns for Vec<T> {
    fn write(&self, writer: &mut ColumnFileWriter<'_>) -> io::Result<()> {
        (self.len() as u64).write(writer)?;
        self.iter().try_for_each(|item| item.write(writer))
    }

    fn read(reader: &mut ColumnFileReader) -> Option<Self> {
        (0..u64::read(reader)?).map(|_| T::read(reader)).collect()
    }
}

/// Columns that are made on first use in memory. They must have been made before they are written.
impl<T: Columns> Columns for OnceLock<T> {
    fn write(&self, writer: &mut ColumnFileWriter<'_>) -> io::Result<()> {
        self.get().expect("a file holds all derived columns").write(writer)
    }

    fn read(reader: &mut ColumnFileReader) -> Option<Self> {
        T::read(reader).map(Self::from)
    }
}
