//! The programs that choose moves: the predictor, and the Go engine that searches with it.

pub mod gtp;
pub mod predict;
