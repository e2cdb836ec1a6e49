//! Runs the growth model of opening trees, optionally calibrated to a measured parameter B.

use moveweave_numerics::tree::growth::{TreeGrowthLaws, TreeGrowthModel};
use moveweave_progress::{Cancelled, Progress};

/// The target value of B for tuning the model's nu, and the number of trees to grow for each try.
#[derive(Debug, Clone, Copy)]
pub struct TreeGrowthCalibration {
    pub b: f64,
    pub trees: u32,
}

pub struct TreeGrowthSimulation {
    /// The model, with the value of nu that was used.
    pub model: TreeGrowthModel,
    pub growth: TreeGrowthLaws,
}

impl TreeGrowthSimulation {
    /// Grows `trees` trees. Returns `None` if no value of nu gives the calibration's B.
    pub fn run(
        mut model: TreeGrowthModel,
        trees: u32,
        calibration: Option<TreeGrowthCalibration>,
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
