//! One module a command. Each checks its options, asks the library for a result, and returns it as
//! a typed summary with the presentation that `moveweave_report::results` makes of it.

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
pub(crate) mod search;
mod simulate;
mod spectrum;
mod token;
pub(crate) mod tree;
mod trends;

pub use anomalies::{AnomaliesSummary, anomalies};
pub use clean::{CleanSummary, clean};
pub use communities::{CommunitiesSummary, communities};
pub use compare::{CompareSummary, compare};
pub use explore::{Explorer, explore};
pub use games::{GamesSummary, games};
pub use growth::{GrowthSummary, growth};
pub use gtp::{Engine, gtp};
pub use import::{ImportSummary, import_games};
pub use info::{InfoSummary, KindCount, info};
pub use merge::merge;
pub use network::{Definition, NetworkSummary, network};
pub use players::{PlayersSummary, players};
pub use predict::{PredictSummary, predict};
pub use priors::{Prediction, PriorsSummary, priors};
pub use rank::{RankSummary, Trap, rank};
pub use report::{ReportSummary, report};
pub use search::{SearchSummary, search};
pub use simulate::simulate;
pub use spectrum::{SpectrumSummary, spectrum};
pub use tree::{TreeSummary, tree};
pub use trends::{FollowedSummary, LineChanges, TrendsSummary, TurningPoint, trends};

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
