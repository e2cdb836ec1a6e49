//! Turns bytes into checked games, and games into SGF, PGN, tables or a corpus.
//!
//! [`sources`] opens files and archives and cuts them between games, [`parse`] reads each game,
//! and [`export`] writes it. [`corpus`] does both for the project's own Parquet format.

mod alias_file;
mod batch;
mod charset;
pub mod corpus;
mod damage;
pub mod disk;
mod error;
pub mod export;
mod fields;
pub mod header;
pub mod limits;
pub mod parse;
mod record;
mod skip;
pub mod sources;
pub mod table;

pub use alias_file::read_aliases;
pub use batch::{OrderedParallelMap, RecordBuffer};
pub use charset::Charset;
pub use damage::{DamageKind, FileDamage};
pub use error::ReadError;
pub use fields::NeededFields;
pub use record::Record;
pub use skip::{ParseFailure, SkipLog, SkipReason, SkippedGame};
