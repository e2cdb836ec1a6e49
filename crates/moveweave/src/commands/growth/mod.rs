use std::sync::Arc;

use moveweave_openings::{History, Lines};
use moveweave_report::results::growth as view;
pub(super) use moveweave_report::results::growth::order_remark;
use moveweave_tree::growth::Growth;
use serde::Serialize;

use super::sequences;
use super::tree::{DEPTH, lines_of};
use crate::options::require;
use crate::output::{Draft, Reading, options_json};
use crate::{Error, Input, Order, Outcome, Symmetry};

options! {
    /// The options of [`growth`].
    pub struct GrowthOptions {
        /// Add the games by full date, by year (placing partial dates at random), or as read
        #[flag(value_parser = choices!(Order))]
        order: Order = Order::Date,
        /// Measure down to this many plies
        #[flag(value_name = "PLIES")]
        depth: usize = DEPTH,
        /// Whether Go games that mirror each other are one line
        #[flag(value_parser = choices!(Symmetry))]
        symmetry: Symmetry = Symmetry::Fold,
        /// Measure each year's diversity on openings of this many plies
        #[flag(value_name = "PLIES")]
        diversity_depth: usize = 4,
        /// Read plain token sequences, one a line and in order, in place of games
        sequences: bool,
    }
}

/// The laws of a tree's growth. A figure is `None` where there are too few games for it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GrowthSummary {
    /// The games added to each tree.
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

/// How the opening tree grew, in the tables `heaps_fits`, `heaps`, `innovation`, `preference`,
/// `survival`, `novelties` and `years`.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/stockfish.pgn.gz"]);
/// let options = moveweave::GrowthOptions::default().order(moveweave::Order::Input);
/// let growth = moveweave::growth(&games, &options)?;
/// assert!(growth.summary.nu > Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn growth(input: &Input, options: &GrowthOptions) -> Result<Outcome<GrowthSummary>, Error> {
    require(
        options.depth > 0 && options.diversity_depth > 0,
        "--depth and --diversity-depth must be at least 1",
    )?;
    input.run(|| {
        if options.sequences {
            return of_sequences(input, options);
        }
        let loaded = input.load()?;
        let lines = lines_of(loaded.store, options.symmetry)?;
        let history = lines.history(
            options.order,
            options.depth,
            options.diversity_depth,
            input.seed,
            &input.progress,
        )?;
        if history.growth.measures.games == 0 {
            let has_dates = !lines.in_order(Order::Year, 0).is_empty();
            return Err(Error::input(if has_dates {
                "no game has a full date; use --order year or --order input"
            } else {
                "no game has a date; use --order input"
            }));
        }
        let draft = draft_with_figures(&lines, &Arc::new(history));
        Ok(draft.finish(
            "growth",
            options_json(input, options),
            &Reading::of_analysis(&loaded.tally),
        ))
    })
}

fn of_sequences(input: &Input, options: &GrowthOptions) -> Result<Outcome<GrowthSummary>, Error> {
    let (sequences, reading) = sequences::read(input)?;
    let history = sequences.history(options.depth, &input.progress)?;
    let mut draft = Draft::new(summary(&history.growth));
    draft.present(view::present_sequences(&sequences.into(), &history.into()));
    Ok(draft.finish("growth", options_json(input, &options.clone().order(Order::Input)), &reading))
}

/// In a report, the figures belong to the page.
pub(super) fn draft(lines: &Arc<Lines>, history: &Arc<History>) -> Draft<GrowthSummary> {
    let mut draft = draft_with_figures(lines, history);
    draft.contents.figures = None;
    draft
}

fn draft_with_figures(lines: &Arc<Lines>, history: &Arc<History>) -> Draft<GrowthSummary> {
    let mut draft = Draft::new(summary(&history.growth));
    draft.summary.games_without_date = history.undated as u64;
    draft.present(view::present(lines, history));
    draft
}

/// What real and simulated games share.
pub(super) fn laws(growth: &Growth) -> Draft<GrowthSummary> {
    let mut draft = Draft::new(summary(growth));
    draft.present(view::present_laws(growth));
    draft
}

pub(super) fn summary(growth: &Growth) -> GrowthSummary {
    let Growth { innovation, saturation, gumbel, .. } = *growth;
    GrowthSummary {
        games: growth.measures.games as u64,
        games_without_date: 0,
        nu: innovation.map(|fit| fit.exponent),
        nu_error: innovation.map(|fit| fit.error),
        nu_range: innovation.map(|fit| [fit.from, fit.to]),
        prefactor: innovation.map(|fit| fit.prefactor),
        prefactor_error: innovation.map(|fit| fit.prefactor_error),
        b: saturation.map(|fit| fit.b),
        b_error: saturation.map(|fit| fit.error),
        b_depth: saturation.map(|fit| fit.deepest),
        crossover_slope: growth.crossovers.map(|line| line.slope),
        gumbel_location: gumbel.map(|fit| fit.location),
        gumbel_location_error: gumbel.map(|fit| fit.location_error),
        gumbel_scale: gumbel.map(|fit| fit.scale),
        gumbel_scale_error: gumbel.map(|fit| fit.scale_error),
        gumbel_distance: gumbel.map(|fit| fit.distance),
        model_nu: None,
    }
}
