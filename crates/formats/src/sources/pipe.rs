//! A pipe's contents in a temporary file, for a command that must read them twice.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::unpack::{self, STANDARD_INPUT};
use super::visitor::FileVisitor;
use crate::ReadError;
use crate::disk::SharedFileHandle;

#[derive(Clone)]
pub struct SavedPipeInput {
    path: PathBuf,
    /// The saved bytes, in a file without a name, so that even a killed run leaves nothing behind.
    contents: SharedFileHandle,
}

impl SavedPipeInput {
    /// Reads standard input or a named pipe to its end. Returns `None` for any other path.
    pub fn of(path: &Path) -> Result<Option<Self>, ReadError> {
        let mut pipe: Box<dyn io::Read> = if path == Path::new(STANDARD_INPUT) {
            Box::new(io::stdin().lock())
        } else if path.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir()) {
            Box::new(File::open(path).map_err(ReadError::at(path))?)
        } else {
            return Ok(None);
        };
        let mut file = tempfile::tempfile().map_err(ReadError::at(&std::env::temp_dir()))?;
        io::copy(&mut pipe, &mut file).map_err(ReadError::at(path))?;
        let contents = SharedFileHandle::new(Box::new(file)).map_err(ReadError::at(path))?;
        Ok(Some(Self { path: path.into(), contents }))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn visit(&self, visitor: &mut dyn FileVisitor) -> Result<(), ReadError> {
        unpack::visit_stream(&self.path.to_string_lossy(), &mut self.contents.at(0), visitor)
    }
}

impl fmt::Debug for SavedPipeInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SavedPipeInput").field(&self.path).finish()
    }
}
