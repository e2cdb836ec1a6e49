use moveweave_engines::predict::{MODEL_FORMAT, Prediction, Priors};
use serde::Serialize;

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
    #[doc(hidden)]
    pub fn of(priors: &Priors) -> Self {
        Self {
            with_network: priors.with_network,
            without_network: priors.without_network,
            strengths_alone: priors.strengths_alone,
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
