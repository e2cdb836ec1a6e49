//! The order of games in time.

use std::borrow::Cow;

use moveweave_numerics::random::mix;
use moveweave_rules::{Date, Facts, Moment, Time, named_enum};
use moveweave_tree::Tree;
use rayon::prelude::*;

use super::HistoryPlan;
use crate::Lines;

const NO_RANK: u32 = u32::MAX;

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
}

/// What is known of when a line was played.
pub(super) struct Dating {
    pub date: Option<Date>,
    pub time: Option<Time>,
    /// Lines with the same lot and period fall on one day.
    pub lot: u32,
}

/// A line's place in time. Lines sort by these fields, from the first to the last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    moment: Moment,
    /// Shuffles the games that fell on one day by chance.
    luck: u64,
    line: u32,
    /// A game of which only the year is known has no place in a tree by date, but precedes some.
    is_placed: bool,
}

pub(super) struct TimelineBuilder {
    order: Order,
    seed: u64,
    turns: Vec<Turn>,
    years: Vec<u16>,
}

impl TimelineBuilder {
    pub fn new(plan: &HistoryPlan, lines: usize) -> Self {
        let HistoryPlan { order, seed, .. } = *plan;
        Self { order, seed, turns: Vec::with_capacity(lines), years: Vec::with_capacity(lines) }
    }

    /// Takes the lines by their numbers.
    pub fn push(&mut self, dating: Dating) {
        self.turns.extend(self.turn(&dating));
        self.years.push(dating.date.map_or(0, Date::year));
    }

    fn turn(&self, &Dating { date, time, lot }: &Dating) -> Option<Turn> {
        let at = |date, time| Turn {
            moment: Facts { date, time, ..Facts::default() }.moment(),
            luck: 0,
            line: self.years.len() as u32,
            is_placed: true,
        };
        Some(match self.order {
            Order::Input => at(None, None),
            _ if date?.day().is_some() => at(date, time),
            Order::Date => Turn { is_placed: false, ..at(date, time) },
            Order::Year => {
                let luck = mix(mix(self.seed) ^ u64::from(lot));
                Turn { luck, ..at(random_day(date?, luck), None) }
            }
        })
    }

    pub fn finish(mut self) -> Timeline {
        self.turns.par_sort_unstable();
        let mut ranks = vec![NO_RANK; self.years.len()];
        let mut placed = Vec::with_capacity(self.turns.len());
        for (rank, turn) in (0..).zip(&self.turns) {
            ranks[turn.line as usize] = rank;
            placed.extend(turn.is_placed.then_some(turn.line));
        }
        Timeline { placed, ranks, years: self.years }
    }
}

pub(super) struct Timeline {
    /// The lines that the tree takes, earliest first.
    pub placed: Vec<u32>,
    /// Of each line, among all that can precede or follow those.
    ranks: Vec<u32>,
    /// Of each line, or 0.
    years: Vec<u16>,
}

impl Timeline {
    pub fn lines(&self) -> usize {
        self.ranks.len()
    }

    pub fn rank(&self, line: u32) -> Option<u32> {
        Some(self.ranks[line as usize]).filter(|&rank| rank != NO_RANK)
    }

    pub fn year(&self, line: u32) -> Option<u16> {
        Some(self.years[line as usize]).filter(|&year| year > 0)
    }

    pub fn has_dates(&self) -> bool {
        self.years.iter().any(|&year| year > 0)
    }

    /// The tree of the placed lines, out of that of all.
    pub fn placed_of<'a>(&self, tree: Cow<'a, Tree>) -> Cow<'a, Tree> {
        if self.placed.len() == self.lines() {
            return tree;
        }
        let mut is_placed = vec![false; self.lines()];
        self.placed.iter().for_each(|&line| is_placed[line as usize] = true);
        Cow::Owned(tree.subset(|line| is_placed[line as usize]))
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
