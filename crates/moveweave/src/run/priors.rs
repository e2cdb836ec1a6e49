use std::sync::Arc;

use moveweave_engines::predict::{PredictorTrainingSettings, TrainedPredictor};
use moveweave_report::features;
use moveweave_rules::GameKind;

use crate::error::require;
use crate::options::require_suitable;
use crate::output::{DraftOutcome, RecordedCommand};
use crate::predictor::MODEL_FILE;
use crate::{Error, Input, Outcome, Pattern, Predictor, PriorsOptions, PriorsSummary};

/// Trains a [`Predictor`] and the strengths of patterns, in the table `priors`, and measures how
/// well each predicts unseen games. The result folder holds the predictor as it was scored.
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
    require(options.positions >= 1000, "`positions` must be at least 1000")?;
    input.run_with_second(|| {
        let (games, mut reading) = input.load()?;
        TrainedPredictor::check_kind(games.kind())?;
        let pattern = match (games.kind(), options.pattern) {
            (GameKind::Chess | GameKind::Chess960, Pattern::Diamond) => Pattern::Move,
            (_, pattern) => pattern,
        };
        require_suitable(pattern, games.kind())?;
        let options = &options.clone().pattern(pattern);
        let plan =
            PredictorTrainingSettings { pattern, positions: options.positions, seed: input.seed };

        let mut test_games = None;
        if let Some(second) = input.second_input(&options.test, games.kind()) {
            let (test, of_test) = second.load()?;
            reading.add_second_input(of_test);
            test_games = Some(test.selection().clone());
        }
        let priors =
            TrainedPredictor::fit(games.selection(), test_games.as_ref(), &plan, &input.progress)?;

        let priors = Arc::new(priors);
        let mut draft = DraftOutcome::from(features::priors::present(&priors));
        draft.contents.model = Some(priors.model.clone());
        draft.file(MODEL_FILE, move |out| priors.model.write(out));
        Ok(draft.finish(RecordedCommand::new("priors", input, options), &reading))
    })
}

impl Outcome<PriorsSummary> {
    /// Returns the predictor that was trained and scored, without writing it to a file.
    pub fn predictor(&self) -> Predictor {
        self.contents.predictor().expect("`priors` keeps its model")
    }
}
