//! The mean loss of some moves, with errors that allow for one player's moves being alike.

use moveweave_formats::notes::judged_moves;
use moveweave_numerics::{ClusteredMean, IntervalEstimate, ObservationClusterId};
use moveweave_rules::Move;
use moveweave_rules::notes::JudgedMove;
use moveweave_store::scores::ScoredGames;
use moveweave_store::{GameId, GameView, Selection};

/// The usual variances of one move's loss, in winning chance and in points. They keep a few moves
/// that happen to agree from looking certain.
const VARIANCE_OF_LOSS: f64 = 50.0;
const VARIANCE_OF_POINTS: f64 = 10.0;

#[derive(Debug, Clone, Default)]
pub struct MeanLosses {
    moves: u64,
    loss: ClusteredMean,
    points: ClusteredMean,
    agreement: ClusteredMean,
}

impl MeanLosses {
    /// Adds up the moves that the notes of some games judge.
    pub fn of_games(selection: &Selection, scored: &ScoredGames, games: &[GameId]) -> Self {
        let mut sums = Self::default();
        for game in games.iter().map(|&id| selection.game(id)) {
            let Some(notes) = game.notes() else { continue };
            for (judged, &played) in judged_moves(game.play(), &notes).iter().zip(game.play().moves)
            {
                let Some(judged) = judged else { continue };
                sums.add(judged, played, scored[game.id()].clusters[judged.side as usize]);
            }
        }
        sums
    }

    pub fn add(&mut self, judged: &JudgedMove, played: Move, player: ObservationClusterId) {
        self.moves += 1;
        let agreement = judged.best.map(|best| f64::from(best == played));
        let values = [judged.loss(), judged.loss_in_points(), agreement];
        for (mean, value) in
            [&mut self.loss, &mut self.points, &mut self.agreement].into_iter().zip(values)
        {
            value.into_iter().for_each(|value| mean.add(value, player));
        }
    }

    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// Returns the mean loss of winning chance.
    pub fn loss(&self) -> Option<IntervalEstimate> {
        self.loss.estimate(VARIANCE_OF_LOSS)
    }

    pub fn loss_in_points(&self) -> Option<IntervalEstimate> {
        self.points.estimate(VARIANCE_OF_POINTS)
    }

    /// Returns the share of the moves that are the engine's, among those for which that is known.
    pub fn agreement(&self) -> Option<IntervalEstimate> {
        self.agreement.share()
    }
}
