//! Items that the Python package needs beyond the public API, which may change in any release.

pub mod cluster;
mod commands;
mod database;
#[cfg(feature = "cli")]
mod description;
mod moves;
mod predictor;
mod request;
mod results;

pub use commands::{run, write_file};
pub use database::{game_record, of_moves, open_sequences, pick, tokens};
#[cfg(feature = "cli")]
pub use description::describe_commands;
pub use moves::{moves, write_moves};
pub use moveweave_report::Figure;
pub use moveweave_report::features::games::GameListingFields;
pub use moveweave_store::catch_corpus_damage;
pub use predictor::{LegalMoveProbabilities, predict};
pub use request::Request;
pub use results::{CommandResult, draw_label, draw_pattern, figure_of_size, figure_table};

pub use crate::memory_input::{InMemoryNetwork, MemoryInput, MemoryInputWithOrder};

/// Opens the address of an explorer that is already serving.
pub fn open_in_browser(url: &str) -> Result<(), crate::Error> {
    crate::run::open_in_browser(url)
}
