//! Single files, which appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use moveweave_records::disk::Staging;

use super::destination::FileTarget;
use crate::Error;

impl FileTarget {
    pub fn write<T>(
        &self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
    ) -> Result<T, Error> {
        let (path, written) = match self {
            Self::Stream(path) => (path, write_buffered(path, write)),
            Self::File(path) => (path, replace(path, write)),
        };
        written.map_err(|error| error.downcast::<Error>().unwrap_or_else(Error::at(path)))
    }
}

fn replace<T>(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> io::Result<T> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent)?;
    let staging = Staging::new(parent)?;
    let new = staging.new_path();
    let value = write_buffered(&new, write)?;
    copy_access(path, &new)?;
    fs::rename(new, path).map(|()| value)
}

pub(super) fn write_buffered<T>(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> io::Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
    let value = write(&mut out)?;
    out.flush().map(|()| value)
}

/// Gives `new` the mode of what it replaces, and its owners as far as this user may.
pub(super) fn copy_access(old: &Path, new: &Path) -> io::Result<()> {
    let Ok(metadata) = old.metadata() else { return Ok(()) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        _ = chown(new, None, Some(metadata.gid()));
        _ = chown(new, Some(metadata.uid()), None);
    }
    // Some file systems have one mode for all files, and refuse to set any.
    if new.metadata()?.permissions() == metadata.permissions() {
        return Ok(());
    }
    fs::set_permissions(new, metadata.permissions())
}

/// Up to `length` bytes from the start of a file; none if it cannot be read.
pub(crate) fn head(path: &Path, length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    _ = File::open(path).and_then(|file| file.take(length as u64).read_to_end(&mut bytes));
    bytes
}
