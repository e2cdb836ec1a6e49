//! Games as opening trees: symmetry, transpositions, results by line, novelties and books.

mod book;
mod history;
mod lines;
pub mod partition;
mod player;
mod positions;
mod results;
mod sequences;
mod study;

pub use book::{BookEntry, BookStep};
pub use history::{History, Innovation, Order, Year};
pub use lines::{LeftOut, Lines};
pub use player::{
    Alternative, Departure, PlayerLine, Reference, Repertoire, Review, has_player, players_matching,
};
pub use positions::position_keys;
pub use results::Results;
pub use sequences::{SequenceHistory, SequenceOpening, Sequences, SequencesBuilder};
pub use study::{Opening, Study, StudyPlan};
