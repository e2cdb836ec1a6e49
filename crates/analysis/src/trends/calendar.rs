//! Groups games by the period in which they were played.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use moveweave_openings::FEWEST_GAMES;
use moveweave_rules::Date;
use moveweave_store::{GameId, Selection};

use super::settings::PeriodLength;

/// A turning point compares one change with another, and two changes take three periods.
pub const FEWEST_PERIODS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    pub length: PeriodLength,
    /// The number of periods of this length since the year 0.
    number: u32,
}

/// The periods that have games, in order of time, with the games of each.
#[derive(Debug, Clone)]
pub struct GamesByPeriod {
    pub length: PeriodLength,
    pub periods: Vec<Period>,
    /// The sorted game ids of each period.
    pub games: Vec<Vec<GameId>>,
    pub undated: usize,
    /// The number of games that are left out of monthly periods because their date has no month.
    pub too_coarse: usize,
}

/// One value for the earlier span of time, and one for the later span.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct BeforeAfter<T> {
    pub before: T,
    pub after: T,
}

#[derive(Debug, Clone)]
pub struct GamesInDateRange {
    /// The range of dates, written as in a condition.
    pub name: String,
    pub games: Vec<GameId>,
}

impl<T> BeforeAfter<T> {
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> BeforeAfter<U> {
        BeforeAfter { before: convert(&self.before), after: convert(&self.after) }
    }

    pub(super) fn side_mut(&mut self, is_after: bool) -> &mut T {
        if is_after { &mut self.after } else { &mut self.before }
    }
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

    /// Returns the number of periods since `earlier`, which is 1 for the period right after it.
    pub fn since(self, earlier: Self) -> u32 {
        self.number - earlier.number
    }

    /// Returns the middle of the period in years, such as 2017.5 for the year 2017.
    pub fn middle(self) -> f64 {
        (f64::from(self.number) + 0.5) * self.length.years()
    }

    /// Returns the dates from this period to the end of `last`, written as in a condition.
    fn through(self, last: Self) -> String {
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

/// Writes a period as `2017`, `2017-03` or `2010..2019`.
impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.through(*self))
    }
}

impl GamesByPeriod {
    /// Groups the games. The default `length` is a year, unless only months give enough periods.
    pub fn new(selection: &Selection, length: Option<PeriodLength>) -> Self {
        if let Some(length) = length {
            return Self::with_length(selection, length);
        }

        let years = Self::with_length(selection, PeriodLength::Years(1));
        if years.has_enough_periods() {
            return years;
        }
        let months = Self::with_length(selection, PeriodLength::Month);
        if months.has_enough_periods() { months } else { years }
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

    /// Returns whether enough periods have enough games to find a turning point.
    pub fn has_enough_periods(&self) -> bool {
        self.games.iter().filter(|games| games.len() >= FEWEST_GAMES).count() >= FEWEST_PERIODS
    }

    /// Returns the number of games that lie in a period.
    pub fn placed(&self) -> usize {
        self.games.iter().map(Vec::len).sum()
    }

    /// Joins a range of periods into one span.
    pub(super) fn span(&self, periods: Range<usize>) -> GamesInDateRange {
        let name = self.periods[periods.start].through(self.periods[periods.end - 1]);
        let mut games = self.games[periods].concat();
        games.sort_unstable();
        GamesInDateRange { name, games }
    }
}
