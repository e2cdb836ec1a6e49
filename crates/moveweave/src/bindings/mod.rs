//! What the Python package needs beyond the public API. It may change in any release.

pub mod cluster;
mod commands;
mod database;
#[cfg(feature = "cli")]
mod description;
mod predictor;
mod request;
mod results;

pub use commands::{run, write_file};
pub use database::{game_json, of_moves, pick};
#[cfg(feature = "cli")]
pub use description::describe_commands;
pub use moveweave_report::Figure;
pub use predictor::{Forecast, predict};
pub use request::Request;
pub use results::{Results, draw_pattern, figure_table};

pub use crate::input::{Held, KeptNetwork, Placed};
