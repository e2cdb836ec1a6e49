//! Sparse products, stationary vectors, eigenpairs and distribution fits. Knows nothing of games.

mod bisection;
mod chain;
mod clustered;
mod components;
pub mod eigen;
mod estimate;
pub mod fit;
mod histogram;
mod hits;
mod prefetch;
pub mod random;
mod share;
mod shrinkage;
mod significance;
mod slope;
mod sparse;
mod stationary;
pub mod tree;

pub use bisection::crossing;
pub use chain::MarkovChain;
pub use clustered::{ClusterId, ClusteredMean};
pub use components::strong_components;
pub use estimate::{Estimate, standard_error};
pub use histogram::Histogram;
pub use hits::hits;
use moveweave_progress::Cancelled;
pub use prefetch::prefetch;
pub use share::{Proportion, effective_number, expected_entropy_term};
pub use shrinkage::Shrinkage;
pub use significance::{FALSE_DISCOVERY_RATE, q_values, two_sided_normal_p};
pub use slope::{Line, Slope, log_spaced, mean_and_deviation};
pub use sparse::{LANES, Lanes, RowLength, SparseMatrix};
pub use stationary::stationary;

/// Why a solver gave no answer. None of them returns a poor one.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SolveError {
    #[error("{what} did not converge: the error is still about {error:.1e}")]
    Unconverged { what: &'static str, error: f64 },
    #[error(
        "these eigenpairs would take about {:.1} GB of memory, and {:.1} GB are available",
        *needed as f64 / 1e9,
        *available as f64 / 1e9
    )]
    TooLarge { needed: u64, available: u64 },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
