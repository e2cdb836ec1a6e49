//! What a command gives back, and how it is written.

mod checksums;
mod delivery;
mod destination;
mod draft;
mod export;
mod file;
mod folder;
mod invocation;
mod outcome;

pub(crate) use delivery::Delivery;
pub(crate) use destination::{Destinations, FileTarget};
pub(crate) use draft::Draft;
pub(crate) use export::{Exported, export_games, games_table};
pub(crate) use invocation::{Invocation, options_json, provenance};
pub use outcome::Outcome;
pub(crate) use outcome::{Contents, PAGE};
