//! Unpacking of a file's layers of compression and archives, down to what a [`FileVisitor`] takes.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::compression::Compression;
use super::stream::{CountingReader, PeekedReader};
use super::visitor::{FileVisitor, report_damage};
use super::volumes::{self, SplitArchive};
use super::{seven_zip, tar, zip};
use crate::charset::TextDecoder;
use crate::corpus::FileCorpusMembership;
use crate::disk::{Seekable, SharedFileHandle};
use crate::error::FileError;
use crate::limits::{MAX_ARCHIVE_DEPTH, MAX_LAYERS, shortened};
use crate::{DamageKind, ReadError};

pub const STANDARD_INPUT: &str = "-";
/// The number of bytes that is enough to recognise any layer: the size of a tar header.
const HEAD: usize = 512;

/// The depth of a stream within archives and compression, and the file that it can be reread from.
#[derive(Clone, Copy, Default)]
pub struct ArchiveNesting<'a> {
    /// The file on disk that holds the stream, if only compression lies between the two.
    file: Option<&'a Path>,
    archives: usize,
    layers: usize,
}

impl ArchiveNesting<'_> {
    fn decompressed(self) -> Result<Self, FileError> {
        Self { layers: self.layers + 1, ..self }.within_limits()
    }

    fn inside_archive(self) -> Result<ArchiveNesting<'static>, FileError> {
        let Self { archives, layers, .. } = self;
        ArchiveNesting { file: None, archives: archives + 1, layers: layers + 1 }.within_limits()
    }

    fn within_limits(self) -> Result<Self, FileError> {
        if self.archives > MAX_ARCHIVE_DEPTH || self.layers > MAX_LAYERS {
            let cause =
                format!("archives are nested more than {MAX_ARCHIVE_DEPTH} deep; unpack it first");
            return Err(FileError::unreadable(cause));
        }
        Ok(self)
    }

    pub fn can_be_read_again(self) -> bool {
        self.file.is_some()
    }

    /// Reopens the stream from its start.
    pub fn read_again(self) -> io::Result<Box<dyn Read>> {
        let mut bytes: Box<dyn Read> =
            Box::new(SplitArchive::open(self.file.ok_or(io::ErrorKind::NotSeekable)?)?);
        for _ in 0..self.layers {
            let stream = PeekedReader::new(bytes, HEAD);
            let compression = Compression::of(stream.head()).ok_or(io::ErrorKind::InvalidData)?;
            bytes = compression.decoder(stream)?;
        }
        Ok(bytes)
    }

    /// Returns the file on disk, or else a temporary copy of the stream that cannot be left behind.
    fn seekable(self, bytes: &mut dyn Read) -> Result<Box<dyn Seekable>, FileError> {
        if let Some(path) = self.file.filter(|_| self.layers == 0) {
            return Ok(Box::new(SplitArchive::open(path)?));
        }
        let no_room = |error| ReadError::at(&std::env::temp_dir())(error);
        let mut copy = tempfile::tempfile().map_err(no_room)?;
        // If copying breaks off, the partial copy is still read, and is then reported as cut off.
        if let Err(error) = io::copy(bytes, &mut copy)
            && matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge)
        {
            return Err(no_room(error).into());
        }
        copy.rewind()?;
        Ok(Box::new(copy))
    }
}

/// Unpacks a file that is in memory, and passes its contents to `visitor`.
pub fn visit_bytes(
    name: &str,
    bytes: Arc<[u8]>,
    visitor: &mut dyn FileVisitor,
) -> Result<(), ReadError> {
    if !bytes.starts_with(b"PAR1") {
        return visit_stream(name, &mut &bytes[..], visitor);
    }
    // Parquet is read from its end, and need not be copied to the disk for that.
    let file = SharedFileHandle::new(Box::new(io::Cursor::new(bytes))).map_err(FileError::from);
    let outcome = file.and_then(|file| visitor.parquet(name, file, FileCorpusMembership::None));
    report_damage(name, outcome, visitor).map(drop)
}

/// Unpacks a stream that has no file on disk, and passes its contents to `visitor`.
pub fn visit_stream(
    name: &str,
    bytes: &mut dyn Read,
    visitor: &mut dyn FileVisitor,
) -> Result<(), ReadError> {
    report_damage(name, unpack(name, bytes, ArchiveNesting::default(), visitor), visitor).map(drop)
}

