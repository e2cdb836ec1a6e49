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
