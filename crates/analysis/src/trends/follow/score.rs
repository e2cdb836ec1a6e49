//! The score of the side that played a followed trend.

use moveweave_numerics::{ClusteredMean, IntervalEstimate};
use moveweave_rules::{Color, WinDrawCounts};
use moveweave_store::scores::{Gain, ScoreGainSums, ScoredGames};
use moveweave_store::{Selection, ValuesByGame};

use super::condition::TrendUseInGame;
use crate::trends::GamesByPeriod;

/// The results of the side that played a trend, or of the side that opens if the trend is not a
/// move. A game in which both sides played the move is left out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrendWinningScore {
    /// The number of finished games.
    pub games: u64,
    /// The mean points per finished game.
    pub points: Option<IntervalEstimate>,
    /// The score of the same colours in the games of the same periods that lack the trend.
    pub usual: Option<f64>,
    pub gain: Option<Gain>,
}

#[derive(Default)]
struct TrendWinningScoreSums {
    points: ClusteredMean,
    gain: ScoreGainSums,
    usual_points: f64,
    /// The number of games whose period also has finished games without the trend.
    compared: u64,
}

impl TrendWinningScore {
    /// Returns the score of each period, and that of all together.
    pub(super) fn of_each_period(
        selection: &Selection,
        scored: &ScoredGames,
        calendar: &GamesByPeriod,
        uses: &ValuesByGame<TrendUseInGame>,
        is_a_move: bool,
    ) -> (Vec<Self>, Self) {
        let mut total = TrendWinningScoreSums::default();
        let periods = calendar.games.iter().map(|games| {
            let others = games.iter().filter(|&&game| !uses[game].is_met);
            let others = WinDrawCounts::of(others.map(|&game| selection.game(game).facts().winner));

            let mut sums = TrendWinningScoreSums::default();
            for &game in games {
                let TrendUseInGame { is_met, by } = uses[game];
                let side = match by {
                    _ if is_met && !is_a_move => selection.kind().first_player(),
                    [true, false] => Color::Black,
                    [false, true] => Color::White,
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
            total.merge(&sums);
            sums.score()
        });
        (periods.collect(), total.score())
    }
}

impl TrendWinningScoreSums {
    fn merge(&mut self, other: &Self) {
        self.points.merge(&other.points);
        self.gain.merge(&other.gain);
        self.usual_points += other.usual_points;
        self.compared += other.compared;
    }

    fn score(&self) -> TrendWinningScore {
        TrendWinningScore {
            games: self.points.count(),
            points: self.points.share(),
            usual: (self.compared > 0).then(|| self.usual_points / self.compared as f64),
            gain: self.gain.gain(),
        }
    }
}
