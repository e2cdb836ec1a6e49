//! Measures how much more a move scores than ratings and colour predict.

use moveweave_numerics::{ClusteredMean, IntervalEstimate};
use moveweave_rules::Color;
use serde::{Deserialize, Serialize};

use crate::scores::{ResultAndExpectation, ScoredSide};

/// The variance of the points of one decisive game between equals.
const USUAL_VARIANCE: f64 = 0.25;

/// The score of a move, or of a side, against what was expected of its players. Only games that
/// have a result and both ratings count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gain {
    /// The number of rated, finished games. A game counts once for each corner or hit that it has.
    pub games: u64,
    /// The average points in the rated, finished games, where a draw is half a point.
    pub score: f64,
    /// The average points that the ratings and the colours predict.
    pub expected: f64,
    /// The score minus the expected score, as a fraction of a point.
    pub value: f64,
    /// The lower end of the gain's 95% interval, which allows for one player's games being alike.
    /// There is no interval if one player has most of the games.
    pub low: Option<f64>,
    /// The upper end of the gain's 95% interval.
    pub high: Option<f64>,
}

/// The running sums from which a [`Gain`] is computed. The sums of parts add up exactly.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ScoreGainSums {
    excess: ClusteredMean,
    half_points: u64,
}

impl ScoreGainSums {
    /// Adds a game in which `side` made the move.
    #[inline]
    pub fn add(&mut self, game: &ResultAndExpectation, side: Color) {
        let Some((winner, expected)) = game.winner.zip(game.expected(side)) else { return };
        let cluster = game.clusters[side as usize];
        self.add_side(ScoredSide { points: winner.points(side), expected, cluster });
    }

    #[inline(always)]
    pub fn add_side(&mut self, ScoredSide { points, expected, cluster }: ScoredSide) {
        self.half_points += (2.0 * points) as u64;
        self.excess.add(points - expected, cluster);
    }

    pub fn merge(&mut self, other: &Self) {
        self.half_points += other.half_points;
        self.excess.merge(&other.excess);
    }

    /// Returns the gain, or `None` if no game was rated and finished.
    pub fn gain(&self) -> Option<Gain> {
        let estimate @ IntervalEstimate { value, low, high } =
            self.excess.estimate(USUAL_VARIANCE)?;
        let games = self.excess.count();
        let score = self.half_points as f64 / (2 * games) as f64;
        let expected = score - value;
        // No true score lies below 0 or above 1.
        let end = |end: f64| estimate.has_interval().then(|| end.clamp(-expected, 1.0 - expected));
        Some(Gain { games, score, expected, value, low: end(low), high: end(high) })
    }
}

impl<'a> FromIterator<(&'a ResultAndExpectation, Color)> for ScoreGainSums {
    fn from_iter<I: IntoIterator<Item = (&'a ResultAndExpectation, Color)>>(games: I) -> Self {
        let mut sums = Self::default();
        games.into_iter().for_each(|(game, side)| sums.add(game, side));
        sums
    }
}

impl Gain {
    /// Returns whether the gain's interval excludes 0.
    pub fn is_clear(&self) -> bool {
        self.low.is_some_and(|low| low > 0.0) || self.high.is_some_and(|high| high < 0.0)
    }
}
