//! Divides the years in which a position was reached into a few equal periods.

use moveweave_store::GameCountsByYear;
use serde::Serialize;

const MOST_PERIODS: u16 = 30;
/// The periods start after the oldest 1/200 of the games, which count in the first period. A few
/// ancient games would otherwise leave most periods empty.
const GAMES_PER_EARLY_GAME: u64 = 200;

/// The number of games at a position in each period.
#[derive(Serialize)]
pub struct PositionGamesPerPeriod {
    first_year: u16,
    /// The length of each period in years.
    years: u16,
    games: Vec<u64>,
}

impl PositionGamesPerPeriod {
    pub fn of(by_year: &GameCountsByYear) -> Self {
        let early = by_year.iter().map(|(_, games)| games).sum::<u64>() / GAMES_PER_EARLY_GAME;
        let mut so_far = 0;
        let first = by_year.iter().find(|&(_, games)| {
            so_far += games;
            so_far > early
        });
        let Some(((first_year, _), (last_year, _))) = first.zip(by_year.iter().next_back()) else {
            return Self { first_year: 0, years: 1, games: Vec::new() };
        };
        let span = last_year - first_year;
        let years = span / MOST_PERIODS + 1;
        let empty = Self { first_year, years, games: vec![0; usize::from(span / years) + 1] };
        Self { games: empty.count(by_year), ..empty }
    }

    /// Counts some of the position's games in each of these periods.
    pub fn count(&self, by_year: &GameCountsByYear) -> Vec<u64> {
        let mut games = vec![0; self.games.len()];
        for (year, count) in by_year.iter() {
            games[usize::from(year.saturating_sub(self.first_year) / self.years)] += count;
        }
        games
    }
}
