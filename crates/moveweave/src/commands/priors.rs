use std::path::PathBuf;
use std::sync::Arc;

use moveweave_network::priors::{self as internal, Plan, Priors, PriorsError};
use moveweave_report::results;
use serde::Serialize;

use crate::options::require;
use crate::output::{Draft, Reading, options_json};
use crate::{DefinitionOptions, Error, ErrorKind, Input, Outcome, Pattern};

options! {
    /// The options of [`priors`].
    pub struct PriorsOptions {
        /// Predict the moves of these games; by default a tenth of INPUT, held out
        #[flag(value_name = "INPUT", num_args = 1..)]
        test: Vec<PathBuf>,
        /// The patterns of the table
        #[flag(value_parser = choices!(Pattern))]
        pattern: Pattern = Pattern::Diamond,
        /// Train on about this many positions at most, drawn at random
        #[flag(value_name = "N")]
        positions: u64 = 4_000_000,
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
    input.run(|| {
        let loaded = input.load()?;
        let kind = loaded.store.kind();
        Priors::check_kind(kind)?;
        DefinitionOptions::default().pattern(options.pattern).resolve(kind, 0)?;

        let mut reading = Reading::of_analysis(&loaded.tally);
        let mut test = None;
        if !options.test.is_empty() {
            let other = input.elsewhere(&options.test).of_kind(kind).load()?;
            reading = reading.with_side_input(Reading::of_analysis(&other.tally));
            test = Some(other.store);
        }

        let plan =
            Plan { pattern: options.pattern, positions: options.positions, seed: input.seed };
        let priors = Priors::fit(&loaded.store, test.as_deref(), &plan, &input.progress)?;
        let mut draft = Draft::new(PriorsSummary {
            with_network: prediction(priors.with_network),
            without_network: prediction(priors.without_network),
            strengths_alone: prediction(priors.strengths_alone),
            top1_gain_error: priors.top1_gain_error,
            training_games: priors.training_games,
            training_positions: priors.training_positions,
            test_games: priors.test_games,
            test_positions: priors.test_positions,
            overlap_dropped: priors.overlap_dropped,
        });
        draft.present(results::priors::present(&Arc::new(priors)));
        Ok(draft.finish("priors", options_json(input, options), &reading))
    })
}

fn prediction(prediction: internal::Prediction) -> Prediction {
    let internal::Prediction { top1, top5, log_likelihood } = prediction;
    Prediction { top1, top5, log_likelihood }
}

#[doc(hidden)]
impl From<PriorsError> for Error {
    fn from(error: PriorsError) -> Self {
        match error {
            PriorsError::UnsuitableGames(_) | PriorsError::TooFewMoves => {
                Self::input(error.to_string())
            }
            PriorsError::Leiden(_) => Self::new(ErrorKind::Numerical, error.to_string()),
            PriorsError::Cancelled(cancelled) => cancelled.into(),
        }
    }
}
