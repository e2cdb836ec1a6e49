//! Measures how a tree grows as games arrive, in the same way for real and simulated games.

mod fits;
mod measures;
mod model;
mod traversal;

pub use fits::{GrowthLawStandardErrors, HeapsExponentFit, HeapsFit, TreeGrowthLaws};
pub use measures::{TreeExitDepths, TreeGrowthMeasures};
pub use model::{ChildChoiceRule, TreeGrowthModel};
pub use traversal::TreeExitPoint;
