//! Games as opening trees: symmetry, transpositions, results by line, novelties and books.
//!
//! Start at [`Lines`], which turns a selection of games into sequences of moves. From there:
//!
//! - [`TreeStatistics`] has the statistics of the finished tree.
//! - [`GrowthHistory`] says how the tree grew, game by game.
//! - [`Lines::book`] walks the tree as an opening book, and [`polyglot`] writes one for engines.
//! - [`PositionIndex`] says which games reach a position.
//! - [`find_novelty`] defines what a novelty is.
//! - [`OpeningReview`] reviews one player's games, and compares games with a reference.
//!
//! [`PartitionedLines`] gives the same statistics and history for lines that do not fit in memory,
//! which its [`workers`] keep in temporary files or on a cluster. [`Sequences`] takes the place of
//! [`Lines`] for sequences of words that are not games.

mod batch;
mod book;
mod diversity;
mod history;
mod lines;
mod message;
mod novelty;
mod partition;
mod player;
pub mod polyglot;
mod positions;
mod sequences;
mod spill;
mod statistics;
mod steps;
pub mod workers;

pub use book::{BookEntry, BookStep, MainLineOrder};
pub use diversity::{FEWEST_GAMES, PeriodOpenings, PeriodSampling};
pub use history::{GrowthHistory, HistoryPlan, LineNovelty, Novelties, OtherGames, YearDiversity};
pub use lines::{ExcludedLines, LineId, LineKind, LinePlan, LinePly, Lines};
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
pub use statistics::{PopularLine, StatisticsPlan, TreeStatistics};
