//! What the Python package needs beyond the public API. It may change in any release.

pub mod cluster;
mod commands;
mod results;

pub use commands::{Request, defaults, run};
pub use moveweave_report::Figure;
pub use results::{Results, draw_pattern, figure_table};
