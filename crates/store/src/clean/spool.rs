//! The temporary file that holds the records' text until it is known which are kept.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::lock::lock;

const BUFFER_BYTES: usize = 1 << 20;

pub struct RecordTextTempFile {
    file: Mutex<BufWriter<File>>,
    folder: PathBuf,
    pub length: u64,
}

impl RecordTextTempFile {
    /// Creates a file without a name, so that nothing is left of it however the program ends.
    pub fn new(folder: &Path) -> io::Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(in_folder(folder))?;
        let file = BufWriter::with_capacity(BUFFER_BYTES, file).into();
        Ok(Self { file, folder: folder.into(), length: 0 })
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len() as u64;
        lock(&self.file).write_all(bytes).map_err(in_folder(&self.folder))
    }

    pub fn flush(&self) -> io::Result<()> {
        lock(&self.file).flush().map_err(in_folder(&self.folder))
    }

    /// Returns some bytes of the file, after which more may still be pushed.
    pub fn read(&self, span: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (span.end - span.start) as usize];
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(span.start))?;
        file.get_mut().read_exact(&mut bytes)?;
        file.seek(SeekFrom::End(0)).map(|_| bytes)
    }

    /// Copies byte ranges of the file to `out`, which is fastest if most are in order.
    pub fn copy(
        &self,
        spans: impl Iterator<Item = Range<u64>>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut file = lock(&self.file);
        file.rewind()?;
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, file.get_mut());
        let mut at = 0;
        for span in spans {
            reader.seek_relative(span.start as i64 - at as i64)?;
            io::copy(&mut reader.by_ref().take(span.end - span.start), out)?;
            at = span.end;
        }
        Ok(())
    }
}

fn in_folder(folder: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| {
        let message = format!("a temporary file in {}: {error}", folder.display());
        io::Error::new(error.kind(), message)
    }
}
