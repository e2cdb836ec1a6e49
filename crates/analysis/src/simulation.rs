//! The growth model, tuned to a measured B if there is one.

use moveweave_numerics::tree::growth::{Growth, GrowthModel};
use moveweave_progress::{Cancelled, Progress};

/// The B that a model's nu is to give, and the trees that are grown for each nu tried.
#[derive(Debug, Clone, Copy)]
pub struct Calibration {
    pub b: f64,
    pub trees: u32,
}

pub struct Simulation {
    /// With the nu that was used.
    pub model: GrowthModel,
    pub growth: Growth,
}

impl Simulation {
    /// `None` if no nu gives the calibration's B.
    pub fn run(
        mut model: GrowthModel,
        trees: u32,
        calibration: Option<Calibration>,
        progress: &Progress,
    ) -> Result<Option<Self>, Cancelled> {
        if let Some(calibration) = calibration {
            let Some(nu) = model.calibrate(calibration.b, calibration.trees, progress)? else {
                return Ok(None);
            };
            model.nu = nu;
        }
        let growth = model.growth(trees, progress)?;
        Ok(Some(Self { model, growth }))
    }
}
