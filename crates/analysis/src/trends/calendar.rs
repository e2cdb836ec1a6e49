//! Games by the period that they were played in.

use std::collections::BTreeMap;
use std::fmt;

use moveweave_openings::FEWEST_GAMES;
use moveweave_rules::Date;
use moveweave_store::{GameId, Selection};

use super::period_length::PeriodLength;

/// A change has to be held against another, and two changes take three periods.
pub const FEWEST_PERIODS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    pub length: PeriodLength,
    /// How many periods came before it.
    number: u32,
}

/// The periods that have games, in order.
#[derive(Debug, Clone)]
pub struct GamesByPeriod {
    pub length: PeriodLength,
    pub periods: Vec<Period>,
    /// Of each period, rising.
    pub games: Vec<Vec<GameId>>,
    pub undated: usize,
    /// The games that have a year and no month, where the periods are months.
    pub too_coarse: usize,
}

impl Period {
    fn of(date: Date, length: PeriodLength) -> Option<Self> {
        let year = u32::from(date.year());
        let number = match length {
            PeriodLength::Month => 12 * year + u32::from(date.month()?) - 1,
            PeriodLength::Years(years) => year / u32::from(years),
        };
        Some(Self { length, number })
    }

    /// 1 for the period right after `earlier`.
    pub fn since(self, earlier: Self) -> u32 {
        self.number - earlier.number
    }

    /// In years: the middle of 2017 is 2017.5.
    pub fn middle(self) -> f64 {
        (f64::from(self.number) + 0.5) * self.length.years()
    }

    /// The dates from this period to the end of `last`, as a condition writes them.
    pub fn through(self, last: Self) -> String {
        let (start, end) = match self.length {
            PeriodLength::Month => (month_text(self.number), month_text(last.number)),
            PeriodLength::Years(years) => {
                let years = u32::from(years);
                let start = (self.number * years).max(1);
                let end = ((last.number + 1) * years - 1).min(9999);
                (format!("{start:04}"), format!("{end:04}"))
            }
        };
        if start == end { start } else { format!("{start}..{end}") }
    }
}

fn month_text(number: u32) -> String {
    format!("{:04}-{:02}", number / 12, number % 12 + 1)
}

/// `2017`, `2017-03` or `2010..2019`
impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.through(*self))
    }
}

impl PeriodLength {
    pub fn years(self) -> f64 {
        match self {
            Self::Month => 1.0 / 12.0,
            Self::Years(years) => years.into(),
        }
    }
}

impl GamesByPeriod {
    /// Without a `length` the periods are years, unless only months make enough of them.
    pub fn new(selection: &Selection, length: Option<PeriodLength>) -> Self {
        if let Some(length) = length {
            return Self::with_length(selection, length);
        }

        let years = Self::with_length(selection, PeriodLength::Years(1));
        if years.spans_enough() {
            return years;
        }
        Some(Self::with_length(selection, PeriodLength::Month))
            .filter(Self::spans_enough)
            .unwrap_or(years)
    }

    fn with_length(selection: &Selection, length: PeriodLength) -> Self {
        let mut by_period = BTreeMap::<Period, Vec<GameId>>::new();
        let mut undated = 0;
        let mut too_coarse = 0;
        for &game in selection.ids() {
            match selection.game(game).facts().date.map(|date| Period::of(date, length)) {
                Some(Some(period)) => by_period.entry(period).or_default().push(game),
                Some(None) => too_coarse += 1,
                None => undated += 1,
            }
        }

        let (periods, games) = by_period.into_iter().unzip();
        Self { length, periods, games, undated, too_coarse }
    }

    /// Whether enough periods have enough games for a turning point.
    pub fn spans_enough(&self) -> bool {
        self.games.iter().filter(|games| games.len() >= FEWEST_GAMES).count() >= FEWEST_PERIODS
    }

    /// The games that lie in a period.
    pub fn placed(&self) -> usize {
        self.games.iter().map(Vec::len).sum()
    }
}
