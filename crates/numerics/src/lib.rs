//! Sparse products, stationary vectors, eigenpairs and fits, independent of Go and chess.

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
mod proportion;
pub mod random;
mod shrinkage;
mod significance;
mod slope;
mod sparse;
mod stationary;
pub mod tree;

pub use bisection::crossing;
pub use chain::MarkovChain;
pub use clustered::{ClusteredMean, ObservationClusterId};
pub use components::strong_components;
pub use estimate::{IntervalEstimate, standard_error};
pub use histogram::Histogram;
pub use hits::hits;
use moveweave_progress::Cancelled;
pub use prefetch::prefetch;
pub use proportion::{Proportion, effective_number, expected_entropy_term};
pub use shrinkage::ShrinkagePrior;
pub use significance::{FALSE_DISCOVERY_RATE, fisher_p_above, q_values, two_sided_normal_p};
pub use slope::{RegressionLine, Slope, log_spaced, mean_and_deviation};
use sparse::{LANES, VectorBlockRow};
pub use sparse::{SparseMatrix, SparseRowLength};
pub use stationary::stationary;

/// The reason why a solver gave no answer. Solvers fail rather than return an inaccurate answer.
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
