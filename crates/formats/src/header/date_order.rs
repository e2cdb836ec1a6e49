//! Resolves dates such as `04/05/2003` and `04/05/03`, whose parts may stand in several orders.

use std::time::{SystemTime, UNIX_EPOCH};

use moveweave_rules::Date;

use super::digit_runs::{digit_runs, without_time};

const DAY_FIRST: usize = 0;
const MONTH_FIRST: usize = 1;
const YEAR_FIRST: usize = 2;

/// The orders of day, month and year that the dates of one column allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DayMonthYearOrders {
    allowed: [bool; 3],
    /// Whether a date with an ambiguous form has been seen. This is never so outside tables.
    has_seen_date: bool,
}

impl Default for DayMonthYearOrders {
    fn default() -> Self {
        Self { allowed: [true; 3], has_seen_date: false }
    }
}

impl DayMonthYearOrders {
    /// Rules out the orders in which `cell` is not a valid date.
    pub fn learn_from(&mut self, cell: &str) {
        if let Some(readings) = DateInterpretations::of(cell) {
            self.has_seen_date = true;
            self.allowed = [0, 1, 2].map(|at| self.allowed[at] && readings.dates[at].is_some());
        }
    }

    /// Returns whether a later cell could still change how the cells so far are read.
    pub fn is_open(self) -> bool {
        self.has_seen_date && self.allowed.iter().filter(|&&allowed| allowed).count() > 1
    }
}

/// The dates that three numbers mean with the day first, the month first and the year first.
pub(super) struct DateInterpretations {
    dates: [Option<Date>; 3],
    separator: char,
}

impl DateInterpretations {
    /// Returns `None` unless the text starts with a number of at most two digits and is a date.
    pub fn of(text: &str) -> Option<Self> {
        let mut parts = without_time(digit_runs(text));
        let first = parts.next().filter(|first| first.digits <= 2)?;
        let (second, third) = (parts.next()?, parts.next()?);
        let is_joined = |after: &str| !after.contains(char::is_alphabetic);
        if second.digits > 2 || !is_joined(first.after) || !is_joined(second.after) {
            return None;
        }
        let whole = |year, month, day| Date::new(year?, month, day).filter(|it| it.day().is_some());
        let last_year = full_year(third.value, third.digits);
        let first_year = full_year(first.value, first.digits).filter(|_| third.digits <= 2);
        let dates = [
            whole(last_year, second.value, first.value),
            whole(last_year, first.value, second.value),
            whole(first_year, second.value, third.value),
        ];
        let separator = first.after.trim().chars().next().unwrap_or(' ');
        dates.iter().any(Option::is_some).then_some(Self { dates, separator })
    }

    /// Returns the date, or only its year if that alone is certain.
    pub fn date(&self, orders: DayMonthYearOrders) -> Option<Date> {
        let mut dates = [0, 1, 2].map(|at| self.dates[at].filter(|_| orders.allowed[at]));
        // A column that mixes orders says nothing about any of its cells.
        if dates == [None; 3] {
            dates = self.dates;
        }
        // Spreadsheets put a two-digit year first only in dates with dashes.
        let has_year_last = dates[DAY_FIRST].or(dates[MONTH_FIRST]).is_some();
        if orders.has_seen_date && self.separator != '-' && has_year_last {
            dates[YEAR_FIRST] = None;
        }
        // A date written with dots has the day before the month in every country.
        if self.separator == '.' && dates[DAY_FIRST].is_some() {
            dates[MONTH_FIRST] = None;
        }

        let mut possible = dates.into_iter().flatten();
        let first = possible.next()?;
        if possible.clone().all(|other| other == first) {
            return Some(first);
        }
        let has_one_year = possible.all(|other| other.year() == first.year());
        Date::new(first.year().into(), 0, 0).filter(|_| has_one_year)
    }

    pub fn includes(&self, date: Date) -> bool {
        self.dates.contains(&Some(date))
    }
}

/// Returns a four-digit year. Two digits mean the latest such year that is not in the future.
pub(super) fn full_year(value: u32, digits: usize) -> Option<u32> {
    const SECONDS_A_YEAR: u64 = 31_556_952;
    if digits != 2 {
        return (digits == 4).then_some(value);
    }
    // Two extra days allow for time zones, and for years that are shorter than the mean.
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs() + 2 * 86_400;
    let this_year = 1970 + (seconds / SECONDS_A_YEAR) as u32;
    Some(this_year - (this_year - value) % 100)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::header::date_in;

    #[test]
    fn a_column_shows_its_order() {
        for (column, expected) in [
            (["04/05/2020", "03/25/2020"], Some("2020-04-05")),
            (["04/05/2020", "25/03/2020"], Some("2020-05-04")),
            (["04.05.2020", "03.25.2020"], Some("2020-04-05")),
            (["04/05/20", "3/25/20 18:30"], Some("2020-04-05")),
            (["04/05/20", "25/03/20"], Some("2020-05-04")),
            (["04.05.98", "04.06.98"], Some("1998-05-04")),
            (["04-05-20", "98-05-20"], Some("2004-05-20")),
            (["04/05/2020", "05/06/2020"], Some("2020")),
            (["04-05-20", "05-06-20"], None),
        ] {
            let mut orders = DayMonthYearOrders::default();
            column.iter().for_each(|cell| orders.learn_from(cell));
            let date = date_in(column[0], orders).map(|date| date.to_string());
            assert_eq!(date.as_deref(), expected, "{column:?}");
        }
    }
}
