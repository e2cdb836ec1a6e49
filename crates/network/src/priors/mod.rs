//! Move priors for Go: how strong each pattern is, and how well moves can be predicted.
//! Start at [`Priors::fit`].

mod accuracy;
mod chains;
mod features;
mod positions;
mod predictor;
mod split;
mod strengths;

pub use accuracy::Prediction;
use leiden_rs::LeidenError;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameStore, Kind};
pub use strengths::Strengths;

use self::positions::Positions;
use self::predictor::Predictors;
use self::split::Split;
use crate::communities::leiden;
use crate::{Definition, Graph, Pattern, count_store};

/// The network whose communities are features is counted from at most this many training games.
const COMMUNITY_GAMES: usize = 3000;
const COMMUNITY_RESOLUTION: f64 = 2.0;

#[derive(Debug, Clone, Copy)]
pub struct Plan {
    /// Whose strengths are fitted. It must suit the board.
    pub pattern: Pattern,
    /// Train on about this many positions at most.
    pub positions: u64,
    pub seed: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum PriorsError {
    #[error("priors are for Go on boards from 4x4, and these games are {0}")]
    UnsuitableGames(Kind),
    #[error("priors need moves to train on, and moves of other games to test on; give more games")]
    TooFewMoves,
    #[error("the Leiden method failed: {0}")]
    Leiden(#[from] LeidenError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// The strengths of the patterns, and how well three models predicted the moves of unseen games.
#[derive(Debug, Clone)]
pub struct Priors {
    pub pattern: Pattern,
    pub strengths: Strengths,
    /// With every feature.
    pub with_network: Prediction,
    /// Without links and communities.
    pub without_network: Prediction,
    pub strengths_alone: Prediction,
    /// The standard error of [`Self::top1_gain`], taking games as independent.
    pub top1_gain_error: Option<f64>,
    pub training_games: usize,
    pub training_positions: u64,
    pub test_games: usize,
    pub test_positions: u64,
    /// Training games that were dropped for having a test game's moves.
    pub overlap_dropped: usize,
}

impl Priors {
    /// The first check of [`Self::fit`], for a caller that has yet to read the test games.
    pub fn check_kind(kind: Kind) -> Result<(), PriorsError> {
        match kind {
            Kind::Go { size: 4.. } => Ok(()),
            _ => Err(PriorsError::UnsuitableGames(kind)),
        }
    }

    /// `test` has games of the same kind. Without it, a tenth of `training` is held out.
    pub fn fit(
        training: &GameStore,
        test: Option<&GameStore>,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Self, PriorsError> {
        Self::check_kind(training.kind())?;

        let split = Split::new(training, test, plan.seed);
        let seen = Positions::new(training, &split.training, plan.positions, plan.seed);
        let unseen = Positions::all(split.test_store, &split.test);
        if seen.available == 0 || unseen.available == 0 {
            return Err(PriorsError::TooFewMoves);
        }

        let strengths = Strengths::fit(plan.pattern, &seen, progress)?;
        let communities = community_numbers(training, &split.training, plan.seed, progress)?;
        let predictors = Predictors::train(&seen, communities, progress)?;
        let games = predictors.test(&unseen, plan.pattern, &strengths, progress)?;

        Ok(Self {
            pattern: plan.pattern,
            with_network: Prediction::over(&games, |game| game.with_network),
            without_network: Prediction::over(&games, |game| game.without_network),
            strengths_alone: Prediction::over(&games, |game| game.strengths_alone),
            top1_gain_error: accuracy::top1_gain_error(&games, unseen.available),
            training_games: split.training.len(),
            training_positions: strengths.played.iter().sum(),
            test_games: split.test.len(),
            test_positions: unseen.available,
            overlap_dropped: split.overlap_dropped,
            strengths,
        })
    }

    /// What the network's features add to the share of moves that were the first choice.
    pub fn top1_gain(&self) -> f64 {
        self.with_network.top1 - self.without_network.top1
    }
}

/// Each diamond node's Leiden community from 1 to 63, or 0 for the rest.
fn community_numbers(
    store: &GameStore,
    training: &[u32],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<u8>, PriorsError> {
    let games = &training[..training.len().min(COMMUNITY_GAMES)];
    let network = count_store(&Definition::usual(store.kind()), store, games, progress)?;

    let mut numbers = vec![0; network.counts.len()];
    if network.links.distinct() == 0 {
        return Ok(numbers);
    }

    let communities = leiden(&Graph::new(&network, &[]), false, COMMUNITY_RESOLUTION, seed)?;
    for (number, community) in (1..64).zip(communities) {
        for node in community.members {
            numbers[node as usize] = number;
        }
    }
    Ok(numbers)
}