pub fn open(
    path: &Path,
    name: &str,
    visitor: &mut dyn FileVisitor,
    bytes_read: &AtomicU64,
) -> Result<(), FileError> {
    if name == STANDARD_INPUT {
        let mut bytes = CountingReader { inner: io::stdin().lock(), count: bytes_read };
        return unpack(name, &mut bytes, ArchiveNesting::default(), visitor);
    }
    let before = bytes_read.load(Ordering::Relaxed);
    let nesting = ArchiveNesting { file: Some(path), ..ArchiveNesting::default() };
    let membership = FileCorpusMembership::of(path)?;
    let (outcome, length) = match volumes::number(path) {
        Some(1) => {
            let all = SplitArchive::open(path)?;
            let length = all.length();
            let mut bytes = CountingReader { inner: all, count: bytes_read };
            let outcome = unpack(name, &mut bytes, nesting, visitor);
            let next = path.with_extension(format!("{:03}", volumes::after(path).len() + 2));
            let hint = format!("it is split into volumes, and {} may be missing", next.display());
            (outcome.map_err(|failure| with_hint(failure, &hint)), length)
        }
        Some(2..) => {
            let first = path.with_extension("001");
            let cause = format!(
                "it is one volume of a split archive; give {}, with all the others beside it",
                first.display()
            );
            return Err(FileError::unreadable(cause));
        }
        _ if membership != FileCorpusMembership::None => {
            let file = SharedFileHandle::open(path)?;
            let length = file.length();
            (visitor.parquet(name, file, membership), length)
        }
        _ if path.extension().is_some_and(|end| end == "zip")
            && path.with_extension("z01").exists() =>
        {
            return Err(FileError::unreadable(zip::SPLIT));
        }
        _ => {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            let nesting = if metadata.is_file() { nesting } else { ArchiveNesting::default() };
            let mut bytes = CountingReader { inner: file, count: bytes_read };
            (unpack(name, &mut bytes, nesting, visitor), metadata.len())
        }
    };
    bytes_read.fetch_max(before + length, Ordering::Relaxed);
    outcome
}

/// Adds a hint to damage in a volume of a split archive, where a later volume is usually missing.
fn with_hint(failure: FileError, hint: &str) -> FileError {
    match failure {
        FileError::Damaged(DamageKind::Broken, cause) => {
            FileError::unreadable(format!("{hint} ({cause})"))
        }
        other => other,
    }
}

/// An archive that is being read, which unpacks its members and passes them to the visitor.
pub struct ArchiveUnpacker<'a> {
    name: &'a str,
    /// The nesting of the archive's members.
    nesting: ArchiveNesting<'static>,
    visitor: &'a mut dyn FileVisitor,
}

impl ArchiveUnpacker<'_> {
    /// Returns the full name of a member: the archive's name, and then the member's path.
    pub fn member_name(&self, path: &[u8]) -> String {
        // A name may be megabytes long, and only the part that is shown needs decoding.
        let path = &path[..path.len().min(1 << 16)];
        let path = TextDecoder::new(path, None).decode(path);
        format!("{}/{}", self.name, shortened(path.trim_start_matches("./")))
    }

    /// Reads one member, and returns whether it was damaged.
    pub fn read_member(&mut self, name: &str, bytes: &mut dyn Read) -> Result<bool, ReadError> {
        let mut outcome = unpack(name, bytes, self.nesting, self.visitor);
        if volumes::number(Path::new(name)).is_some() {
            let hint =
                "it is one volume of a split archive; unpack the volumes into a folder first";
            outcome = outcome.map_err(|failure| with_hint(failure, hint));
        }
        report_damage(name, outcome, self.visitor)
    }

    /// Reports a member that cannot be opened.
    pub fn refuse_member(&mut self, name: &str, failure: FileError) -> Result<(), ReadError> {
        report_damage(name, Err(failure), self.visitor).map(drop)
    }
}

/// Returns an archive's error, unless it is damage that was already reported under a member's name.
pub fn unless_reported(failure: FileError, is_reported: bool) -> Result<(), FileError> {
    if is_reported && !matches!(failure, FileError::Fatal(_)) { Ok(()) } else { Err(failure) }
}

/// Unpacks a stream's outer layer, and then its contents. [`ArchiveNesting`] bounds the recursion.
fn unpack(
    name: &str,
    bytes: &mut dyn Read,
    nesting: ArchiveNesting<'_>,
    visitor: &mut dyn FileVisitor,
) -> Result<(), FileError> {
    let mut stream = PeekedReader::new(bytes, HEAD);
    if let Some(compression) = Compression::of(stream.head()) {
        let nesting = nesting.decompressed()?;
        return unpack(name, &mut compression.decoder(stream)?, nesting, visitor);
    }
    match stream.head() {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            let archive = ArchiveUnpacker { name, nesting: nesting.inside_archive()?, visitor };
            zip::read(BufReader::new(nesting.seekable(&mut stream)?), archive)
        }
        [b'P', b'K', 7, 8, ..] => Err(FileError::unreadable(zip::SPLIT)),
        [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => {
            let archive = ArchiveUnpacker { name, nesting: nesting.inside_archive()?, visitor };
            seven_zip::read(BufReader::new(nesting.seekable(&mut stream)?), archive)
        }
        [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => {
            Err(FileError::unreadable("it is a RAR archive; unpack it first"))
        }
        [0x04, 0x22, 0x4d, 0x18, ..] => {
            Err(FileError::unreadable("it is compressed with LZ4; unpack it first"))
        }
        [b'P', b'A', b'R', b'1', ..] => {
            let file = SharedFileHandle::new(nesting.seekable(&mut stream)?)?;
            visitor.parquet(name, file, FileCorpusMembership::None)
        }
        head if tar::is_tar(head) => {
            let archive = ArchiveUnpacker { name, nesting: nesting.inside_archive()?, visitor };
            tar::read(&mut stream, nesting, archive)
        }
        _ => visitor.file(name, &mut stream),
    }
}
