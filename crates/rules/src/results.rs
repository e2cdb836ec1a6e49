use serde::{Deserialize, Serialize};

use crate::{Color, Winner};

/// The numbers of wins and draws in some games. A game without a result counts only in `games`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WinDrawCounts {
    pub games: u64,
    pub black_wins: u64,
    pub white_wins: u64,
    pub draws: u64,
}

impl WinDrawCounts {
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

    /// Returns the number of games that have a result.
    pub fn finished(&self) -> u64 {
        self.black_wins + self.white_wins + self.draws
    }

    /// Returns the total points of `side`, with a draw counting as half a point.
    pub fn points(&self, side: Color) -> f64 {
        self.wins(side) as f64 + self.draws as f64 / 2.0
    }

    /// Returns the mean points of `side` per finished game, or `None` if no game is finished.
    pub fn score(&self, side: Color) -> Option<f64> {
        (self.finished() > 0).then(|| self.points(side) / self.finished() as f64)
    }
}
