//! The programs that choose moves: the move predictor, and a Go engine that searches with it.

pub mod gtp;
pub mod predict;
