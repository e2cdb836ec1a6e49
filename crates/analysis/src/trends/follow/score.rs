//! How something that is followed scored.

use moveweave_numerics::{ClusteredMean, Estimate};
use moveweave_rules::{Color, ResultCounts};
use moveweave_store::scores::{Gain, GainSums, ScoredGames};
use moveweave_store::{GameId, Selection};

use super::{Subject, Use};
use crate::trends::GamesByPeriod;

/// The results of the side that played it, or else of the side that opens. A game in which both
/// sides played it is left out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    /// The finished games.
    pub games: u64,
    /// The points a game in them.
    pub points: Option<Estimate>,
    /// The score of the same colours in the same periods' games without it.
    pub usual: Option<f64>,
    pub gain: Option<Gain>,
}

#[derive(Default)]
struct ScoreSums {
    points: ClusteredMean,
    gain: GainSums,
    usual_points: f64,
    /// The games whose period has others without it.
    compared: u64,
}

impl Score {
    /// Returns the score of each period, and that of all together.
    pub(super) fn of_each_period(
        selection: &Selection,
        scored: &ScoredGames,
        calendar: &GamesByPeriod,
        subject: &Subject,
    ) -> (Vec<Self>, Self) {
        let mut total = ScoreSums::default();
        let periods = calendar.games.iter().map(|games| {
            let sums = ScoreSums::of(selection, scored, games, subject);
            total.merge(&sums);
            sums.score()
        });
        (periods.collect(), total.score())
    }
}

impl ScoreSums {
    fn of(
        selection: &Selection,
        scored: &ScoredGames,
        games: &[GameId],
        subject: &Subject,
    ) -> Self {
        let use_in = |game: GameId| subject.uses[game];
        let others = games.iter().filter(|&&game| !use_in(game).is_met);
        let others = ResultCounts::of(others.map(|&game| selection.game(game).facts().winner));

        let mut sums = Self::default();
        for &game in games {
            let side = match use_in(game) {
                Use { is_met: true, .. } if !subject.is_a_move => selection.kind().first_player(),
                Use { by: [true, false], .. } => Color::Black,
                Use { by: [false, true], .. } => Color::White,
                _ => continue,
            };
            let game = &scored[game];
            let Some(winner) = game.winner else { continue };
            sums.points.add(winner.points(side), game.clusters[side as usize]);
            sums.gain.add(game, side);
            if let Some(usual) = others.score(side) {
                sums.usual_points += usual;
                sums.compared += 1;
            }
        }
        sums
    }

    fn merge(&mut self, other: &Self) {
        self.points.merge(&other.points);
        self.gain.merge(&other.gain);
        self.usual_points += other.usual_points;
        self.compared += other.compared;
    }

    fn score(&self) -> Score {
        Score {
            games: self.points.count(),
            points: self.points.share(),
            usual: (self.compared > 0).then(|| self.usual_points / self.compared as f64),
            gain: self.gain.gain(),
        }
    }
}
