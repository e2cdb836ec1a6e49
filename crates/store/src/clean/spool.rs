//! The temporary file that holds the records' text until it is known which are kept.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const BUFFER_BYTES: usize = 1 << 20;

pub struct SpoolWriter {
    file: BufWriter<File>,
    folder: PathBuf,
    pub length: u64,
}

impl SpoolWriter {
    /// The file has no name, so nothing is left of it however the program ends.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(in_folder(folder))?;
        Ok(Self {
            file: BufWriter::with_capacity(BUFFER_BYTES, file),
            folder: folder.into(),
            length: 0,
        })
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len() as u64;
        self.file.write_all(bytes).map_err(in_folder(&self.folder))
    }

    pub fn finish(self) -> io::Result<Spool> {
        let file = self.file.into_inner().map_err(|error| error.into_error());
        Ok(Spool(file.map_err(in_folder(&self.folder))?.into()))
    }
}

fn in_folder(folder: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| {
        let message = format!("a temporary file in {}: {error}", folder.display());
        io::Error::new(error.kind(), message)
    }
}

pub struct Spool(Mutex<File>);

impl Spool {
    /// Writes these spans, which rise, one after the other.
    pub fn copy(
        &self,
        spans: impl Iterator<Item = Range<u64>>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.rewind()?;
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, &mut *file);
        let mut at = 0;
        for span in spans {
            reader.seek_relative((span.start - at) as i64)?;
            io::copy(&mut reader.by_ref().take(span.end - span.start), out)?;
            at = span.end;
        }
        Ok(())
    }
}
