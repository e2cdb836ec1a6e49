//! Measures of how well a model predicted the moves that were played.

use moveweave_numerics::{ClusteredMean, ObservationClusterId};
use moveweave_rules::Move;

use crate::predict::model::MoveProbability;

/// A move counts as a departure from usual play if its tail probability is below this. In Go and
/// chess alike, about this share of moves are departures when people play as the model expects.
pub const DEPARTURE_TAIL: f32 = 0.05;

/// A move that was played, with what a model expected in that position.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MovePrediction {
    /// The number of moves before this one in its game.
    pub index: u32,
    pub played: MoveProbability,
    pub likeliest: MoveProbability,
    /// The total probability of the moves that are no likelier than the one played.
    pub tail: f32,
    /// The numbers of legal moves that were likelier, and exactly as likely (this move included).
    pub likelier: u16,
    pub as_likely: u16,
}

impl MovePrediction {
    /// Ranks `mv` among `chances`. Returns `None` if it is not one of them, as for a pass.
    pub(crate) fn among(chances: &[MoveProbability], index: usize, mv: Move) -> Option<Self> {
        let played = *chances.iter().find(|chance| chance.mv == mv)?;
        let index = index as u32;
        let mut prediction =
            Self { index, played, likeliest: played, tail: 0.0, likelier: 0, as_likely: 0 };
        for chance in chances {
            let is_likelier = chance.probability > played.probability;
            prediction.tail += if is_likelier { 0.0 } else { chance.probability };
            prediction.likelier += u16::from(is_likelier);
            prediction.as_likely += u16::from(chance.probability == played.probability);
        }
        if prediction.likelier > 0 {
            prediction.likeliest = *chances.iter().min_by(|a, b| a.likeliest_first(b))?;
        }
        Some(prediction)
    }

    /// Returns the move's ply, counted from 1.
    pub fn ply(&self) -> u32 {
        self.index + 1
    }

    /// Returns the move's rank, counted from 1. Equally likely moves share the best of their ranks.
    pub fn rank(&self) -> u32 {
        u32::from(self.likelier) + 1
    }

    pub fn is_departure(&self) -> bool {
        self.tail < DEPARTURE_TAIL
    }
}

/// Sums of prediction scores over some positions. Moves that tie for a rank share its credit.
#[derive(Debug, Clone, Copy, Default)]
pub struct PredictionAccuracySums {
    positions: u64,
    top1: f64,
    top5: f64,
    log_likelihood: f64,
}

impl PredictionAccuracySums {
    pub fn add(&mut self, prediction: &MovePrediction) {
        let likelier = f64::from(prediction.likelier);
        let as_likely = f64::from(prediction.as_likely);
        self.positions += 1;
        self.top1 += ((1.0 - likelier) / as_likely).clamp(0.0, 1.0);
        self.top5 += ((5.0 - likelier) / as_likely).clamp(0.0, 1.0);
        self.log_likelihood += f64::from(prediction.played.probability).max(1e-30).ln();
    }
}

/// The accuracy of each of the three models on one side's moves in one game.
#[derive(Debug, Clone, Copy, Default)]
pub struct GamePredictionAccuracy {
    pub with_network: PredictionAccuracySums,
    pub without_network: PredictionAccuracySums,
    pub strengths_alone: PredictionAccuracySums,
}

/// How well a model predicts moves among all legal ones. Passes are left out.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The share of moves that were the model's first choice.
    pub top1: f64,
    /// The share of moves that were among the model's first five choices.
    pub top5: f64,
    /// The mean log of the probability that the model gave to the move played, in nats.
    pub log_likelihood: f64,
}

#[doc(hidden)]
impl Prediction {
    /// Returns the accuracy on some moves, or `None` if there are none.
    pub fn of<'a>(moves: impl IntoIterator<Item = &'a MovePrediction>) -> Option<Self> {
        let mut sums = PredictionAccuracySums::default();
        moves.into_iter().for_each(|prediction| sums.add(prediction));
        (sums.positions > 0).then(|| Self::over(std::iter::once(sums)))
    }

    pub(crate) fn over(games: impl Iterator<Item = PredictionAccuracySums> + Clone) -> Self {
        let positions = games.clone().map(|game| game.positions).sum::<u64>() as f64;
        Self {
            top1: games.clone().map(|game| game.top1).sum::<f64>() / positions,
            top5: games.clone().map(|game| game.top5).sum::<f64>() / positions,
            log_likelihood: games.map(|game| game.log_likelihood).sum::<f64>() / positions,
        }
    }
}

/// Returns the standard error of the network's gain in `top1`. Each side of each game comes with
/// the cluster of its player.
pub fn top1_gain_error<'a>(
    sides: impl Iterator<Item = (&'a GamePredictionAccuracy, ObservationClusterId)>,
) -> Option<f64> {
    let mut gain = ClusteredMean::default();
    for (side, player) in sides.filter(|(side, _)| side.with_network.positions > 0) {
        let sum = side.with_network.top1 - side.without_network.top1;
        gain.add_sum(sum, side.with_network.positions as u32, [player; 2]);
    }
    Some(gain.estimate(0.0)?.variance().sqrt()).filter(|error| error.is_finite())
}
