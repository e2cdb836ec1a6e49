//! One module a command: its options, its summary, and its tables.

mod anomalies;
mod communities;
mod compare;
mod explore;
pub(crate) mod games;
mod growth;
pub(crate) mod import;
mod info;
mod merge;
pub(crate) mod network;
mod priors;
mod rank;
mod report;
mod sequences;
mod simulate;
mod spectrum;
pub(crate) mod tree;

pub use anomalies::{AnomaliesOptions, AnomaliesSummary, anomalies};
pub use communities::{CommunitiesOptions, CommunitiesSummary, communities};
pub use compare::{CompareOptions, CompareSummary, compare};
pub use explore::{ExploreOptions, Explorer, explore};
pub use games::{GameFormat, GamesOptions, GamesSummary, games};
pub use growth::{GrowthOptions, GrowthSummary, growth};
pub use import::{ImportOptions, ImportSummary, import_games};
pub use info::{InfoOptions, InfoSummary, KindCount, info};
pub use merge::{MergeOptions, merge};
pub use network::{Definition, DefinitionOptions, NetworkOptions, NetworkSummary, network};
pub use priors::{Prediction, PriorsOptions, PriorsSummary, priors};
pub use rank::{MatrixOptions, RankOptions, RankSummary, Trap, rank};
pub use report::{ReportOptions, ReportSummary, Section, report};
pub use simulate::{Model, SimulateOptions, simulate};
pub use spectrum::{Count, SpectrumOptions, SpectrumSummary, spectrum};
pub use tree::{PlayerOptions, Symmetry, TreeOptions, TreeSummary, tree};
