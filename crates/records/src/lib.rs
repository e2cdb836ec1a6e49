//! From files and archives to checked, selected games, and back out as SGF, PGN or a corpus.
//!
//! Start with [`Reader`]: `sources` gives it bytes, `formats` games, and `select` those that count.

mod alias_file;
mod batch;
mod charset;
pub mod copies;
pub mod corpus;
mod damage;
pub mod disk;
mod error;
pub mod export;
mod fields;
mod formats;
mod header;
mod limits;
mod pipeline;
mod reader;
mod relay;
mod scribe;
mod select;
mod skip;
mod sources;
mod spool;
mod tally;

pub use alias_file::read_aliases;
pub use batch::Batch;
pub use charset::Charset;
pub use damage::{Damage, Fault};
pub use error::ReadError;
pub use fields::Fields;
pub use formats::{Format, GameText, Notation, Notes, Parsed, game_from_moves, parse_line};
pub use pipeline::Worker;
pub use reader::{CopySearch, Reader, Record, ShelvedFile, Source};
pub use relay::Relay;
pub use scribe::Scribe;
pub use select::{
    Choice, Chooser, Condition, Group, GroupValue, Grouping, Lacking, Remarks, Sample, Sieve,
    game_digest, lacking_among, require_suited, with_shape_files,
};
pub use skip::{Refusal, Skip, SkipLog, SkipReason};
pub use sources::{
    SavedPipe, expand_wildcards, files_on_disk, for_each_line, reached_through_links,
};
pub use tally::{InputFile, Tally};
