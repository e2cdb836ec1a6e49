//! Peeling the layers off a file, down to what a [`Visitor`] takes.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::compression::Compression;
use super::stream::{Counted, Peeked};
use super::volumes::{self, Volumes};
use super::{STANDARD_INPUT, Stop, Visitor, settle, seven_zip, tar, zip};
use crate::charset::Decoder;
use crate::corpus::Membership;
use crate::disk::{Seekable, SharedFile};
use crate::limits::{MAX_ARCHIVE_DEPTH, MAX_LAYERS, shortened};
use crate::{DamageKind, ReadError};

/// Enough to tell any layer by: the header of a tar member.
const HEAD: usize = 512;
const PARQUET_MARK: &[u8] = b"PAR1";

/// Where a stream lies.
#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    /// The file on disk that holds it, under nothing but compression.
    file: Option<&'a Path>,
    archives: usize,
    layers: usize,
}

impl<'a> Place<'a> {
    fn decompressed(self) -> Result<Self, Stop> {
        Self { layers: self.layers + 1, ..self }.within_limits()
    }

    /// That of the members of an archive that lies here.
    pub fn members(self) -> Result<Place<'static>, Stop> {
        Place { file: None, archives: self.archives + 1, layers: self.layers + 1 }.within_limits()
    }

    fn within_limits(self) -> Result<Self, Stop> {
        if self.archives > MAX_ARCHIVE_DEPTH || self.layers > MAX_LAYERS {
            let cause =
                format!("archives are nested more than {MAX_ARCHIVE_DEPTH} deep; unpack it first");
            return Err(Stop::unreadable(cause));
        }
        Ok(self)
    }

    pub fn can_be_read_again(self) -> bool {
        self.file.is_some()
    }

    /// The same stream from its start.
    pub fn read_again(self) -> io::Result<Box<dyn Read>> {
        let mut bytes: Box<dyn Read> =
            Box::new(Volumes::open(self.file.ok_or(io::ErrorKind::NotSeekable)?)?);
        for _ in 0..self.layers {
            let stream = Peeked::new(bytes, HEAD);
            let compression = Compression::of(stream.head()).ok_or(io::ErrorKind::InvalidData)?;
            bytes = compression.decoder(stream)?;
        }
        Ok(bytes)
    }

    /// The file itself, or else a copy of the stream that has no name and so cannot be left behind.
    fn seekable(self, bytes: &mut dyn Read) -> Result<Box<dyn Seekable>, Stop> {
        if let Some(path) = self.file.filter(|_| self.layers == 0) {
            return Ok(Box::new(Volumes::open(path)?));
        }
        let no_room = |error| ReadError::at(&std::env::temp_dir())(error);
        let mut copy = tempfile::tempfile().map_err(no_room)?;
        // A copy that broke off is read as far as it goes, and is then found to be cut.
        if let Err(error) = io::copy(bytes, &mut copy)
            && matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge)
        {
            return Err(no_room(error).into());
        }
        copy.rewind()?;
        Ok(Box::new(copy))
    }
}

/// As [`open`], for a file that is in memory.
pub fn open_bytes(name: &str, bytes: Arc<[u8]>, visitor: &mut dyn Visitor) -> Result<(), Stop> {
    // Parquet is read from its end, and need not be copied to the disk for that.
    if bytes.starts_with(PARQUET_MARK) {
        let file = SharedFile::new(Box::new(io::Cursor::new(bytes)))?;
        return visitor.parquet(name, file, Membership::None);
    }
    open_stream(name, &mut &bytes[..], visitor)
}

pub fn open_stream(
    name: &str,
    bytes: &mut dyn Read,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    unpack(name, bytes, Place::default(), visitor)
}

