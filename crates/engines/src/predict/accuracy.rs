//! How well moves were predicted.

use moveweave_numerics::{ClusterId, ClusteredMean};

use crate::predict::PredictedMove;

/// Sums over some positions. Ties for a place share it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Accuracy {
    positions: u64,
    top1: f64,
    top5: f64,
    log_likelihood: f64,
}

impl Accuracy {
    pub fn add(&mut self, reviewed: &PredictedMove) {
        let likelier = f64::from(reviewed.likelier);
        let as_likely = f64::from(reviewed.as_likely);
        self.positions += 1;
        self.top1 += ((1.0 - likelier) / as_likely).clamp(0.0, 1.0);
        self.top5 += ((5.0 - likelier) / as_likely).clamp(0.0, 1.0);
        self.log_likelihood += f64::from(reviewed.played.probability).max(1e-30).ln();
    }
}

/// Each model's accuracy on one side's moves of one game.
#[derive(Debug, Clone, Copy, Default)]
pub struct GameAccuracy {
    pub with_network: Accuracy,
    pub without_network: Accuracy,
    pub strengths_alone: Accuracy,
}

/// How well a model predicts moves among all legal ones. Passes are left out.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Prediction {
    /// The share of moves that were its first choice.
    pub top1: f64,
    /// The share that were among its first five.
    pub top5: f64,
    /// The mean log of the chance that it gave the move, in nats.
    pub log_likelihood: f64,
}

#[doc(hidden)]
impl Prediction {
    /// `None` without moves.
    pub fn of<'a>(moves: impl IntoIterator<Item = &'a PredictedMove>) -> Option<Self> {
        let mut sums = Accuracy::default();
        moves.into_iter().for_each(|reviewed| sums.add(reviewed));
        (sums.positions > 0).then(|| Self::over(&[sums], |&sums| sums))
    }

    pub(crate) fn over<Game>(games: &[Game], model: fn(&Game) -> Accuracy) -> Self {
        let games = games.iter().map(model);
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
    sides: impl Iterator<Item = (&'a GameAccuracy, ClusterId)>,
) -> Option<f64> {
    let mut gain = ClusteredMean::default();
    for (side, player) in sides.filter(|(side, _)| side.with_network.positions > 0) {
        let sum = side.with_network.top1 - side.without_network.top1;
        gain.add_sum(sum, side.with_network.positions as u32, [player; 2]);
    }
    Some(gain.estimate(0.0)?.variance().sqrt()).filter(|error| error.is_finite())
}
