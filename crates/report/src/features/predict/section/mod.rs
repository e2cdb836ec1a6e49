//! The page sections on a position's likeliest moves, and on how expected games' moves were.

pub mod forecast;
pub mod review;
