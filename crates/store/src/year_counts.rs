use std::collections::BTreeMap;

use moveweave_rules::Date;

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct GameCountsByYear {
    pub games: usize,
    pub by_year: BTreeMap<u16, u64>,
}

impl GameCountsByYear {
    #[inline]
    pub fn add(&mut self, date: Option<Date>) {
        self.games += 1;
        if let Some(date) = date {
            *self.by_year.entry(date.year()).or_default() += 1;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.games += other.games;
        for (year, games) in other.by_year {
            *self.by_year.entry(year).or_default() += games;
        }
    }
}

/// Counts games by year in an array, which is several times as fast as [`GameCountsByYear`].
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct GamesInEachYear {
    undated: u32,
    first_year: u16,
    games: Vec<u32>,
}

impl GamesInEachYear {
    /// Adds a game. Year 0 stands for no date.
    #[inline(always)]
    pub fn add(&mut self, year: u16) {
        self.add_many(year, 1);
    }

    #[inline(always)]
    fn add_many(&mut self, year: u16, games: u32) {
        match self.games.get_mut(usize::from(year.wrapping_sub(self.first_year))) {
            Some(count) => *count += games,
            None if year == 0 => self.undated += games,
            None => self.add_beyond(year, games),
        }
    }

    #[cold]
    fn add_beyond(&mut self, year: u16, games: u32) {
        let first_year = if self.games.is_empty() { year } else { self.first_year };
        self.games.splice(..0, (year..first_year).map(|_| 0));
        self.first_year = first_year.min(year);
        let index = usize::from(year - self.first_year);
        self.games.resize(self.games.len().max(index + 1), 0);
        self.games[index] += games;
    }

    #[must_use]
    pub fn merged(mut self, other: Self) -> Self {
        self.undated += other.undated;
        other.iter().for_each(|(year, games)| self.add_many(year, games));
        self
    }

    /// Returns each year that has a game, with its number of games, the earliest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u16, u32)> {
        let years = self.games.iter().enumerate().filter(|&(_, &games)| games > 0);
        years.map(|(index, &games)| (self.first_year + index as u16, games))
    }
}

impl From<GamesInEachYear> for GameCountsByYear {
    fn from(counts: GamesInEachYear) -> Self {
        let by_year = BTreeMap::from_iter(counts.iter().map(|(year, games)| (year, games.into())));
        Self { games: counts.undated as usize + by_year.values().sum::<u64>() as usize, by_year }
    }
}
