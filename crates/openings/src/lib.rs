//! Games as opening trees: symmetry, transpositions, results by line, novelties and books.
//!
//! Start at [`Lines`], which turns a store of games into the sequences of a tree. From there:
//!
//! - [`Study`] has the statistics of the finished tree, and [`partition`] makes the same study in
//!   parts, on several machines.
//! - [`History`] says how the tree grew, game by game.
//! - [`Lines::book`] walks the tree as an opening book.
//!
//! What a player is told goes by positions, and so starts at [`Plays`]:
//!
//! - [`PositionIndex`] says which games reach a position.
//! - [`Review`] looks at one player's games, and holds games against a reference.
//! - [`polyglot`] writes a chess book for engines.
//!
//! [`Sequences`] takes the place of [`Lines`] for plain words that are no games.

mod book;
mod history;
mod lines;
pub mod partition;
mod player;
pub mod polyglot;
mod positions;
mod sequences;
mod study;

pub use book::{BookEntry, BookStep, MainLine};
pub use history::{History, Innovation, Order, Year};
pub use lines::{LeftOut, LineKind, LinePlan, Lines};
pub use player::{
    Alternative, Choice, Departure, Exit, FEWEST_FOR_ADVICE, FEWEST_JUDGED, PlayerLine, Record,
    Repertoire, Review, Seat, Standing, expected_score, players_matching,
};
pub use positions::{
    Arrival, Place, Plays, PositionIndex, Replay, Station, Symmetries, position_keys,
};
pub use sequences::{SequenceHistory, SequenceOpening, Sequences, SequencesBuilder};
pub use study::{Opening, Study, StudyPlan};
