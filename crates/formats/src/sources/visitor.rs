//! The interface through which unpacked files are passed on.

use std::io::Read;
use std::path::Path;

use crate::corpus::FileCorpusMembership;
use crate::disk::SharedFileHandle;
use crate::error::FileError;
use crate::{FileDamage, ReadError};

/// A receiver of every input file, unpacked and in input order.
pub trait FileVisitor {
    /// Announces the file on disk that holds the files that follow.
    fn input(&mut self, _path: &Path) -> Result<(), ReadError> {
        Ok(())
    }
    fn file(&mut self, name: &str, bytes: &mut dyn Read) -> Result<(), FileError>;
    fn parquet(
        &mut self,
        name: &str,
        file: SharedFileHandle,
        membership: FileCorpusMembership,
    ) -> Result<(), FileError>;
    fn damage(&mut self, damage: FileDamage) -> Result<(), ReadError>;
}

/// Reports a file's damage to the visitor, and returns whether there was any.
pub fn report_damage(
    name: &str,
    outcome: Result<(), FileError>,
    visitor: &mut dyn FileVisitor,
) -> Result<bool, ReadError> {
    match outcome {
        Ok(()) => Ok(false),
        Err(FileError::Damaged(kind, cause)) => {
            visitor.damage(FileDamage::new(name, kind, cause)).map(|()| true)
        }
        Err(FileError::Fatal(error)) => Err(error),
    }
}
