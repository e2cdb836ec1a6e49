use moveweave_engines::predict::{GamePredictions, Prediction};
use serde::Serialize;

use super::section::forecast::NextMoveForecast;

/// A model's prediction for a position, and its accuracy on the moves of some games.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictSummary {
    /// The position's likeliest move, as the table `moves` writes it.
    pub likeliest: Option<String>,
    /// The probability of the likeliest move.
    pub probability: Option<f64>,
    /// The number of moves of the games that were predicted. Passes are not predicted.
    pub moves: u64,
    /// The number of unusual moves: those that had under 5% together with all no likelier moves.
    pub departures: u64,
    /// The accuracy over all predicted moves, if there are any.
    #[serde(flatten)]
    pub accuracy: Option<Prediction>,
    /// The number of the games that the model was trained on. Model format 1 does not record it.
    pub games_in_training: Option<usize>,
    /// The accuracy on the games that the model was not trained on, which alone test it.
    pub unseen: Option<Prediction>,
}

impl PredictSummary {
    pub(super) fn of(
        forecast: Option<&NextMoveForecast>,
        review: Option<&GamePredictions>,
    ) -> Self {
        let best = forecast
            .and_then(|forecast| Some((forecast.position.kind(), *forecast.chances.first()?)));
        let moves = || review.into_iter().flat_map(GamePredictions::all_moves);
        Self {
            likeliest: best.map(|(kind, chance)| kind.move_text(chance.mv)),
            probability: best.map(|(_, chance)| chance.probability.into()),
            moves: moves().count() as u64,
            departures: moves().filter(|(_, reviewed)| reviewed.is_departure()).count() as u64,
            accuracy: review.and_then(GamePredictions::accuracy),
            games_in_training: review.and_then(GamePredictions::games_in_training),
            unseen: review.and_then(|review| Prediction::of(review.moves_by_training(false))),
        }
    }
}
