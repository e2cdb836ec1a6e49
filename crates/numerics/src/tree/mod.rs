//! Prefix trees of token sequences: their statistics, their growth, and a model of that growth.

mod branching;
pub mod growth;
mod halves;
mod index_set;
mod laws;
mod popularity;
mod ratios;
mod sorted;

pub use branching::BranchingStatistics;
pub use halves::{HALVES, RandomGameHalves};
pub use laws::{PopularityFits, PowerLawsAtDepth, TestedPowerLaw};
pub use popularity::{PopularityHistograms, SAMPLES};
pub use ratios::{BranchRatioHistogram, arcsine_density};
pub use sorted::{PrefixTree, PrefixTreeVertex};
