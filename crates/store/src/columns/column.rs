//! A column of values of one fixed size.

use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use bytemuck::Pod;
use bytes::Bytes;

use super::mapped::{BLOCK_BYTES, MappedFile};
use super::{ColumnFileReader, ColumnFileWriter, Columns};

/// Values that never change. No value of a mapped column is returned before its checksum matched.
pub(crate) struct Column<T> {
    bytes: Bytes,
    /// Whether all of `bytes` can be trusted, so that reading needs no further check.
    is_checked: AtomicBool,
    origin: Option<Box<ColumnOrigin>>,
    values: PhantomData<T>,
}

/// The place of a column in a mapped file.
struct ColumnOrigin {
    file: Arc<MappedFile>,
    offset: usize,
    /// The number of reads so far. Threads may miss each other's reads, which does no harm.
    reads: AtomicUsize,
}

impl<T: Pod> Column<T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.len() / size_of::<T>()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        let start = index * size_of::<T>();
        bytemuck::pod_read_unaligned(self.bytes_in(start..start + size_of::<T>()))
    }

    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> &[T] {
        // An empty column's address need not suit `T`.
        match self.bytes_in(range.start * size_of::<T>()..range.end * size_of::<T>()) {
            [] => &[],
            bytes => bytemuck::cast_slice(bytes),
        }
    }

    pub fn all(&self) -> &[T] {
        self.slice(0..self.len())
    }

    #[inline(always)]
    fn bytes_in(&self, range: Range<usize>) -> &[u8] {
        if self.is_checked.load(Relaxed) { &self.bytes[range] } else { self.check(range) }
    }

    /// Checks only the blocks of `range`, until the column has been read as often as it has blocks.
    /// Checking all of them then costs little more, and makes every later read fast.
    #[inline(never)]
    fn check(&self, range: Range<usize>) -> &[u8] {
        let length = self.bytes.len();
        let unchecked = &self.bytes[range.clone()];
        let Some(ColumnOrigin { file, offset, reads }) = self.origin.as_deref() else {
            return unchecked;
        };
        let earlier_reads = reads.load(Relaxed);
        reads.store(earlier_reads + 1, Relaxed);
        let wants_all = earlier_reads >= length / BLOCK_BYTES || range.len() == length;
        if wants_all && file.is_intact(*offset..offset + length) {
            self.is_checked.store(true, Relaxed);
            return unchecked;
        }
        file.bytes(offset + range.start..offset + range.end)
    }
}

impl<T: Pod + Send> From<Vec<T>> for Column<T> {
    fn from(values: Vec<T>) -> Self {
        struct OwnedValues<T>(Box<[T]>);

        impl<T: Pod> AsRef<[u8]> for OwnedValues<T> {
            fn as_ref(&self) -> &[u8] {
                bytemuck::cast_slice(&self.0)
            }
        }

        let bytes = Bytes::from_owner(OwnedValues(values.into()));
        Self { bytes, is_checked: true.into(), origin: None, values: PhantomData }
    }
}

impl<T: Pod + Send> FromIterator<T> for Column<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<T: Pod> Columns for Column<T> {
    fn write(&self, writer: &mut ColumnFileWriter<'_>) -> io::Result<()> {
        writer.column(bytemuck::cast_slice(self.all()))
    }

    fn read(reader: &mut ColumnFileReader) -> Option<Self> {
        let (file, range) = reader.column()?;
        Some(Self {
            bytes: file.unchecked(range.clone())?,
            is_checked: false.into(),
            origin: Some(ColumnOrigin { file, offset: range.start, reads: 0.into() }.into()),
            values: PhantomData,
        })
    }
}

impl<T: Pod> std::fmt::Debug for Column<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Column of {} values", self.len())
    }
}
