//! A file that several threads can read at once, in the form that the Parquet decoder needs.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};

use super::open_regular;

pub trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// A handle to a file that threads share. Each clone reads from its own position.
#[derive(Clone)]
pub struct SharedFileHandle {
    file: Arc<Mutex<Box<dyn Seekable>>>,
    length: u64,
    position: u64,
}

impl SharedFileHandle {
    pub fn new(mut file: Box<dyn Seekable>) -> io::Result<Self> {
        let length = file.seek(SeekFrom::End(0))?;
        Ok(Self { file: Arc::new(Mutex::new(file)), length, position: 0 })
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        Self::new(Box::new(open_regular(path)?))
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }
}

impl Read for SharedFileHandle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&length| self.position += length as u64)
    }
}

impl Length for SharedFileHandle {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFileHandle {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::new(self.at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<bytes::Bytes, ParquetError> {
        if length as u64 > self.length.saturating_sub(start) {
            return Err(ParquetError::EOF("a page lies beyond the end of the file".into()));
        }
        let mut bytes = vec![0; length];
        self.at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// Runs the Parquet decoder, and turns its panics on damaged lengths into errors.
pub fn catch_panic<T, E: ToString>(decode: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(decode)) {
        Ok(decoded) => decoded.map_err(|error| error.to_string()),
        Err(_) => Err("its data cannot be decoded".into()),
    }
}
