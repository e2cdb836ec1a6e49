//! Games as opening trees: symmetry, transpositions, results by line, novelties and books.
//!
//! Start at [`Lines`], which turns a store of games into the sequences of a tree. From there:
//!
//! - [`Study`] has the statistics of the finished tree.
//! - [`History`] says how the tree grew, game by game.
//! - [`Lines::book`] walks the tree as an opening book.
//!
//! A [`Partition`] gives the same study and history of lines that are too many for memory. Its
//! [`workers`] keep them in temporary files, or on a cluster.
//!
//! What a player is told goes by positions, and so starts at [`Plays`]:
//!
//! - [`find_novelty`] says what a novelty is.
//! - [`PositionIndex`] says which games reach a position.
//! - [`Review`] looks at one player's games, and holds games against a reference.
//! - [`polyglot`] writes a chess book for engines.
//!
//! [`Sequences`] takes the place of [`Lines`] for plain words that are no games.

mod book;
mod diversity;
mod history;
mod lines;
mod novelty;
mod partition;
mod player;
pub mod polyglot;
mod positions;
mod sequences;
mod study;
pub mod workers;

pub use book::{BookEntry, BookStep, MainLine};
pub use diversity::{FEWEST_GAMES, PeriodOpenings, Sampling};
pub use history::{History, HistoryPlan, Innovation, Innovations, OtherGames, Year};
pub use lines::{LeftOut, LineKind, LinePlan, Lines};
pub use novelty::{
    DatedNovelty, Dating, Minutes, Order, Precedence, Visitors, find_novelty, plies_in_reference,
};
pub use partition::{Gathering, Partition, Portion, Share, ShareWriter};
pub use player::{
    Alternative, Choice, Departure, Exit, FEWEST_FOR_ADVICE, FEWEST_JUDGED, PlayerLine, Record,
    Repertoire, Review, Seat, Standing, players_matching,
};
pub use positions::{
    Arrival, Place, Plays, PositionIndex, Replay, Station, Symmetries, position_keys,
};
pub use sequences::{SequenceHistory, SequenceOpening, Sequences, SequencesBuilder};
pub use study::{Opening, Study, StudyPlan};
