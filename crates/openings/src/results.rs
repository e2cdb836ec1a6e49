use moveweave_rules::{Color, GameStore, Winner};
use serde::Serialize;

/// How some games ended. Those without a result count only in `games`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct Results {
    pub games: u32,
    pub black_wins: u32,
    pub white_wins: u32,
    pub draws: u32,
}

impl Results {
    pub fn of(store: &GameStore, games: impl IntoIterator<Item = u32>) -> Self {
        let mut results = Self::default();
        games.into_iter().for_each(|game| results.add(store.game(game).facts.winner));
        results
    }

    #[inline]
    pub fn add(&mut self, winner: Option<Winner>) {
        self.games += 1;
        self.black_wins += u32::from(winner == Some(Winner::Black));
        self.white_wins += u32::from(winner == Some(Winner::White));
        self.draws += u32::from(winner == Some(Winner::Draw));
    }

    pub fn wins(&self, side: Color) -> u32 {
        if side == Color::Black { self.black_wins } else { self.white_wins }
    }

    pub fn finished(&self) -> u32 {
        self.black_wins + self.white_wins + self.draws
    }

    /// A side's points a finished game, a draw being half.
    pub fn score(&self, side: Color) -> Option<f64> {
        (self.finished() > 0).then(|| {
            (f64::from(self.wins(side)) + f64::from(self.draws) / 2.0) / f64::from(self.finished())
        })
    }
}
