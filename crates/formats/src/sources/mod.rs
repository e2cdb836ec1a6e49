//! From paths to streams of bytes: folders, compression and archives, each told by content.

mod compression;
mod lines;
mod pieces;
mod pipe;
mod seven_zip;
mod stream;
mod tar;
mod unpack;
mod volumes;
mod walk;
mod wildcards;
mod window;
mod zip;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use self::pipe::SavedPipe;
pub use lines::for_each_line;
pub use pieces::{InputChunk, InputChunker};
pub use stream::text;
pub use walk::{FileList, FileRun, files_on_disk, reached_through_links};
pub use wildcards::expand_wildcards;

use crate::corpus::Membership;
use crate::damage::Stop;
use crate::disk::SharedFile;
use crate::{FileDamage, ReadError};

pub const STANDARD_INPUT: &str = "-";

/// Receives every file, unpacked, in input order.
pub trait Visitor {
    /// What follows lies in this file on disk.
    fn input(&mut self, _path: &Path) -> Result<(), ReadError> {
        Ok(())
    }
    fn file(&mut self, name: &str, bytes: &mut dyn Read) -> Result<(), Stop>;
    fn parquet(&mut self, name: &str, file: SharedFile, membership: Membership)
    -> Result<(), Stop>;
    fn damage(&mut self, damage: FileDamage) -> Result<(), ReadError>;
}

/// Gives a file that is in memory to `visitor`.
pub fn visit_bytes(
    name: &str,
    bytes: Arc<[u8]>,
    visitor: &mut dyn Visitor,
) -> Result<(), ReadError> {
    settle(name, unpack::open_bytes(name, bytes, visitor), visitor).map(drop)
}

/// Reports a file's damage, and says whether there was any.
fn settle(
    name: &str,
    outcome: Result<(), Stop>,
    visitor: &mut dyn Visitor,
) -> Result<bool, ReadError> {
    match outcome {
        Ok(()) => Ok(false),
        Err(Stop::Fault(fault, cause)) => {
            visitor.damage(FileDamage { file: name.into(), fault, cause }).map(|()| true)
        }
        Err(Stop::Fatal(error)) => Err(error),
    }
}
