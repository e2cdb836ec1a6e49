//! Wins, draws and scores.

use serde::{Deserialize, Serialize};

use crate::{Color, Winner};

/// How some games ended. Those without a result count only in `games`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResultCounts {
    pub games: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    pub draws: u64,
}

impl ResultCounts {
    /// Counts the results of games with these winners.
    pub fn of(winners: impl IntoIterator<Item = Option<Winner>>) -> Self {
        let mut results = Self::default();
        winners.into_iter().for_each(|winner| results.add(winner));
        results
    }

    #[inline]
    pub fn add(&mut self, winner: Option<Winner>) {
        self.games += 1;
        self.black_wins += u64::from(winner == Some(Winner::Black));
        self.white_wins += u64::from(winner == Some(Winner::White));
        self.draws += u64::from(winner == Some(Winner::Draw));
    }

    pub fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.black_wins += other.black_wins;
        self.white_wins += other.white_wins;
        self.draws += other.draws;
    }

    pub fn wins(&self, side: Color) -> u64 {
        if side == Color::Black { self.black_wins } else { self.white_wins }
    }

    /// The games that have a result.
    pub fn finished(&self) -> u64 {
        self.black_wins + self.white_wins + self.draws
    }

    /// A draw is half a point.
    pub fn points(&self, side: Color) -> f64 {
        self.wins(side) as f64 + self.draws as f64 / 2.0
    }

    /// A side's points a finished game.
    pub fn score(&self, side: Color) -> Option<f64> {
        (self.finished() > 0).then(|| self.points(side) / self.finished() as f64)
    }
}
