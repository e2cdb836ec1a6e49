//! Limits far above any real input, beyond which input is refused quickly.

use std::borrow::Cow;

pub const MAX_GAME_BYTES: usize = 64 << 20;
pub const MAX_MOVES: usize = 20_000;
/// The most moves, variations and notes in the tree of a game, each of which takes about 100 bytes.
pub const MAX_TREE_ITEMS: usize = 2_000_000;
pub const MAX_TAGS: usize = 1_000;
/// The most letters in the name of an SGF property.
pub const MAX_NAME_LETTERS: usize = 23;
pub const MAX_ARCHIVE_DEPTH: usize = 4;
/// The most nested layers of archives and compression, which stops a file that unpacks to itself.
pub const MAX_LAYERS: usize = 10;
/// The base-2 log of the largest dictionary that an xz, zstd or 7z stream may ask for.
pub const MAX_DICTIONARY_LOG: u32 = 31;
/// The most bytes of sparse holes or NUL padding in a file, which take time to read but no space.
pub const MAX_PADDING_BYTES: u64 = 16 << 30;
/// The most bytes that a tar archive may use for one member's name, attributes and map of holes.
pub const MAX_MEMBER_HEADER_BYTES: u64 = 16 << 20;
/// The most bytes in the name of an archive member, player or event, which tables repeat per row.
const MAX_NAME_BYTES: usize = 4096;

/// Shortens a name to the limit, with `…` in place of the rest.
pub fn shortened(name: &str) -> Cow<'_, str> {
    if name.len() <= MAX_NAME_BYTES {
        return name.into();
    }
    format!("{}…", &name[..name.floor_char_boundary(MAX_NAME_BYTES - '…'.len_utf8())]).into()
}
