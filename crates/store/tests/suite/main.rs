//! The tests of reading, storing, selecting and searching games.

mod copies;
mod illegal_moves;
mod mixed_input;
mod positions;
mod search_go;
mod segments;
