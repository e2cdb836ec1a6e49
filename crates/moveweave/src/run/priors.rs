use std::sync::Arc;

use moveweave_network::priors::{self as fitted, Plan, Priors};
use moveweave_report::results;
use serde::Serialize;

use crate::command::{About, Command, Takes};
use crate::input::Loaded;
use crate::options::{require, require_suitable};
use crate::output::{Draft, Invocation};
use crate::{Error, Input, Outcome, PriorsOptions};

pub(super) const COMMAND: Command<PriorsOptions, PriorsSummary> = Command {
    about: About {
        name: "priors",
        help: "Fit Go move priors, and measure how well they predict",
        example: "train/ --test test/ -o priors",
        takes: Takes::Games,
    },
    run: priors,
};

/// Go move priors, in the table `priors`, and how well they and the network predict unseen games.
///
/// ```
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
/// let games = moveweave::Input::new(["samples/gnugo.tar.gz"]);
/// let options = moveweave::PriorsOptions::default().positions(5_000u64);
/// let guesses = moveweave::priors(&games, &options)?.summary.with_network;
/// assert!(guesses.top5 > guesses.top1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn priors(input: &Input, options: &PriorsOptions) -> Result<Outcome<PriorsSummary>, Error> {
    require(options.positions >= 1000, "--positions must be at least 1000")?;
    let plan = Plan { pattern: options.pattern, positions: options.positions, seed: input.seed };
    input.run(|| {
        let Loaded { games, mut reading } = input.load()?;
        Priors::check_kind(games.kind())?;
        require_suitable(options.pattern, games.kind())?;

        let mut test_store = None;
        if let Some(second) = input.second(&options.test, games.kind()) {
            let test = second.load()?;
            reading.add_second_input(test.reading);
            test_store = Some(test.games.store().clone());
        }
        let priors = Priors::fit(games.store(), test_store.as_deref(), &plan, &input.progress)?;

        let draft =
            Draft::new(PriorsSummary::of(&priors), results::priors::present(&Arc::new(priors)));
        Ok(draft.finish(Invocation::new("priors", input, options), &reading))
    })
}

/// How well the moves of unseen games were predicted.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PriorsSummary {
    /// With every feature.
    #[serde(flatten)]
    pub with_network: Prediction,
    /// Without links and communities.
    pub without_network: Prediction,
    /// By the table's strengths alone.
    pub strengths_alone: Prediction,
    /// The standard error of the network's gain in `top1`, taking games as independent.
    pub top1_gain_error: Option<f64>,
    /// The games trained on.
    pub training_games: usize,
    /// The positions drawn from them.
    pub training_positions: u64,
    /// The games predicted.
    pub test_games: usize,
    /// Their moves.
    pub test_positions: u64,
    /// Training games that were dropped for having a test game's moves.
    pub overlap_dropped: usize,
}

impl PriorsSummary {
    fn of(priors: &Priors) -> Self {
        Self {
            with_network: Prediction::of(priors.with_network),
            without_network: Prediction::of(priors.without_network),
            strengths_alone: Prediction::of(priors.strengths_alone),
            top1_gain_error: priors.top1_gain_error,
            training_games: priors.training_games,
            training_positions: priors.training_positions,
            test_games: priors.test_games,
            test_positions: priors.test_positions,
            overlap_dropped: priors.overlap_dropped,
        }
    }
}

/// How well a model predicts moves among all legal points. Passes are left out.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The share of moves that were its first choice.
    pub top1: f64,
    /// The share that were among its first five.
    pub top5: f64,
    /// The mean log of the chance that it gave the move, in nats.
    pub log_likelihood: f64,
}

impl Prediction {
    fn of(fitted::Prediction { top1, top5, log_likelihood }: fitted::Prediction) -> Self {
        Self { top1, top5, log_likelihood }
    }
}
