//! Each side's accuracy in a game, by Lichess's formulas.

use std::ops::Range;

use super::{Evaluation, MoveMeasurements};
use crate::{Color, GameMoves};

/// Returns the accuracy, from 0 to 100, of a move that loses this much winning chance.
fn accuracy_of_loss(loss: f64) -> f64 {
    let fitted = 103.166_81 * (-0.043_544_15 * loss).exp() - 3.166_92;
    (fitted + 1.0).clamp(0.0, 100.0)
}

/// Returns the weight of a move, which is greater where the winning chance swings more.
fn weight(chances: &[(usize, f64)]) -> f64 {
    let mean_of = |value: &dyn Fn(f64) -> f64| {
        chances.iter().map(|&(_, chance)| value(chance)).sum::<f64>() / chances.len() as f64
    };
    let mean = mean_of(&|chance| chance);
    mean_of(&|chance| (chance - mean).powi(2)).sqrt().clamp(0.5, 12.0)
}

impl MoveMeasurements {
    /// Returns a side's accuracy in the moves at `indices` that have an evaluation before and after
    /// them. It is the average of the harmonic mean and a weighted mean of those moves' accuracies.
    /// `start` stands in for a missing evaluation before the first of the moves.
    pub fn accuracy(
        &self,
        play: GameMoves<'_>,
        indices: Range<usize>,
        start: Option<Evaluation>,
        side: Color,
    ) -> Option<f64> {
        let chance = |plies| {
            let evaluation =
                self.evaluation(play, plies).or(start.filter(|_| plies == indices.start));
            Some((plies, evaluation?.winning_chance(side)?))
        };
        let chances: Vec<_> = (indices.start..=indices.end).filter_map(chance).collect();
        let window = (chances.len().saturating_sub(1) / 10).clamp(2, 8);

        let (mut moves, mut reciprocals, mut weighted, mut weights) = (0.0, 0.0, 0.0, 0.0);
        for (at, &[(index, before), (next, after)]) in chances.array_windows().enumerate() {
            if next == index + 1 && play.mover(index) == side {
                let accuracy = accuracy_of_loss(before - after);
                let weight = weight(&chances[at.saturating_sub(window - 2)..][..window]);
                moves += 1.0;
                reciprocals += 1.0 / accuracy.max(1.0);
                weighted += weight * accuracy;
                weights += weight;
            }
        }
        (moves > 0.0).then(|| (moves / reciprocals + weighted / weights) / 2.0)
    }
}
