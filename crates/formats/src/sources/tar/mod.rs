//! The members of a tar archive, as stored.

mod links;
mod members;
mod sparse;

use std::io::Read;

use self::links::Links;
use self::members::Content;
use super::unpack::{Place, broke_off, member, member_name};
use super::{Stop, Visitor, settle};

/// Old tar files have no magic number, but every one has a checksum.
pub fn is_tar(head: &[u8]) -> bool {
    let Some(block) = head.get(..512) else { return false };
    let written =
        std::str::from_utf8(&block[148..156]).map(|digits| digits.trim_matches([' ', '\0']));
    let sum = || {
        block[..148]
            .iter()
            .chain(&[b' '; 8])
            .chain(&block[156..])
            .map(|&byte| u32::from(byte))
            .sum::<u32>()
    };
    written.is_ok_and(|digits| u32::from_str_radix(digits, 8).is_ok_and(|written| written == sum()))
}

pub fn read(
    name: &str,
    bytes: &mut dyn Read,
    place: Place<'_>,
    visitor: &mut dyn Visitor,
) -> Result<(), Stop> {
    let inside = place.members()?;
    let mut links = Links::new(place);
    let mut was_damaged = false;
    let walked = members::for_each(bytes, &mut |number, path, content| {
        let name = member_name(name, path);
        was_damaged = match content {
            Content::Bytes(bytes) => {
                links.passing(number, path, bytes, |bytes| member(&name, bytes, inside, visitor))?
            }
            Content::LinkTo(target) => match links.open(number, target) {
                Ok(mut bytes) => member(&name, &mut bytes, inside, visitor).map(|_| false)?,
                Err(stop) => settle(&name, Err(stop), visitor).map(|_| false)?,
            },
            Content::Refused(stop) => settle(&name, Err(stop), visitor).map(|_| false)?,
        };
        Ok(())
    });
    walked.or_else(|stop| broke_off(stop, was_damaged))
}
