//! Prefix trees of token sequences: their statistics, their growth, and a model of that growth.

mod branching;
pub mod growth;
mod halves;
mod laws;
mod popularity;
mod ratios;
mod sorted;

pub use branching::BranchingStatistics;
pub use halves::{HALVES, Halves};
pub use laws::{DepthLaws, PopularityLaws, TestedPowerLaw};
pub use popularity::{Popularity, SAMPLES};
pub use ratios::{RatioHistogram, arcsine_density};
pub use sorted::{Tree, TreeVertex};
