//! The growth model, tuned to a measured B if there is one.

use moveweave_progress::{Cancelled, Progress};
use moveweave_tree::growth::{Growth, Model};

/// The B that a model's nu is to give, and the trees that are grown for each nu tried.
#[derive(Debug, Clone, Copy)]
pub struct Calibration {
    pub b: f64,
    pub trees: u32,
}

pub struct Simulation {
    /// With the nu that was used.
    pub model: Model,
    pub growth: Growth,
}

impl Simulation {
    /// `None` if no nu gives the calibration's B.
    pub fn run(
        mut model: Model,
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
