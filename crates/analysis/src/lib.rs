//! The analyses of a selection, each computed on first use and then cached.
//!
//! ```text
//! Selection -> Analyses -> NetworkAnalyses -> MatrixAnalyses -> rankings, spectra, communities
//!                       -> OpeningTreeAnalyses -> statistics, histories
//!                       -> Hits
//!                       -> Trends
//! ```
//!
//! The command, the report, the explorer and Python all ask these types, and so share results.
//! [`stream`] has the analyses that need no games in memory, and [`contrast`] compares two groups.

mod analyses;
mod comparison;
pub mod contrast;
mod error;
mod halves;
mod losses;
mod matrix;
mod network;
mod simulation;
pub mod stream;
mod tree;
mod trend_query;
pub mod trends;

pub use analyses::Analyses;
pub use comparison::{ComparedGameGroups, GameGroupCriteria, PerComparedGroup};
pub use error::AnalysisError;
pub use halves::halves_of_players;
pub use losses::MeanLosses;
pub use matrix::{CommunitySettings, EigenpairSettings, MatrixAnalyses};
pub use network::NetworkAnalyses;
pub use simulation::{TreeGrowthCalibration, TreeGrowthSimulation};
pub use tree::OpeningTreeAnalyses;
pub use trend_query::TrendQuery;
