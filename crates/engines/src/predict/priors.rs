//! Learning the strengths and a model from some games, and testing them on others.

use std::sync::Arc;

use leiden_rs::LeidenError;
use moveweave_network::communities::leiden;
use moveweave_network::{LinkGraph, NetworkDefinition, Pattern, count_selection};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameKind, GameMoves};
use moveweave_store::scores::ScoredGames;
use moveweave_store::{GameId, Selection};
use rayon::prelude::*;

use crate::predict::accuracy::{self, Accuracy, GameAccuracy};
use crate::predict::model::TrainingGames;
use crate::predict::positions::{Positions, count_moves};
use crate::predict::split::{Split, TestSetOrigin};
use crate::predict::strengths::LegalNodes;
use crate::predict::{
    FeatureState, Knowledge, MoveProbability, PredictedMove, Prediction, PredictorModel, Strengths,
    learn,
};

/// The network whose communities are features is counted from at most this many training games.
const COMMUNITY_GAMES: usize = 3000;
const COMMUNITY_RESOLUTION: f64 = 2.0;

#[derive(Debug, Clone, Copy)]
pub struct TrainingPlan {
    /// Whose strengths are fitted. It must suit the board.
    pub pattern: Pattern,
    /// Train on about this many positions at most.
    pub positions: u64,
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum PriorsError {
    #[error("priors are for chess and for Go on boards from 4x4, and these games are {0}")]
    UnsuitableGames(GameKind),
    #[error("priors need moves to train on, and moves of other games to test on; give more games")]
    TooFewMoves,
    #[error("the Leiden method failed: {0}")]
    Leiden(#[from] LeidenError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The strengths of the patterns, a model, and how well they predicted the moves of unseen games.
pub struct Priors {
    pub pattern: Pattern,
    pub strengths: Strengths,
    pub model: Arc<PredictorModel>,
    /// With every feature.
    pub with_network: Prediction,
    /// Without links and communities.
    pub without_network: Prediction,
    pub strengths_alone: Prediction,
    /// The standard error of [`Self::top1_gain`], which allows for the players.
    pub top1_gain_error: Option<f64>,
    pub training_games: usize,
    pub training_positions: u64,
    pub test_origin: TestSetOrigin,
    pub test_games: usize,
    pub test_positions: u64,
    /// Training games that were dropped for having a test game's moves.
    pub overlap_dropped: usize,
}

impl Priors {
    /// The first check of [`Self::fit`], for a caller that has yet to read the test games.
    pub fn check_kind(kind: GameKind) -> Result<(), PriorsError> {
        match kind {
            GameKind::Go { size: 4.. } | GameKind::Chess => Ok(()),
            _ => Err(PriorsError::UnsuitableGames(kind)),
        }
    }

    /// `test` has games of the same kind. Without it, the latest tenth of `training` is held out.
    pub fn fit(
        training: &Selection,
        test: Option<&Selection>,
        plan: &TrainingPlan,
        progress: &Progress,
    ) -> Result<Self, PriorsError> {
        Self::check_kind(training.kind())?;

        let split = Split::new(training, test, plan.seed);
        let seen = Positions::new(training, &split.training, plan.positions, plan.seed);
        let test_positions = count_moves(split.test_store, &split.test);
        if seen.available == 0 || test_positions == 0 {
            return Err(PriorsError::TooFewMoves);
        }

        // The communities are found on one thread.
        let (communities, strengths) = rayon::join(
            || community_numbers(training, &split.training, plan.seed, progress),
            || Strengths::fit(plan.pattern, &seen, progress),
        );
        let strengths = strengths?;
        let mut model = learn::train(&seen, communities?, progress)?;
        model.training_games = Some(TrainingGames::of(training, &split.training));

        progress.step("testing", 0, None)?;
        let games = split.test.par_iter().map(|&game| {
            progress.check()?;
            Ok(test_game(split.test_store.play(game), &model, plan.pattern, &strengths))
        });
        let by_side: Vec<_> = games.collect::<Result<_, Cancelled>>()?;
        let scored = ScoredGames::of(split.test_store);
        let movers = split.test.iter().flat_map(|&game| scored[game].clusters);
        let games = by_side.as_flattened();

        Ok(Self {
            pattern: plan.pattern,
            with_network: Prediction::over(games, |game| game.with_network),
            without_network: Prediction::over(games, |game| game.without_network),
            strengths_alone: Prediction::over(games, |game| game.strengths_alone),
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

    /// What the network's features add to the share of moves that were the first choice.
    pub fn top1_gain(&self) -> f64 {
        self.with_network.top1 - self.without_network.top1
    }
}

/// Returns the accuracy on the moves of each colour.
fn test_game(
    play: GameMoves<'_>,
    model: &PredictorModel,
    pattern: Pattern,
    strengths: &Strengths,
) -> [GameAccuracy; 2] {
    let mut by_side = [GameAccuracy::default(); 2];
    let mut scene = FeatureState::before(play);
    let mut scratch = model.scratch();
    let mut legal = LegalNodes::new(pattern);
    let mut chances = Vec::new();

    for (index, &mv) in play.moves.iter().enumerate() {
        let sums = &mut by_side[play.mover(index) as usize];
        let score = |sum: &mut Accuracy, chances: &[MoveProbability]| {
            PredictedMove::among(chances, index, mv).inspect(|reviewed| sum.add(reviewed));
        };
        score(&mut sums.with_network, model.predict(&scene, Knowledge::Network, &mut scratch));
        score(&mut sums.without_network, model.predict(&scene, Knowledge::Patterns, &mut scratch));
        strengths.predict(scene.position(), &mut legal, &mut chances);
        score(&mut sums.strengths_alone, &chances);
        scene.play(mv);
    }
    by_side
}

/// Each node's Leiden community from 1 to 63, or 0 for the rest.
fn community_numbers(
    selection: &Selection,
    training: &[GameId],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<u8>, PriorsError> {
    let games = &training[..training.len().min(COMMUNITY_GAMES)];
    let network =
        count_selection(&NetworkDefinition::usual(selection.kind()), selection, games, progress)?;

    let mut numbers = vec![0; network.counts.len()];
    if network.links.distinct() == 0 {
        return Ok(numbers);
    }

    let communities = leiden(&LinkGraph::new(&network, &[]), false, COMMUNITY_RESOLUTION, seed)?;
    for (number, community) in (1..64).zip(communities) {
        for node in community.members {
            numbers[node as usize] = number;
        }
    }
    Ok(numbers)
}
