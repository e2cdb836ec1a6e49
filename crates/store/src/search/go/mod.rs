//! Searches Go games for a [`GoShape`], a [`WholeBoardPattern`] or a [`CornerMoveSequence`].

mod corner;
mod cutoff;
mod finder;
mod placement;
mod shape;
mod stones;
mod triggers;
mod whole_board;

pub use corner::CornerMoveSequence;
pub use finder::GoShapeFinder;
pub use shape::{GoShape, GoShapeCell};
pub(crate) use stones::{CapturedStone, list_captures};
pub use whole_board::WholeBoardPattern;
