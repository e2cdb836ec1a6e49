//! Games in the order in which they were played: who brought what, and how each year looked.

use std::collections::{BTreeMap, HashMap};

use moveweave_numerics::random::{generator, mix};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Date, Facts, Move, named_enum};
use moveweave_tree::growth::{Growth, Measures, Novelty};
use rand::seq::SliceRandom;

use crate::Lines;

/// Years with fewer games have no diversity; the others are all sampled down to one size.
const FEWEST_GAMES_A_YEAR: usize = 100;
const DIVERSITY_SAMPLES: usize = 20;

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

/// A game's first move out of the tree of the games before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Innovation {
    pub line: u32,
    pub novelty: Novelty,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Year {
    pub year: u16,
    pub games: usize,
    /// The mean ply of its games' novelties.
    pub novelty_ply: Option<f64>,
    /// The effective number of openings: exp of their entropy.
    pub diversity: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct History {
    pub order: Order,
    pub undated: usize,
    /// The first few, for a drawing.
    pub first_lines: Vec<u32>,
    pub growth: Growth,
    /// Most followed first.
    pub innovations: Vec<Innovation>,
    pub years: Vec<Year>,
    pub diversity_depth: usize,
    pub diversity_sample: usize,
}

impl Lines {
    fn facts(&self, line: u32) -> &Facts {
        &self.store.game(self.games[line as usize]).facts
    }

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
        let moment = |line: u32| {
            let (facts, luck) = (self.facts(line), mix(mix(seed) ^ u64::from(line)));
            match (order, facts.date) {
                (Order::Input, _) => Some((None, None, 0)),
                (_, Some(date)) if date.day().is_some() => Some((Some(date), facts.time, 0)),
                (Order::Year, Some(date)) => Some((random_day(date, luck), None, luck)),
                _ => None,
            }
        };
        let mut moments: Vec<_> =
            (0..self.games.len() as u32).filter_map(|line| Some((moment(line)?, line))).collect();
        moments.sort_unstable();
        moments.into_iter().map(|(_, line)| line).collect()
    }

    pub fn history(
        &self,
        order: Order,
        depth: usize,
        diversity_depth: usize,
        seed: u64,
        progress: &Progress,
    ) -> Result<History, Cancelled> {
        progress.step("growing the tree", 0, None)?;
        let lines = self.in_order(order, seed);
        let (measures, novelties) = Measures::of_games(
            &lines.iter().map(|&line| self.moves(line)).collect::<Vec<_>>(),
            depth,
            progress,
        )?;
        let mut by_year = BTreeMap::<u16, Vec<_>>::new();
        for (&line, &novelty) in lines.iter().zip(&novelties) {
            self.facts(line)
                .date
                .into_iter()
                .for_each(|date| by_year.entry(date.year()).or_default().push((line, novelty)));
        }
        let openings = |games: &[(u32, Option<Novelty>)]| {
            games
                .iter()
                .filter_map(|&(line, _)| self.moves(line).get(..diversity_depth))
                .collect::<Vec<_>>()
        };
        let sizes = by_year.values().map(|games| openings(games).len());
        let diversity_sample = sizes
            .filter(|&games| games >= FEWEST_GAMES_A_YEAR)
            .min()
            .unwrap_or(FEWEST_GAMES_A_YEAR);
        let years = by_year.iter().map(|(&year, games)| {
            let plies: Vec<f64> = games
                .iter()
                .filter_map(|(_, novelty)| Some(f64::from(novelty.as_ref()?.depth + 1)))
                .collect();
            let novelty_ply =
                (!plies.is_empty()).then(|| plies.iter().sum::<f64>() / plies.len() as f64);
            Year {
                year,
                games: games.len(),
                novelty_ply,
                diversity: diversity(
                    openings(games),
                    diversity_sample,
                    mix(seed) ^ u64::from(year),
                ),
            }
        });
        let innovations = most_followed_first(lines.iter().copied(), novelties);
        Ok(History {
            order,
            first_lines: lines.iter().copied().take(40).collect(),
            undated: self.games.len() - lines.len(),
            growth: measures.fitted(),
            innovations,
            years: years.collect(),
            diversity_depth,
            diversity_sample,
        })
    }
}

impl History {
    /// The most followed novelties in positions that many games had reached before. This leaves out
    /// the first games of a database, in which everything is new.
    pub fn influential(&self) -> impl Iterator<Item = &Innovation> {
        let least = (self.growth.measures.games / 1000).clamp(5, 30) as u32;
        self.innovations.iter().filter(move |innovation| {
            innovation.novelty.predecessors >= least && innovation.novelty.followers > 0
        })
    }
}

/// Takes each line's novelty, if it has one.
pub(crate) fn most_followed_first(
    lines: impl Iterator<Item = u32>,
    novelties: Vec<Option<Novelty>>,
) -> Vec<Innovation> {
    let mut innovations: Vec<_> = lines
        .zip(novelties)
        .filter_map(|(line, novelty)| Some(Innovation { line, novelty: novelty? }))
        .collect();
    innovations.sort_by_key(|innovation| std::cmp::Reverse(innovation.novelty.followers));
    innovations
}

fn random_day(period: Date, luck: u64) -> Option<Date> {
    let month = period.month().map_or(1 + (luck % 12) as u32, u32::from);
    let days = Date::new(period.year().into(), month, 0)?.last_day().day()?;
    Date::new(period.year().into(), month, 1 + ((luck >> 32) % u64::from(days)) as u32)
}

/// Entropy grows with the sample, so years are compared on samples of one size.
fn diversity(openings: Vec<&[Move]>, sample: usize, seed: u64) -> Option<f64> {
    // The moves lie all over memory, so they are read once and the samples take their numbers.
    let mut numbers = HashMap::new();
    let number = |opening| {
        let next = numbers.len();
        *numbers.entry(opening).or_insert(next)
    };
    let mut openings: Vec<usize> = openings.into_iter().map(number).collect();
    let (mut rng, mut games) = (generator(seed, 0), vec![0u32; numbers.len()]);
    let is_enough = openings.len() >= sample;
    let draw = |_| {
        let (drawn, _) = openings.partial_shuffle(&mut rng, sample);
        games.fill(0);
        drawn.iter().for_each(|&opening| games[opening] += 1);
        let shares = games.iter().filter(|&&n| n > 0).map(|&n| f64::from(n) / sample as f64);
        shares.map(|share| -share * share.ln()).sum::<f64>().exp()
    };
    is_enough.then(|| (0..DIVERSITY_SAMPLES).map(draw).sum::<f64>() / DIVERSITY_SAMPLES as f64)
}
