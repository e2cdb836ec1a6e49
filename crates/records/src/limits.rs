//! Bounds far above anything real, past which input is refused quickly.

pub const MAX_GAME_BYTES: usize = 64 << 20;
pub const MAX_MOVES: usize = 20_000;
pub const MAX_TAGS: usize = 1_000;
pub const MAX_ARCHIVE_DEPTH: usize = 4;
/// Archives and compression together; this stops a file that unpacks to itself.
pub const MAX_LAYERS: usize = 10;
/// The most that an xz, zstd or 7z stream may ask for as its dictionary.
pub const MAX_DICTIONARY_LOG: u32 = 31;
