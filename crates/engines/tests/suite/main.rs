//! The tests of the move predictor and of the Go engine.

mod gtp;
mod training;
