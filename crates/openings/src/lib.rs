//! Games as opening trees: symmetry, transpositions, results by line, novelties and books.
//!
//! Start at [`Lines`], which turns a store of games into the sequences of a tree. From there:
//!
//! - [`TreeStatistics`] has the statistics of the finished tree.
//! - [`GrowthHistory`] says how the tree grew, game by game.
//! - [`Lines::book`] walks the tree as an opening book.
//!
//! A [`PartitionedLines`] gives the same study and history of lines that are too many for memory. Its
//! [`workers`] keep them in temporary files, or on a cluster.
//!
//! What a player is told goes by positions, and so starts at [`Lines`]:
//!
//! - [`find_novelty`] says what a novelty is.
//! - [`PositionIndex`] says which games reach a position.
//! - [`OpeningReview`] looks at one player's games, and holds games against a reference.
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

pub use book::{BookEntry, BookStep, MainLineOrder};
pub use diversity::{FEWEST_GAMES, PeriodOpenings, PeriodSampling};
pub use history::{GrowthHistory, HistoryPlan, Innovation, Innovations, OtherGames, YearDiversity};
pub use lines::{ExcludedLines, LineKind, LinePlan, LinePly, Lines};
pub use novelty::{
    DatedNovelty, GameTime, MinuteRange, Order, OrderKey, PositionVisits, find_novelty,
    plies_in_reference,
};
pub use partition::{LineShard, PartitionedLines, ShardBuilder, ShardPlan, ShardWriter};
pub use player::{
    Departure, DeparturePosition, FEWEST_FOR_ADVICE, FEWEST_JUDGED, MoveResults, OpeningReview,
    PlayedSide, PlayerResults, Repertoire, RepertoireLine, ScoreSummary, players_matching,
};
pub use positions::{PositionIndex, PositionVisit};
pub use sequences::{SequenceHistory, SequenceOpening, Sequences, SequencesBuilder};
pub use study::{PopularLine, StatisticsPlan, TreeStatistics};
