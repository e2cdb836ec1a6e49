use moveweave_engines::predict::{PredictedGames, Prediction};
use serde::Serialize;

use crate::features::predict::section::forecast::PositionForecast;

/// What was expected in the position, and how expected the games were.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictSummary {
    /// The position's likeliest move, as the table `moves` writes it.
    pub likeliest: Option<String>,
    /// Its probability.
    pub probability: Option<f64>,
    /// The moves of the games that were predicted. Passes are not.
    pub moves: u64,
    /// Those that left the usual path: with all that were no likelier, each had under 5%.
    pub departures: u64,
    /// Over those moves, if there are any.
    #[serde(flatten)]
    pub accuracy: Option<Prediction>,
    /// The games that the model was trained on. A model of format 1 does not remember them.
    pub games_in_training: Option<usize>,
    /// The accuracy in the other games, which alone are a test of the model.
    pub unseen: Option<Prediction>,
}

impl PredictSummary {
    #[doc(hidden)]
    pub fn of(forecast: Option<&PositionForecast>, review: Option<&PredictedGames>) -> Self {
        let best = forecast
            .and_then(|forecast| Some((forecast.position.kind(), *forecast.chances.first()?)));
        let moves = || review.into_iter().flat_map(PredictedGames::all_moves);
        let unseen = review.and_then(|it| Prediction::of(it.moves_by_training(false)));
        Self {
            likeliest: best.map(|(kind, chance)| kind.move_text(chance.mv)),
            probability: best.map(|(_, chance)| chance.probability.into()),
            moves: moves().count() as u64,
            departures: moves().filter(|(_, reviewed)| reviewed.is_departure()).count() as u64,
            accuracy: review.and_then(PredictedGames::accuracy),
            games_in_training: review.and_then(PredictedGames::games_in_training),
            unseen: unseen,
        }
    }
}
