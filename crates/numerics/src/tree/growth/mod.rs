//! Measures how a tree grows as games arrive, in the same way for real and simulated games.

mod fits;
mod measures;
mod model;
mod traversal;

pub use fits::{Growth, GrowthErrors, HeapsFit, Saturation};
pub use measures::{GrowthMeasures, Survival};
pub use model::{AttachmentRule, GrowthModel};
pub use traversal::FirstNewVertex;
