use std::sync::Arc;

use moveweave_openings::{Gathering, History, HistoryPlan, Lines, OtherGames, Partition};
use moveweave_report::results;
use moveweave_tree::growth::Growth;
use serde::Serialize;

use super::player_errors::{Figures, named, player_errors};
use super::tree::require_lines;
use crate::command::{About, Command, Takes};
use crate::input::Loaded;
use crate::options::require;
use crate::output::{Draft, Invocation, Reading};
use crate::{Error, GrowthOptions, Input, Order, Outcome};

pub(super) const COMMAND: Command<GrowthOptions, GrowthSummary> = Command {
    about: About {
        name: "growth",
        help: "Measure how the opening tree grew, and who played what first",
        example: "masters.pgn.zst --where date=1998..2007 -o growth",
        takes: Takes::Games,
    },
    run: growth,
};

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
    let plan = options.plan(input.seed)?;
    let input = &input.for_novelties(&options.reference)?;
    input.run(|| {
        if options.sequences {
            of_sequences(input, options, &plan)
        } else if options.lines().takes_corners
            || options.errors.are_wanted()?
            || input.sole_database().is_some()
        {
            of_games(input, options, &plan)
        } else {
            input.with_partition(gathering(options), |lines, reading| {
                require_lines(lines)?;
                let mut reading = reading.clone();
                let plan = options.symmetry.of_games();
                let others =
                    input.other_games(&options.reference, lines.kind, plan, &mut reading)?;
                of_partition(input, options, lines, others.as_ref(), &reading)
            })
        }
    })
}

pub(crate) fn gathering(options: &GrowthOptions) -> Gathering {
    Gathering { plan: options.symmetry.of_games(), credits: true }
}

pub(crate) fn of_partition(
    input: &Input,
    options: &GrowthOptions,
    partition: &Partition<'_>,
    others: Option<&OtherGames>,
    reading: &Reading,
) -> Result<Outcome<GrowthSummary>, Error> {
    require_lines(partition)?;
    let (lines, history) =
        partition.history(others, &options.plan(input.seed)?, &input.progress)?;
    require_placed_games(&history)?;
    let draft = draft(&lines.into(), &history.into());
    Ok(draft.finish(Invocation::new("growth", input, options), reading))
}

fn require_placed_games(history: &History) -> Result<(), Error> {
    if history.growth.measures.games > 0 {
        Ok(())
    } else if history.has_dates {
        Err(Error::input("no game has a full date; use --order year or --order input"))
    } else {
        Err(Error::input("no game has a date; use --order input"))
    }
}

fn of_games(
    input: &Input,
    options: &GrowthOptions,
    plan: &HistoryPlan,
) -> Result<Outcome<GrowthSummary>, Error> {
    let Loaded { games, mut reading } = input.load()?;
    let lines = options.lines().plan(games.kind())?;
    let tree = games.tree(lines);
    tree.require_lines()?;

    let others = input.other_games(&options.reference, games.kind(), lines, &mut reading)?;
    let history = tree.history(others.as_ref(), plan, &input.progress)?;
    require_placed_games(&history)?;

    let mut draft = draft(tree.lines(), &history);
    let errors =
        player_errors(input, &options.errors, games.store(), figures(&history.growth), |half| {
            Ok(figures(&half.tree(lines).growth(plan, &input.progress)?))
        });
    draft.presentation.append(errors?.presentation());
    Ok(draft.finish(Invocation::new("growth", input, options), &reading))
}

fn figures(growth: &Growth) -> Figures {
    let GrowthSummary { nu, b, prefactor, .. } = GrowthSummary::of(growth);
    let difference = nu.zip(b).map(|(nu, b)| nu - b);
    named([("nu", nu), ("b", b), ("nu_minus_b", difference), ("prefactor", prefactor)])
}

fn of_sequences(
    input: &Input,
    options: &GrowthOptions,
    plan: &HistoryPlan,
) -> Result<Outcome<GrowthSummary>, Error> {
    require(!options.lines().takes_corners, "--corners needs games, not --sequences")?;
    require(!input.has_second(&options.reference), "--reference needs games, not --sequences")?;
    let (sequences, reading) = input.read_sequences()?;
    let history = sequences.history(plan.depth, plan.seed, &input.progress)?;

    let summary = GrowthSummary::of(&history.growth);
    let presentation = results::growth::present_sequences(&sequences.into(), &history.into());
    let used = options.clone().order(Order::Input);
    Ok(Draft::new(summary, presentation).finish(Invocation::new("growth", input, &used), &reading))
}

pub(super) fn draft(lines: &Arc<Lines>, history: &Arc<History>) -> Draft<GrowthSummary> {
    let summary = GrowthSummary {
        games_without_date: history.undated as u64,
        ..GrowthSummary::of(&history.growth)
    };
    Draft::new(summary, results::growth::present(lines, history))
}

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
    pub(super) fn of(growth: &Growth) -> Self {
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
