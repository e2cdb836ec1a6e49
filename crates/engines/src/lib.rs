//! The programs that choose moves: the move predictor, a Go engine that searches with it, and
//! external engines that judge moves.

pub mod external;
pub mod gtp;
pub mod predict;
