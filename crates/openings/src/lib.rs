//! Games as opening trees: symmetry, transpositions, results by line, novelties and books.

mod book;
mod history;
mod lines;
pub mod partition;
mod player;
mod positions;
mod results;
mod study;

pub use book::{BookEntry, BookStep};
pub use history::{History, Innovation, Order, Year};
pub use lines::{LeftOut, Lines};
pub use player::{Departure, PlayerLine, Repertoire};
pub use positions::position_keys;
pub use results::Results;
pub use study::{Opening, Study, StudyPlan};
