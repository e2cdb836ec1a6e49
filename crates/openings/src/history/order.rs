//! The order of games in time.

use moveweave_numerics::random::mix;
use moveweave_rules::{Date, Time, named_enum};

use crate::Lines;

named_enum! {
    /// The order in which games are added to a growing tree.
    #[non_exhaustive]
    pub enum Order {
        /// By date, then time, then input. Games without a full date are left out.
        Date = "date",
        /// The same, but games with a partial date fall at random within their year or month.
        Year = "year",
        /// As they were read.
        Input = "input",
    }
}

/// A line's place in time. Lines sort by these fields, from the first to the last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    day: Option<Date>,
    time: Option<Time>,
    /// Shuffles the games that fell on one day by chance.
    luck: u64,
    line: u32,
}

impl Lines {
    /// The most exact order that places at least half of the dated games.
    pub fn most_exact_order(&self) -> Order {
        let dates = self.numbers().filter_map(|line| self.facts(line).date);
        let dated = dates.clone().count();
        let fully_dated = dates.filter(|date| date.day().is_some()).count();

        if dated == 0 {
            Order::Input
        } else if 2 * fully_dated >= dated {
            Order::Date
        } else {
            Order::Year
        }
    }

    /// The lines that `order` can place, in that order.
    pub fn in_order(&self, order: Order, seed: u64) -> Vec<u32> {
        if order == Order::Input {
            return self.numbers().collect();
        }

        let mut turns: Vec<_> =
            self.numbers().filter_map(|line| self.turn(line, order, seed)).collect();
        turns.sort_unstable();
        turns.iter().map(|turn| turn.line).collect()
    }

    fn turn(&self, line: u32, order: Order, seed: u64) -> Option<Turn> {
        let facts = self.facts(line);
        let date = facts.date?;

        if date.day().is_some() {
            Some(Turn { day: Some(date), time: facts.time, luck: 0, line })
        } else if order == Order::Year {
            // The corners of one game fall on one day.
            let drawn_for = self.corner(line).map_or(line, |_| self.game(line));
            let luck = mix(mix(seed) ^ u64::from(drawn_for));
            Some(Turn { day: random_day(date, luck), time: None, luck, line })
        } else {
            None
        }
    }
}

/// A day within a year or a month.
fn random_day(period: Date, luck: u64) -> Option<Date> {
    let year = period.year().into();
    let month = period.month().map_or(1 + (luck % 12) as u32, u32::from);

    let days_in_month = Date::new(year, month, 0)?.last_day().day()?;
    let day = 1 + ((luck >> 32) % u64::from(days_in_month)) as u32;
    Date::new(year, month, day)
}
