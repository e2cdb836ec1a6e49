//! Searches Go games for a [`GoShape`], a [`WholeBoardPattern`] or a [`CornerLine`].

mod corner;
mod cutoff;
mod finder;
mod placement;
mod shape;
mod stones;
mod triggers;
mod whole_board;

pub use corner::CornerLine;
pub use finder::ShapeFinder;
pub use shape::{GoShape, ShapePoint};
pub(crate) use stones::{CapturedStone, list_captures};
pub use whole_board::WholeBoardPattern;
