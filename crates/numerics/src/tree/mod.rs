//! Trees of token sequences, their growth, and a model of it. Knows nothing of games.

pub mod growth;
mod halves;
mod laws;
mod popularity;
mod ratios;
mod shape;
mod sorted;

pub use halves::{HALVES, Halves};
pub use laws::{DepthLaws, PopularityLaws, TestedPowerLaw};
pub use popularity::{Popularity, SAMPLES};
pub use ratios::{RatioHistogram, arcsine_density};
pub use shape::BranchingStatistics;
pub use sorted::{Token, Tree, TreeVertex};
