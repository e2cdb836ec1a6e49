//! Games in memory, and the ways to select and search them.
//!
//! A [`GameReader`] streams the games of files through the conditions, the search for copies and the
//! sample. A [`GameStore`] keeps games in segments of fixed-width columns, and a [`Selection`] is a
//! subset of a store. A [`GameSource`] hides whether games are streamed or stored.

mod choose;
mod chooser;
pub mod clean;
pub mod condition;
pub mod copies;
mod dictionary;
mod digest;
mod encoding;
mod game_id;
mod grouping;
pub mod hits;
mod id_set;
mod lock;
mod memo;
mod move_columns;
mod overview;
mod owners;
mod player_names;
pub mod players;
mod read;
mod read_counts;
mod remarks;
pub mod scores;
pub mod search;
mod segment;
mod selection;
mod source;
mod store;
mod view;
mod year_counts;

pub use chooser::{Sample, SelectionPlan};
pub use dictionary::TextId;
pub use game_id::GameId;
pub use grouping::{GroupValue, Grouping};
pub use memo::{LazyValue, LruCache};
pub use overview::{GameStatistics, StrengthLevel};
pub use owners::GameOwners;
pub use read::{CopySearch, FileSource, GameReader, WorkerThread};
pub use read_counts::{InputFile, ReadCounts};
pub use remarks::{ConditionRemarks, MissingField, lacking_among};
pub use segment::StoredGame;
pub use selection::{PerGame, Selection};
pub use source::{Fold, GameSource, InputItem};
pub use store::{GameStore, GameStoreBuilder, KeepTags};
pub use view::{GameView, HeaderText, TagCursor};
pub use year_counts::YearCounts;
