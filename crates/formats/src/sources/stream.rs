//! Adapters of `Read` that peek, decode text, skip padding and count bytes.

use std::io::{self, BufRead, Cursor, Read};
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Charset;
use crate::limits::MAX_PADDING_BYTES;

/// A stream whose first bytes can be looked at before it is read.
pub struct PeekedReader<R> {
    head: Cursor<Vec<u8>>,
    /// An error met while peeking, which is returned after the bytes that came before it.
    error: Option<io::Error>,
    rest: R,
}

impl<R: Read> PeekedReader<R> {
    pub fn new(mut rest: R, length: usize) -> Self {
        let mut head = Vec::with_capacity(length);
        let error = rest.by_ref().take(length as u64).read_to_end(&mut head).err();
        Self::after(head, error, rest)
    }

    /// Puts `head`, which has already been read from `rest`, back in front of it.
    pub fn after(head: Vec<u8>, error: Option<io::Error>, rest: R) -> Self {
        Self { head: Cursor::new(head), error, rest }
    }

    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }
}

impl<R: Read> Read for PeekedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            0 => self.error.take().map_or_else(|| self.rest.read(buffer), Err),
            length => Ok(length),
        }
    }
}

/// Returns a reader of a file's text, and the charset if it does not need to be guessed.
///
/// The lexers assume that ASCII bytes are ASCII characters. So UTF-16 is converted to UTF-8 first,
/// as is any charset that the user has `named`.
pub fn text<'a>(
    bytes: &'a mut dyn Read,
    named: Option<Charset>,
) -> (Box<dyn Read + 'a>, Option<Charset>) {
    let stream = PeekedReader::new(bytes, 6);
    let encoding = match (stream.head(), named) {
        ([0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, 1..=255, 0], _) => UTF_16LE,
        ([0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, 0, 1..=255], _) => UTF_16BE,
        (_, Some(named)) => named.0,
        (_, None) => return (Box::new(stream), None),
    };
    let decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(stream);
    (Box::new(decoder), Some(Charset::UTF8))
}

pub fn leading_nuls(bytes: &[u8]) -> usize {
    let blocks = bytes.chunks_exact(64).take_while(|block| **block == [0; 64]).count();
    64 * blocks + bytes[64 * blocks..].iter().take_while(|&&byte| byte == 0).count()
}

pub fn too_much_padding() -> io::Error {
    let cause = format!("it has more than {} GiB of NUL bytes", MAX_PADDING_BYTES >> 30);
    io::Error::new(io::ErrorKind::Unsupported, cause)
}

/// Skips NUL bytes, and returns whether anything follows them.
pub fn skip_padding(bytes: &mut impl BufRead) -> io::Result<bool> {
    let mut skipped = 0;
    while skipped <= MAX_PADDING_BYTES {
        let buffer = bytes.fill_buf()?;
        let length = leading_nuls(buffer);
        if length == 0 {
            return Ok(!buffer.is_empty());
        }
        bytes.consume(length);
        skipped += length as u64;
    }
    Err(too_much_padding())
}

/// A reader that adds up the bytes read, for the progress bar.
pub struct CountingReader<'a, R> {
    pub inner: R,
    pub count: &'a AtomicU64,
}

impl<R: Read> Read for CountingReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        self.count.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// A reader of an archive's member, which fails if the member ends before its stated size.
pub struct ArchiveMemberReader<R> {
    pub inner: R,
    pub left: u64,
}

impl<R: Read> Read for ArchiveMemberReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        if length == 0 && self.left > 0 && !buffer.is_empty() {
            let cause = "the archive ends inside this file";
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause));
        }
        self.left = self.left.saturating_sub(length as u64);
        Ok(length)
    }
}
