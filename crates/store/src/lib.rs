//! Games in memory or in a corpus's index, and the ways to select and search them.
//!
//! A [`GameReader`] streams the games of files through the conditions, the search for copies and
//! the sample. A [`GameStore`] keeps games in segments of columns, and a [`Selection`] is a subset
//! of a store. A [`GameSource`] hides whether games are streamed or stored.

mod cache;
mod choose;
pub mod clean;
mod columns;
pub mod condition;
pub mod continuations;
pub mod copies;
mod diagnostics;
mod digest;
mod encoding;
mod game_id;
mod grouping;
pub mod hits;
mod id_set;
mod index;
mod lock;
mod opening_classification;
mod overview;
mod own_pool;
mod owners;
pub mod paging;
mod player_names;
mod player_table;
pub mod players;
pub mod positions;
mod read;
mod read_counts;
mod runs;
pub mod scores;
pub mod search;
mod segment;
mod selected_segment;
mod selection;
mod selector;
mod source;
mod store;
mod surroundings;
mod totals;
mod view;
mod year_counts;

pub use cache::{LazyValue, LruCache};
pub use diagnostics::{ConditionDiagnostics, MissingFieldCount, lacking_among};
pub use game_id::GameId;
pub use grouping::{GameGrouping, GameGroupingValue};
pub use index::{IndexUse, catch_corpus_damage, update_index};
pub use opening_classification::OpeningClassification;
pub use overview::{GameCountBreakdown, StrengthLevel};
pub use owners::BusierPlayerOfGame;
pub use player_table::StoredPlayerId;
pub use read::{DuplicateSearch, FileSource, GameReader, WorkerThread};
pub use read_counts::{InputFileSummary, ReadCounts};
pub use segment::StoredGame;
pub use selected_segment::SelectedSegment;
pub use selection::{Selection, ValuesByGame};
pub use selector::{DedupAndSampling, SampleSettings};
pub use source::{ClusterShare, FileOrStoredGames, Fold, GameSource};
pub use store::{GameStore, GameStoreBuilder, KeptDetail};
pub use surroundings::MoveSurroundings;
pub use totals::SelectionTotals;
pub use view::{GameHeaderText, GameView, HeaderIndexHint};
pub use year_counts::GameCountsByYear;
