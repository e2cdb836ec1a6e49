//! The results of commands, and the code that writes them to files and folders.

mod added_columns;
mod checksums;
mod contents;
mod delivery;
mod destination;
mod draft;
mod export;
mod file;
mod folder;
mod invocation;
mod move_rows;
mod outcome;

pub(crate) use added_columns::AddedColumns;
pub(crate) use contents::{CommandOutputs, PAGE_FILE};
pub(crate) use delivery::OutputOptions;
pub(crate) use destination::{CheckedOutputPath, OverwriteGuard, resolve};
pub(crate) use draft::DraftOutcome;
pub(crate) use export::{ExportedGameCounts, export_games, games_table};
pub(crate) use invocation::{RecordedCommand, options_json, provenance};
pub(crate) use move_rows::MoveRowWriter;
pub use outcome::Outcome;
