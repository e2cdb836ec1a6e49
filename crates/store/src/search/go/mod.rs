//! Go: a [`Shape`] anywhere on the board, a [`WholeBoard`], or a [`CornerLine`].

mod corner;
mod finder;
mod horizon;
mod placement;
mod shape;
mod stones;
mod triggers;
mod whole_board;

pub use corner::CornerLine;
pub use finder::ShapeFinder;
pub use shape::{Shape, ShapePoint};
pub(crate) use stones::{Capture, captures_of, list_captures};
pub use whole_board::WholeBoard;
