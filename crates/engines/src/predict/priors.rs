//! Fitting of pattern strengths and a model to some games, and their test on other games.

use std::sync::Arc;

use leiden_rs::LeidenError;
use moveweave_network::communities::leiden;
use moveweave_network::{LinkMatrices, NetworkDefinition, Pattern, count_selection};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameKind, GameMoves};
use moveweave_store::scores::ScoredGames;
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use crate::predict::accuracy::{self, GamePredictionAccuracy, PredictionAccuracySums};
use crate::predict::model::{TrainingGameHashes, is_supported};
use crate::predict::positions::{TrainingPositions, count_moves};
use crate::predict::split::{TestSetOrigin, TrainTestSplit};
use crate::predict::strengths::LegalMovePatterns;
use crate::predict::{
    FeatureState, Knowledge, MovePrediction, MoveProbability, PatternStrengths, Prediction,
    PredictorModel, learn,
};

/// The network whose communities are features is counted from at most this many training games.
const COMMUNITY_GAMES: usize = 3000;
const COMMUNITY_RESOLUTION: f64 = 2.0;

#[derive(Debug, Clone, Copy)]
pub struct PredictorTrainingSettings {
    /// The sort of pattern whose strengths are fitted, which must suit the board.
    pub pattern: Pattern,
    /// The approximate limit on the number of training positions.
    pub positions: u64,
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum PredictorTrainingError {
    #[error("priors work for standard chess and for Go on 4x4 or larger, but these games are {0}")]
    UnsuitableGames(GameKind),
    #[error("priors need moves to train on, and moves of other games to test on; give more games")]
    TooFewMoves,
    #[error("the Leiden method failed: {0}")]
    Leiden(#[from] LeidenError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The strengths of the patterns, a model, and how well they predicted the moves of unseen games.
pub struct TrainedPredictor {
    pub pattern: Pattern,
    pub strengths: PatternStrengths,
    pub model: Arc<PredictorModel>,
    /// The accuracy of the model with every feature.
    pub with_network: Prediction,
    /// The accuracy of the model without the network's links and communities.
    pub without_network: Prediction,
    pub strengths_alone: Prediction,
    /// The standard error of [`Self::top1_gain`], clustered by player.
    pub top1_gain_error: Option<f64>,
    pub training_games: usize,
    pub training_positions: u64,
    pub test_origin: TestSetOrigin,
    pub test_games: usize,
    pub test_positions: u64,
    /// The number of training games that were dropped for having the same moves as a test game.
    pub overlap_dropped: usize,
}

impl TrainedPredictor {
    /// Refuses a kind of game that [`Self::fit`] would refuse, before any test games are read.
    pub fn check_kind(kind: GameKind) -> Result<(), PredictorTrainingError> {
        if is_supported(kind) { Ok(()) } else { Err(PredictorTrainingError::UnsuitableGames(kind)) }
    }

    /// Trains and tests a model. Without `test` games, the latest tenth of `training` is held out.
    /// Both selections must hold the same kind of game.
    pub fn fit(
        training: &Selection,
        test: Option<&Selection>,
        settings: &PredictorTrainingSettings,
        progress: &Progress,
    ) -> Result<Self, PredictorTrainingError> {
        Self::check_kind(training.kind())?;

        let split = TrainTestSplit::new(training, test, settings.seed);
        let seen =
            TrainingPositions::new(training, &split.training, settings.positions, settings.seed);
        let test_positions = count_moves(split.test_selection, &split.test);
        if seen.available == 0 || test_positions == 0 {
            return Err(PredictorTrainingError::TooFewMoves);
        }

        // Finding the communities takes only one thread, so the strengths are fitted meanwhile.
        let (communities, strengths) = rayon::join(
            || community_numbers(training, &split.training, settings.seed, progress),
            || PatternStrengths::fit(settings.pattern, &seen, progress),
        );
        let strengths = strengths?;
        let mut model = learn::train(&seen, communities?, progress)?;
        model.training_games = Some(TrainingGameHashes::of(training, &split.training));

        progress.step("testing", 0, None)?;
        let games = split.test.par_iter().map(|&game| {
            progress.check()?;
            Ok(test_game(split.test_selection.play(game), &model, settings.pattern, &strengths))
        });
        let by_side: Vec<_> = games.collect::<Result<_, Cancelled>>()?;
        let scored = ScoredGames::of(split.test_selection);
        let movers = split.test.iter().flat_map(|&game| scored[game].clusters);
        let games = by_side.as_flattened();

        Ok(Self {
            pattern: settings.pattern,
            with_network: Prediction::over(games.iter().map(|game| game.with_network)),
            without_network: Prediction::over(games.iter().map(|game| game.without_network)),
            strengths_alone: Prediction::over(games.iter().map(|game| game.strengths_alone)),
            top1_gain_error: accuracy::top1_gain_error(games.iter().zip(movers)),
            training_games: split.training.len(),
            training_positions: strengths.played.iter().sum(),
            test_origin: split.origin,
            test_games: split.test.len(),
            test_positions,
            overlap_dropped: split.overlap_dropped,
            strengths,
            model: Arc::new(model),
        })
    }

    /// Returns the gain in top-1 accuracy that the network's features bring.
    pub fn top1_gain(&self) -> f64 {
        self.with_network.top1 - self.without_network.top1
    }
}

/// Returns the accuracy on the moves of each colour.
fn test_game(
    play: GameMoves<'_>,
    model: &PredictorModel,
    pattern: Pattern,
    strengths: &PatternStrengths,
) -> [GamePredictionAccuracy; 2] {
    let mut by_side = [GamePredictionAccuracy::default(); 2];
    let mut state = FeatureState::before(play);
    let mut buffers = model.scratch();
    let mut legal = LegalMovePatterns::new(pattern);
    let mut chances = Vec::new();

    for (index, &mv) in play.moves.iter().enumerate() {
        let sums = &mut by_side[play.mover(index) as usize];
        let score = |sum: &mut PredictionAccuracySums, chances: &[MoveProbability]| {
            MovePrediction::among(chances, index, mv).inspect(|prediction| sum.add(prediction));
        };
        score(&mut sums.with_network, model.predict(&state, Knowledge::Network, &mut buffers));
        score(&mut sums.without_network, model.predict(&state, Knowledge::Patterns, &mut buffers));
        strengths.predict(state.position(), &mut legal, &mut chances);
        score(&mut sums.strengths_alone, &chances);
        state.play(mv);
    }
    by_side
}

/// Returns each node's Leiden community, numbered from 1 to 63, or 0 for any further community.
fn community_numbers(
    selection: &Selection,
    training: &[GameId],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<u8>, PredictorTrainingError> {
    let games = &training[..training.len().min(COMMUNITY_GAMES)];
    let network =
        count_selection(&NetworkDefinition::usual(selection.kind()), selection, games, progress)?;

    let mut numbers = vec![0; network.counts.len()];
    if network.links.distinct() == 0 {
        return Ok(numbers);
    }

    let communities = leiden(&LinkMatrices::new(&network, &[]), false, COMMUNITY_RESOLUTION, seed)?;
    for (number, community) in (1..64).zip(communities) {
        for node in community.members {
            numbers[node as usize] = number;
        }
    }
    Ok(numbers)
}
