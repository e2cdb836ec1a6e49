//! Bounds far above anything real, past which input is refused quickly.

use std::borrow::Cow;

pub const MAX_GAME_BYTES: usize = 64 << 20;
pub const MAX_MOVES: usize = 20_000;
pub const MAX_TAGS: usize = 1_000;
/// Of the name of an SGF property.
pub const MAX_NAME_LETTERS: usize = 23;
pub const MAX_ARCHIVE_DEPTH: usize = 4;
/// Archives and compression together; this stops a file that unpacks to itself.
pub const MAX_LAYERS: usize = 10;
/// The most that an xz, zstd or 7z stream may ask for as its dictionary.
pub const MAX_DICTIONARY_LOG: u32 = 31;
/// Of the holes in a sparse file, or the NUL bytes that pad one. They take time, and no space.
pub const MAX_PADDING_BYTES: u64 = 16 << 30;
/// Of what a tar archive says about one member: its name, attributes and holes.
pub const MAX_MEMBER_HEADER_BYTES: u64 = 16 << 20;
/// Of a file's name in an archive, a player's or an event's. Tables repeat these in every row.
const MAX_NAME_BYTES: usize = 4096;

/// A name, with `…` in place of what is past the limit.
pub fn shortened(name: &str) -> Cow<'_, str> {
    if name.len() <= MAX_NAME_BYTES {
        return name.into();
    }
    format!("{}…", &name[..name.floor_char_boundary(MAX_NAME_BYTES - '…'.len_utf8())]).into()
}
