//! Counts games by year, in an array that spans only the years that occur.

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct GameCountsByYear {
    undated: u64,
    first_year: u16,
    games: Vec<u64>,
}

impl GameCountsByYear {
    /// Adds a game. Year 0 stands for no date.
    #[inline(always)]
    pub fn add(&mut self, year: u16) {
        self.add_many(year, 1);
    }

    #[inline(always)]
    fn add_many(&mut self, year: u16, games: u64) {
        match self.games.get_mut(usize::from(year.wrapping_sub(self.first_year))) {
            Some(count) => *count += games,
            None if year == 0 => self.undated += games,
            None => self.add_beyond(year, games),
        }
    }

    #[cold]
    fn add_beyond(&mut self, year: u16, games: u64) {
        let first_year = if self.games.is_empty() { year } else { self.first_year };
        self.games.splice(..0, (year..first_year).map(|_| 0));
        self.first_year = first_year.min(year);
        let index = usize::from(year - self.first_year);
        self.games.resize(self.games.len().max(index + 1), 0);
        self.games[index] += games;
    }

    pub fn merge(&mut self, other: &Self) {
        self.undated += other.undated;
        other.iter().for_each(|(year, games)| self.add_many(year, games));
    }

    /// Returns the number of all games, with or without a date.
    pub fn total(&self) -> u64 {
        self.undated + self.games.iter().sum::<u64>()
    }

    pub fn games_in(&self, year: u16) -> u64 {
        self.games.get(usize::from(year.wrapping_sub(self.first_year))).copied().unwrap_or(0)
    }

    /// Returns each year that has a game, with its number of games, the earliest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u16, u64)> {
        let years = self.games.iter().enumerate().filter(|&(_, &games)| games > 0);
        years.map(|(index, &games)| (self.first_year + index as u16, games))
    }
}
