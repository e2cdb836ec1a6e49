use moveweave_numerics::tree::growth::TreeGrowthLaws;
use serde::Serialize;

/// The fitted laws of a tree's growth. A value is `None` if there are too few games to fit it.
///
/// Standard errors for real games come from halves of the players, and are `None` with too few.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GrowthSummary {
    /// The number of games, or of corner lines, added to each tree.
    pub games: u64,
    /// The number of games left out because they have no date.
    pub games_without_date: u64,
    /// The measured exponent of the chance of a new move, `prefactor * n^-nu`.
    pub nu: Option<f64>,
    /// The standard error of `nu`.
    pub nu_error: Option<f64>,
    /// The least and the greatest n that `nu` was fitted to.
    pub nu_range: Option<[u64; 2]>,
    /// The fitted chance of a new move at n = 1.
    pub prefactor: Option<f64>,
    /// The standard error of `prefactor`.
    pub prefactor_error: Option<f64>,
    /// The base B in `lambda_d = 1 - B^d`, where `lambda_d` is the Heaps exponent at depth d.
    pub b: Option<f64>,
    /// The standard error of `b`.
    pub b_error: Option<f64>,
    /// The greatest depth that `b` was fitted to.
    pub b_depth: Option<usize>,
    /// The slope of the logarithm of the crossover against `lambda_d`.
    pub crossover_slope: Option<f64>,
    /// The location of the Gumbel fit to the games' lengths.
    pub gumbel_location: Option<f64>,
    /// The standard error of `gumbel_location`.
    pub gumbel_location_error: Option<f64>,
    /// The scale of the Gumbel fit to the games' lengths.
    pub gumbel_scale: Option<f64>,
    /// The standard error of `gumbel_scale`.
    pub gumbel_scale_error: Option<f64>,
    /// The largest gap between the Gumbel fit and the survival curve of the games' lengths.
    pub gumbel_distance: Option<f64>,
    /// The nu that the model of a simulation was given or was calibrated to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_nu: Option<f64>,
}

impl GrowthSummary {
    #[doc(hidden)]
    pub fn of(growth: &TreeGrowthLaws) -> Self {
        let TreeGrowthLaws { innovation, saturation, gumbel, .. } = *growth;
        Self {
            games: growth.measures.games as u64,
            games_without_date: 0,
            nu: innovation.map(|fit| fit.exponent),
            nu_error: growth.errors.nu,
            nu_range: innovation.map(|fit| [fit.from, fit.to]),
            prefactor: innovation.map(|fit| fit.prefactor),
            prefactor_error: growth.errors.prefactor,
            b: saturation.map(|fit| fit.b),
            b_error: growth.errors.b,
            b_depth: saturation.map(|fit| fit.deepest),
            crossover_slope: growth.crossovers.map(|line| line.slope),
            gumbel_location: gumbel.map(|fit| fit.location),
            gumbel_location_error: growth.errors.gumbel_location,
            gumbel_scale: gumbel.map(|fit| fit.scale),
            gumbel_scale_error: growth.errors.gumbel_scale,
            gumbel_distance: gumbel.map(|fit| fit.distance),
            model_nu: None,
        }
    }
}
