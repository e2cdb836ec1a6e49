//! The pages of one column of a row group. The Parquet library does the rest of the file.
//!
//! The library's own writer and reader treat each move as a text. Here a move is always an index
//! into a dictionary, and a game's levels are two runs, which takes a fraction of the time.

mod decode;
mod encode;
mod hybrid;

pub use decode::ColumnChunk;
pub use encode::{ColumnChunkEncoder, EncodedColumnChunk};
