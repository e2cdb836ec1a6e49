//! Games in memory, and the ways to select and search them.
//!
//! A [`Reader`] streams the games of files through the conditions, the search for copies and the
//! sample. A [`GameStore`] keeps games in segments of fixed-width columns, and a [`Selection`] is
//! some of them, named by [`GameId`]. A [`GameSource`] hides whether games are streamed or stored.

mod choice;
mod choose;
pub mod clean;
pub mod condition;
pub mod copies;
mod dictionary;
mod digest;
mod game_id;
mod grouping;
pub mod hits;
mod id_set;
mod memo;
mod move_columns;
mod name_pool;
mod overview;
mod owners;
pub mod players;
mod read;
mod remarks;
pub mod scores;
pub mod search;
mod segment;
mod selection;
mod source;
mod store;
mod tally;
mod view;
mod year_counts;

pub use choice::{GameChooser, Sample, SelectionPlan};
pub use dictionary::TextId;
pub use digest::game_digest;
pub use game_id::GameId;
pub use grouping::{GroupValue, Grouping};
pub use memo::{Memo, Once};
pub use overview::{Overview, StrengthLevel};
pub use owners::GameOwners;
pub use read::{CopySearch, FileSource, Reader, RecordVisitor, Worker};
pub use remarks::{ConditionRemarks, MissingField, lacking_among};
pub use segment::StoredGame;
pub use selection::{LEAST_GAMES_A_THREAD, PerGame, Selection};
pub use source::{Fold, GameSource, InputItem};
pub use store::{GameStore, GameStoreBuilder, KeepTags};
pub use tally::{InputFile, ReadCounts};
pub use view::{GameView, TagCursor, Text};
pub use year_counts::YearCounts;
