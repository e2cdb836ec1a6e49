//! Reading of the members of a tar archive, in the order in which they are stored.

mod links;
mod members;
mod sparse;

use std::io::Read;

use self::links::HardLinks;
use self::members::TarMemberContent;
use super::unpack::{ArchiveNesting, ArchiveUnpacker, unless_reported};
use crate::error::FileError;

/// Recognises a tar header by its checksum, since old tar files have no magic number.
pub fn is_tar(head: &[u8]) -> bool {
    let Some(block) = head.get(..512) else { return false };
    let Ok(digits) = str::from_utf8(&block[148..156]) else { return false };
    let bytes = block[..148].iter().chain(&[b' '; 8]).chain(&block[156..]);
    u32::from_str_radix(digits.trim_matches([' ', '\0']), 8)
        .is_ok_and(|written| written == bytes.map(|&byte| u32::from(byte)).sum::<u32>())
}

/// Reads the members of the tar archive in `bytes`, a stream that has the given `nesting`.
pub fn read(
    bytes: &mut dyn Read,
    nesting: ArchiveNesting<'_>,
    mut archive: ArchiveUnpacker<'_>,
) -> Result<(), FileError> {
    let mut links = HardLinks::new(nesting);
    let mut was_damaged = false;
    let walked = members::for_each(bytes, &mut |number, path, content| {
        let name = archive.member_name(path);
        let mut read = |bytes: &mut dyn Read| archive.read_member(&name, bytes);
        was_damaged = match content {
            TarMemberContent::Bytes(bytes) => links.read_and_keep(number, path, bytes, read)?,
            TarMemberContent::LinkTo(target) => match links.open(number, target) {
                Ok(mut bytes) => read(&mut bytes).map(|_| false)?,
                Err(error) => archive.refuse_member(&name, error).map(|()| false)?,
            },
            TarMemberContent::Refused(error) => {
                archive.refuse_member(&name, error).map(|()| false)?
            }
        };
        Ok(())
    });
    walked.or_else(|failure| unless_reported(failure, was_damaged))
}