pub fn open(
    path: &Path,
    name: &str,
    visitor: &mut dyn Visitor,
    bytes_read: &AtomicU64,
) -> Result<(), Stop> {
    if name == STANDARD_INPUT {
        let mut bytes = Counted::new(io::stdin().lock(), bytes_read);
        return open_stream(name, &mut bytes, visitor);
    }
    let before = bytes_read.load(Ordering::Relaxed);
    let place = Place { file: Some(path), ..Place::default() };
    let membership = Membership::of(path)?;
    let (outcome, length) = match volumes::number(path) {
        Some(1) => {
            let all = Volumes::open(path)?;
            let length = all.length();
            let outcome = unpack(name, &mut Counted::new(all, bytes_read), place, visitor);
            let next = path.with_extension(format!("{:03}", volumes::after(path).len() + 2));
            let hint = format!("it is split into volumes, and {} may be missing", next.display());
            (outcome.map_err(|stop| with_hint(stop, &hint)), length)
        }
        Some(2..) => {
            let first = path.with_extension("001");
            let cause = format!(
                "it is one volume of a split archive; give {}, with all the others beside it",
                first.display()
            );
            return Err(Stop::unreadable(cause));
        }
        _ if membership != Membership::None => {
            let file = SharedFile::open(path)?;
            let length = file.length();
            (visitor.parquet(name, file, membership), length)
        }
        _ if path.extension().is_some_and(|end| end == "zip")
            && path.with_extension("z01").exists() =>
        {
            return Err(Stop::unreadable(zip::SPLIT));
        }
        _ => {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            let place = if metadata.is_file() { place } else { Place::default() };
            (unpack(name, &mut Counted::new(file, bytes_read), place, visitor), metadata.len())
        }
    };
    bytes_read.fetch_max(before + length, Ordering::Relaxed);
    outcome
}

/// What looks like damage in a first volume is more often the lack of a later one.
fn with_hint(stop: Stop, hint: &str) -> Stop {
    match stop {
        Stop::Fault(DamageKind::Broken, cause) => Stop::unreadable(format!("{hint} ({cause})")),
        other => other,
    }
}

/// The name of an archive's member, after the archive's own.
pub fn member_name(archive: &str, path: &[u8]) -> String {
    // No more than is shown needs decoding, and a name may be megabytes long.
    let path = &path[..path.len().min(1 << 16)];
    let path = Decoder::new(path, None).decode(path);
    format!("{archive}/{}", shortened(path.trim_start_matches("./")))
}

/// Reads one member of an archive, and says whether it was damaged.
pub fn member(
    name: &str,
    bytes: &mut dyn Read,
    place: Place<'_>,
    visitor: &mut dyn Visitor,
) -> Result<bool, ReadError> {
    let mut outcome = unpack(name, bytes, place, visitor);
    if volumes::number(Path::new(name)).is_some() {
        let hint = "it is one volume of a split archive; unpack the volumes into a folder first";
        outcome = outcome.map_err(|stop| with_hint(stop, hint));
    }
    settle(name, outcome, visitor)
}

/// A break inside a member has been reported under the member's name already.
pub fn broke_off(stop: Stop, is_reported: bool) -> Result<(), Stop> {
    if is_reported && !matches!(stop, Stop::Fatal(_)) { Ok(()) } else { Err(stop) }
}

/// Peels one layer off a stream. [`Place`] bounds the recursion.
fn unpack(
    name: &str,
    bytes: &mut dyn Read,
    place: Place<'_>,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    let mut stream = Peeked::new(bytes, HEAD);
    if let Some(compression) = Compression::of(stream.head()) {
        let place = place.decompressed()?;
        return unpack(name, &mut compression.decoder(stream)?, place, visitor);
    }
    match stream.head() {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => {
            let members = place.members()?;
            zip::read(name, BufReader::new(place.seekable(&mut stream)?), members, visitor)
        }
        [b'P', b'K', 7, 8, ..] => Err(Stop::unreadable(zip::SPLIT)),
        [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => {
            let members = place.members()?;
            seven_zip::read(name, BufReader::new(place.seekable(&mut stream)?), members, visitor)
        }
        [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => {
            Err(Stop::unreadable("it is a RAR archive; unpack it first"))
        }
        [0x04, 0x22, 0x4d, 0x18, ..] => {
            Err(Stop::unreadable("it is compressed with LZ4; unpack it first"))
        }
        [b'P', b'A', b'R', b'1', ..] => {
            let file = SharedFile::new(place.seekable(&mut stream)?)?;
            visitor.parquet(name, file, Membership::None)
        }
        head if tar::is_tar(head) => tar::read(name, &mut stream, place, visitor),
        _ => visitor.file(name, &mut stream),
    }
}
