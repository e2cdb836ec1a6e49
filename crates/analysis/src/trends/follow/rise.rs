//! When the main rise of something began, and with whose games. This goes by years and by single
//! games, so it is the same for any length of period.

use moveweave_numerics::Proportion;
use moveweave_numerics::fit::Trial;
use moveweave_store::{GameId, PerGame, Selection, TextId};

use super::Use;
use super::adopters::in_order;
use super::curve::{estimate, share};
use crate::trends::GamesByPeriod;

/// A year with fewer games says nothing of a rise.
const FEWEST_GAMES: usize = 20;
/// A rise has not begun while the share is within this part of its way.
const FOOT: f64 = 0.1;
/// The share before a rise is that of so many years.
const YEARS_BEFORE: usize = 3;
/// First uses are named only if the peak is so many times the share before.
const LEAST_GROWTH: f64 = 5.0;
/// The uses belong to the rise from when they stay at so many times the share before.
const TIMES_THE_OLD_SHARE: f64 = 2.0;
/// The first uses must lie within so many years, counted from the last one before the rise.
const EARLY_YEARS: usize = 2;
const PLAYERS_NAMED: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// The highest year is clearly above an earlier one.
    Rose(Rise),
    /// The highest year is clearly above only later ones.
    Fell,
    Unclear,
}

/// Years are known by their places in the calendar.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rise {
    /// The last year before the share left its foot.
    start: usize,
    peak: usize,
    before: Proportion,
    at_the_peak: f64,
}

/// A player's first game with something in its rise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FirstUse {
    pub player: TextId,
    pub game: GameId,
}

impl Direction {
    /// `trials` has those of each year.
    pub fn of(trials: &[Vec<Trial>]) -> Self {
        let years = trials.iter().enumerate().filter(|(_, games)| games.len() >= FEWEST_GAMES);
        let years = years.filter_map(|(year, games)| Some((year, estimate(games)?)));
        let years = Vec::from_iter(years.filter(|(_, share)| share.has_interval()));
        let highest = years.iter().max_by(|a, b| a.1.low.total_cmp(&b.1.low));
        let Some(&(peak, top)) = highest else { return Self::Unclear };

        let clearly_lower = years.iter().filter(|(_, share)| share.high < top.low);
        let earlier = clearly_lower.clone().filter(|&&(year, _)| year < peak);
        let Some((_, bottom)) = earlier.min_by(|a, b| a.1.high.total_cmp(&b.1.high)) else {
            return if clearly_lower.count() > 0 { Self::Fell } else { Self::Unclear };
        };
        let foot = bottom.value + FOOT * (top.value - bottom.value);
        let at_the_foot = years.iter().rfind(|&&(year, share)| year < peak && share.value <= foot);
        at_the_foot.map_or(Self::Unclear, |&(start, _)| {
            let before = trials[..=start].iter().rev().take(YEARS_BEFORE);
            let before = before.map(|games| share(games)).sum();
            Self::Rose(Rise { start, peak, before, at_the_peak: top.value })
        })
    }

    pub fn rise(self) -> Option<Rise> {
        match self {
            Self::Rose(rise) => Some(rise),
            Self::Fell | Self::Unclear => None,
        }
    }
}

impl Rise {
    /// Returns the year of its start, unless that is the first with games.
    pub fn year_after_earlier_games(self, years: &GamesByPeriod) -> Option<u16> {
        (self.start > 0).then(|| years.periods[self.start].middle() as u16)
    }

    /// Returns the first players after the last point at which the uses so far fell furthest behind
    /// twice their old share. That is the start that a cumulative sum chart finds (Page).
    pub fn first_uses(
        self,
        selection: &Selection,
        years: &GamesByPeriod,
        uses: &PerGame<Use>,
    ) -> Vec<FirstUse> {
        if self.at_the_peak < LEAST_GROWTH * self.before.value() {
            return Vec::new();
        }
        let games = years.games[self.start..=self.peak].iter();
        let games = Vec::from_iter(games.flat_map(|games| in_order(selection, games)));
        let bar = TIMES_THE_OLD_SHARE * self.before.value();
        let (mut sum, mut least, mut first) = (0.0, 0.0, 0);
        for (place, &(_, game)) in games.iter().enumerate() {
            sum += f64::from(uses[game].is_met) - bar;
            if sum <= least {
                (least, first) = (sum, place + 1);
            }
        }

        // A rise that takes years to leave its old share has no first games.
        let early: usize = years.games[self.start..].iter().take(EARLY_YEARS).map(Vec::len).sum();
        if first >= early {
            return Vec::new();
        }

        let mut first_uses = Vec::<FirstUse>::new();
        for &(_, game) in &games[first..] {
            let sides = selection.game(game).player_ids().into_iter().zip(uses[game].by);
            for player in sides.filter_map(|(player, has_played)| player.filter(|_| has_played)) {
                if first_uses.len() < PLAYERS_NAMED
                    && first_uses.iter().all(|it| it.player != player)
                {
                    first_uses.push(FirstUse { player, game });
                }
            }
        }
        first_uses
    }
}
