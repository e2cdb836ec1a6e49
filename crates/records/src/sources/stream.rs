//! Small adapters for readers.

use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A stream whose first bytes can be looked at before it is read.
pub struct Peeked<R> {
    head: Cursor<Vec<u8>>,
    /// An error met while peeking, which the reader gets after the bytes that came before it.
    error: Option<io::Error>,
    rest: R,
}

impl<R: Read> Peeked<R> {
    pub fn new(mut rest: R, length: usize) -> Self {
        let mut head = Vec::with_capacity(length);
        let error = rest.by_ref().take(length as u64).read_to_end(&mut head).err();
        Self { head: Cursor::new(head), error, rest }
    }

    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }
}

impl<R: Read> Read for Peeked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.head.read(buffer)? {
            0 => self.error.take().map_or_else(|| self.rest.read(buffer), Err),
            length => Ok(length),
        }
    }
}

/// Transcodes UTF-16, told by its byte-order mark or by the NUL in every other byte.
pub fn as_utf8<'a>(bytes: &'a mut dyn Read) -> Box<dyn Read + 'a> {
    let stream = Peeked::new(bytes, 6);
    let encoding = match stream.head() {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, 1..=255, 0] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, 0, 1..=255] => UTF_16BE,
        _ => return Box::new(stream),
    };
    Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(stream))
}

/// Adds up the bytes read, for the progress bar.
pub struct Counted<'a, R> {
    inner: R,
    count: &'a AtomicU64,
}

impl<'a, R> Counted<'a, R> {
    pub fn new(inner: R, count: &'a AtomicU64) -> Self {
        Self { inner, count }
    }
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner
            .read(buffer)
            .inspect(|&length| _ = self.count.fetch_add(length as u64, Ordering::Relaxed))
    }
}

/// An archive's member, which fails if it ends before its stated size.
pub struct Member<R> {
    pub inner: R,
    pub left: u64,
}

impl<R: Read> Read for Member<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        if length == 0 && self.left > 0 && !buffer.is_empty() {
            return Err(io::Error::new(
                io::ErrorKind::UnexpectedEof,
                "the archive ends inside this file",
            ));
        }
        self.left = self.left.saturating_sub(length as u64);
        Ok(length)
    }
}

/// A stream that can seek ahead. Without that, `tar` clears 32 KiB of memory to pass each padding.
pub struct Forward<R> {
    inner: R,
    position: u64,
}

impl<R: BufRead> Forward<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, position: 0 }
    }
}

impl<R: BufRead> Read for Forward<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&length| self.position += length as u64)
    }
}

impl<R: BufRead> Seek for Forward<R> {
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
