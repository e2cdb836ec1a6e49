//! Games as opening trees: symmetry, transpositions, results by line, novelties and books.
//!
//! Start at [`Lines`], which turns a selection of games into sequences of moves. From there:
//!
//! - [`TreeStatistics`] has the statistics of the finished tree.
//! - [`TreeGrowthHistory`] says how the tree grew, game by game.
//! - [`Lines::book`] walks the tree as an opening book, and [`polyglot`] writes one for engines.
//! - [`find_novelty`] defines what a novelty is.
//! - [`OpeningReview`] reviews one player's games, and compares games with a reference.
//!
//! [`ShardedOpeningLines`] gives the same statistics and history for lines that do not fit in
//! memory, which its [`workers`] keep in temporary files or on a cluster. [`TextSequences`] takes
//! the place of [`Lines`] for sequences of words that are not games.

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
mod spill;
mod statistics;
mod steps;
pub mod workers;

pub use book::{BookEntry, BookTraversalEvent, MainLineFirstOrLast};
pub use diversity::{DiversitySampleSizes, FEWEST_GAMES, PeriodOpenings};
pub use history::{
    EarlierGames, EarlierGamesQuery, Novelties, OpeningNovelty, ReferenceAndInputLines,
    SequenceGrowthHistory, SharedTokenPrefix, TreeGrowthHistory, TreeGrowthOptions, YearDiversity,
};
pub use lines::{
    ExcludedOpeningCounts, LineAndPly, LineId, LinePrefix, Lines, OpeningLineKind, OpeningLinePlan,
    scoring_side,
};
pub use novelty::{
    DatedNovelty, GameDateTime, GameSortKey, GameTimeBounds, Order, PositionVisitCounts,
    find_novelty, plies_in_reference,
};
pub use partition::{
    OpeningLineShard, OpeningShardBuilder, OpeningShardOptions, OpeningShardWriter,
    ShardedOpeningLines,
};
pub use player::{
    DepartureFromReference, FEWEST_FOR_ADVICE, FEWEST_JUDGED, GameIdAndColor, MoveAndResults,
    OpeningReview, PlayerResults, PlayerScoreSummary, ReferencePositionStats, Repertoire,
    RepertoireLine, SharedDeparturePosition, players_matching,
};
pub use statistics::{PopularOpening, TreeStatistics, TreeStatisticsOptions};
