//! Measures how a tree grows as games arrive, in the same way for real and simulated games.

mod fits;
mod measures;
mod model;
mod traversal;

pub use fits::{GrowthErrors, GrowthLaws, HeapsExponentFit, HeapsFit};
pub use measures::{BranchingDepths, GrowthMeasures};
pub use model::{AttachmentRule, GrowthModel};
pub use traversal::FirstNewVertex;
