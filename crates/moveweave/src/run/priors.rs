use std::sync::Arc;

use moveweave_predict::{self as fitted, MODEL_FORMAT, Plan, Priors};
use moveweave_report::results;
use moveweave_rules::Kind;
use serde::Serialize;

use crate::command::{About, Command, Takes};
use crate::input::Loaded;
use crate::options::{require, require_suitable};
use crate::output::{Draft, Invocation};
use crate::predictor::MODEL_FILE;
use crate::{Error, Input, Outcome, Pattern, Predictor, PriorsOptions};

pub(super) const COMMAND: Command<PriorsOptions, PriorsSummary> = Command {
    about: About {
        name: "priors",
        help: "Learn a move predictor, and measure how well it predicts",
        example: "train/ --test test/ -o model",
        takes: Takes::Games,
    },
    run: priors,
};

/// The strengths of patterns, in the table `priors`, a [`Predictor`], and how well each predicts
/// unseen games. The result folder holds the predictor as it was scored.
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
    input.run(|| {
        let Loaded { games, mut reading } = input.load()?;
        Priors::check_kind(games.kind())?;
        let pattern = match (games.kind(), options.pattern) {
            (Kind::Chess, Pattern::Diamond) => Pattern::Move,
            (_, pattern) => pattern,
        };
        require_suitable(pattern, games.kind())?;
        let options = &options.clone().pattern(pattern);
        let plan = Plan { pattern, positions: options.positions, seed: input.seed };

        let mut test_store = None;
        if let Some(second) = input.second(&options.test, games.kind()) {
            let test = second.load()?;
            reading.add_second_input(test.reading);
            test_store = Some(test.games.store().clone());
        }
        let priors = Priors::fit(games.store(), test_store.as_deref(), &plan, &input.progress)?;

        let priors = Arc::new(priors);
        let mut draft = Draft::new(PriorsSummary::of(&priors), results::priors::present(&priors));
        draft.contents.model = Some(priors.model.clone());
        draft.file(MODEL_FILE, move |out| priors.model.write(out));
        Ok(draft.finish(Invocation::new("priors", input, options), &reading))
    })
}

impl Outcome<PriorsSummary> {
    /// The predictor that was scored, without the way through a file.
    pub fn predictor(&self) -> Predictor {
        self.contents.predictor().expect("`priors` keeps its model")
    }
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
    /// The standard error of the network's gain in `top1`, which allows for the players.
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
    /// The version of the format of `model.bin`.
    pub model_format: u32,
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
            model_format: MODEL_FORMAT,
        }
    }
}

/// How well a model predicts moves among all legal ones. Passes are left out.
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
    pub(super) fn of(
        fitted::Prediction { top1, top5, log_likelihood }: fitted::Prediction,
    ) -> Self {
        Self { top1, top5, log_likelihood }
    }
}
