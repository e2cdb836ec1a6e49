//! How a tree grew, measured in the same way for real and simulated games.

mod errors;
mod fits;
mod measures;
mod model;
mod walk;

pub use errors::GrowthErrors;
pub use fits::{Growth, HeapsFit, Saturation};
pub use measures::{GrowthMeasures, Survival};
pub use model::{AttachmentRule, GrowthModel};
pub use walk::FirstNewVertex;
