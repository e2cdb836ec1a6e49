use std::collections::BTreeMap;

use moveweave_rules::Date;

#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct GameCountsByYear {
    pub games: usize,
    pub by_year: BTreeMap<u16, u64>,
}

impl GameCountsByYear {
    pub fn of(dates: impl Iterator<Item = Option<Date>>) -> Self {
        // Counting in an array is several times as fast as counting in the map.
        let (mut games, mut by_year) = (0, Vec::<u32>::new());
        dates.for_each(|date| {
            let year = date.map_or(0, |date| usize::from(date.year()));
            if year >= by_year.len() {
                by_year.resize(year + 1, 0);
            }
            by_year[year] += 1;
            games += 1;
        });
        let years = (0..).zip(by_year).skip(1).filter(|&(_, games)| games > 0);
        Self { games, by_year: years.map(|(year, games)| (year, games.into())).collect() }
    }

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
