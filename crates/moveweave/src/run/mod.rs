//! One module for each command. A command checks its options, gets its games, runs the analysis,
//! and has the feature's module in `moveweave_report::features` describe the result.

mod anomalies;
mod book;
mod clean;
mod communities;
mod compare;
mod explore;
pub(crate) mod games;
pub(crate) mod growth;
mod gtp;
pub(crate) mod import;
mod info;
mod merge;
pub(crate) mod network;
mod player_errors;
mod players;
pub(crate) mod predict;
mod priors;
mod rank;
mod report;
mod review;
pub(crate) mod search;
mod simulate;
mod spectrum;
mod token;
pub(crate) mod tree;
mod trends;

pub use anomalies::anomalies;
pub use clean::clean;
pub use communities::communities;
pub use compare::compare;
pub use explore::{Explorer, explore};
pub use games::games;
pub use growth::growth;
pub use gtp::{Engine, gtp};
pub use import::import_games;
pub use info::info;
pub use merge::merge;
pub use network::network;
pub use players::players;
pub use predict::predict;
pub use priors::priors;
pub use rank::rank;
pub use report::{ReportSummary, report};
pub use search::search;
pub use simulate::simulate;
pub use spectrum::spectrum;
pub use tree::tree;
pub use trends::trends;

use crate::command::AnyCommand;

/// The commands that read games and give a result folder. The command line and Python offer each
/// that is listed here.
pub(crate) const ANALYSES: &[&dyn AnyCommand] = &[
    &report::COMMAND,
    &info::COMMAND,
    &players::COMMAND,
    &clean::COMMAND,
    &search::COMMAND,
    &trends::COMMAND,
    &network::COMMAND,
    &rank::COMMAND,
    &spectrum::COMMAND,
    &communities::COMMAND,
    &anomalies::COMMAND,
    &compare::COMMAND,
    &priors::COMMAND,
    &tree::COMMAND,
    &growth::COMMAND,
];
