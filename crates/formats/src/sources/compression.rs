//! Decompression of gzip, zstd, bzip2 and xz, including concatenated streams with NUL padding.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;

use super::stream::skip_padding;
use crate::limits::MAX_DICTIONARY_LOG;

const BUFFER: usize = 128 << 10;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
    Bzip2,
    Xz,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, ..] => Some(Self::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            _ => None,
        }
    }

    pub fn decoder<'a>(self, bytes: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
        let stream = self.stream(BufReader::with_capacity(BUFFER, bytes))?;
        Ok(Box::new(MultiStreamDecompressor { compression: self, stream: Some(stream) }))
    }

    fn stream<R: BufRead>(self, bytes: R) -> io::Result<StreamDecompressor<R>> {
        Ok(match self {
            Self::Gzip => StreamDecompressor::Gzip(Box::new(GzDecoder::new(bytes))),
            Self::Bzip2 => StreamDecompressor::Bzip2(BzDecoder::new(bytes)),
            Self::Zstd => {
                let mut decoder = zstd::Decoder::with_buffer(bytes)?.single_frame();
                decoder.window_log_max(MAX_DICTIONARY_LOG)?;
                StreamDecompressor::Zstd(decoder)
            }
            Self::Xz => {
                let kibibytes = 1 << (MAX_DICTIONARY_LOG - 10);
                StreamDecompressor::Xz(Box::new(XzReader::new_mem_limit(bytes, false, kibibytes)))
            }
        })
    }
}

enum StreamDecompressor<R: BufRead> {
    Gzip(Box<GzDecoder<R>>),
    Zstd(zstd::Decoder<'static, R>),
    Bzip2(BzDecoder<R>),
    Xz(Box<XzReader<R>>),
}

impl<R: BufRead> StreamDecompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(decoder) => decoder.read(buffer),
            Self::Zstd(decoder) => decoder.read(buffer),
            Self::Bzip2(decoder) => decoder.read(buffer),
            Self::Xz(decoder) => decoder.read(buffer),
        }
    }

    fn into_rest(self) -> R {
        match self {
            Self::Gzip(decoder) => decoder.into_inner(),
            Self::Zstd(decoder) => decoder.finish(),
            Self::Bzip2(decoder) => decoder.into_inner(),
            Self::Xz(decoder) => decoder.into_inner(),
        }
    }
}

/// A decoder of concatenated streams. The libraries' own fail on the padding of `bsdtar` and tapes.
struct MultiStreamDecompressor<R: BufRead> {
    compression: Compression,
    stream: Option<StreamDecompressor<R>>,
}

impl<R: BufRead> Read for MultiStreamDecompressor<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(stream) = &mut self.stream {
            let length = stream.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            if let Some(mut rest) = self.stream.take().map(StreamDecompressor::into_rest)
                && skip_padding(&mut rest)?
            {
                self.stream = Some(self.compression.stream(rest)?);
            }
        }
        Ok(0)
    }
}
