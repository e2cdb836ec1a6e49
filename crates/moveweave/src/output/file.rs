//! Writes single files atomically: a file appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use moveweave_formats::disk::StagingFolder;

use super::checksums::checksum;
use super::destination::CheckedOutputPath;
use crate::Error;

impl CheckedOutputPath {
    pub fn write<T>(
        &self,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
    ) -> Result<T, Error> {
        let (path, written) = match self {
            Self::Stream(path) => (path, write_buffered(path, write)),
            Self::File { path, may_differ } => (path, replace(path, *may_differ, write)),
        };
        written.map_err(|error| error.downcast::<Error>().unwrap_or_else(Error::at(path)))
    }

    /// Fails if writing these bytes would be refused.
    #[cfg(feature = "cli")]
    pub fn accept(&self, bytes: &[u8]) -> Result<(), Error> {
        match self {
            Self::File { path, may_differ: false } if has_content(path) => {
                let is_same = fs::read(path).map_err(Error::at(path))? == bytes;
                if is_same { Ok(()) } else { Err(refusal(path)) }
            }
            _ => Ok(()),
        }
    }
}

fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.len() > 0)
}

fn refusal(path: &Path) -> Error {
    Error::usage(format!(
        "{} exists with other content, so it was left untouched; choose another name, or give \
         `force`",
        path.display()
    ))
}

fn replace<T>(
    path: &Path,
    may_differ: bool,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<T>,
) -> io::Result<T> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent)?;
    let staging = StagingFolder::new(parent)?;
    let new = staging.new_path();
    let value = write_buffered(&new, write)?;
    if !may_differ && has_content(path) {
        let is_same = checksum(path)? == checksum(&new)?;
        return if is_same { Ok(value) } else { Err(io::Error::other(refusal(path))) };
    }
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

/// Gives `new` the permissions of `old`, and also its owner and group as far as this user may.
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
