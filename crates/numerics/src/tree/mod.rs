//! Prefix trees of token sequences: their statistics, their growth, and a model of that growth.

mod branching;
pub mod growth;
mod halves;
mod laws;
mod popularity;
mod ratios;
mod sorted;

pub use branching::BranchingStatistics;
pub use halves::{HALVES, RandomHalves};
pub use laws::{DepthLaws, PopularityLaws, TestedPowerLaw};
pub use popularity::{PopularityHistograms, SAMPLES};
pub use ratios::{RatioHistogram, arcsine_density};
pub use sorted::{PrefixTree, TreeVertex};
