use moveweave_numerics::tree::growth::Growth;
use serde::Serialize;

/// The laws of a tree's growth. A figure is `None` where there are too few games for it.
///
/// The errors of real games are from halves of the players, and are `None` if those are too few.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GrowthSummary {
    /// The games added to each tree, or the corner lines.
    pub games: u64,
    /// The games left out for want of a date.
    pub games_without_date: u64,
    /// The measured exponent of the chance of a new move, `prefactor * n^-nu`.
    pub nu: Option<f64>,
    /// Its standard error.
    pub nu_error: Option<f64>,
    /// The least and greatest n that it was fitted to.
    pub nu_range: Option<[u64; 2]>,
    /// That chance at n = 1, by the fit.
    pub prefactor: Option<f64>,
    /// Its standard error.
    pub prefactor_error: Option<f64>,
    /// B in `lambda_d = 1 - B^d`.
    pub b: Option<f64>,
    /// Its standard error.
    pub b_error: Option<f64>,
    /// The deepest level that it was fitted to.
    pub b_depth: Option<usize>,
    /// The slope of the logarithm of the crossover against `lambda_d`.
    pub crossover_slope: Option<f64>,
    /// The location of the Gumbel fit to the games' lengths.
    pub gumbel_location: Option<f64>,
    /// Its standard error.
    pub gumbel_location_error: Option<f64>,
    /// The scale of that fit.
    pub gumbel_scale: Option<f64>,
    /// Its standard error.
    pub gumbel_scale_error: Option<f64>,
    /// The largest gap between that fit and the survival curve.
    pub gumbel_distance: Option<f64>,
    /// In a simulation, the nu that the model was given or calibrated to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_nu: Option<f64>,
}

impl GrowthSummary {
    #[doc(hidden)]
    pub fn of(growth: &Growth) -> Self {
        let Growth { innovation, saturation, gumbel, .. } = *growth;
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
