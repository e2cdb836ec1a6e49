//! Finds when the main rise of a trend began, and in whose games. The search uses years and single
//! games, so its result does not depend on the length of a period.

use moveweave_numerics::Proportion;
use moveweave_numerics::fit::ClusteredBernoulliTrial;
use moveweave_store::{GameId, Selection, StoredPlayerId, ValuesByGame};

use super::adopters::in_order;
use super::condition::TrendUseInGame;
use super::curve::{estimate, share};
use crate::trends::GamesByPeriod;

/// The number of games that a year needs to count as evidence of a rise.
const FEWEST_GAMES: usize = 20;
/// A rise has not begun until the share has covered this fraction of the way to its peak.
const START_FRACTION: f64 = 0.1;
/// The number of years from which the share before a rise is taken.
const YEARS_BEFORE: usize = 3;
/// First uses are named only if the peak is this many times the share before the rise.
const LEAST_GROWTH: f64 = 5.0;
/// Uses belong to the rise once their rate stays at this many times the share before it.
const TIMES_THE_OLD_SHARE: f64 = 2.0;
/// The first uses must lie within this many years, counted from the last year before the rise.
const EARLY_YEARS: usize = 2;
const PLAYERS_NAMED: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum TrendDirection {
    /// The highest year is clearly above an earlier one.
    Rose(MainPopularityRise),
    /// The highest year is clearly above only later ones.
    Fell,
    Unclear,
}

/// The main rise of a trend. Years are given as indices into the calendar.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct MainPopularityRise {
    /// The last year before the share began to rise.
    start: usize,
    peak: usize,
    before: Proportion,
    at_the_peak: f64,
}

/// A player's first game with a trend during its main rise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlayerFirstTrendUse {
    pub player: StoredPlayerId,
    pub game: GameId,
}

impl TrendDirection {
    /// Finds the direction of a trend from the trials of each year.
    pub fn of(trials: &[Vec<ClusteredBernoulliTrial>]) -> Self {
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
        let start_share = bottom.value + START_FRACTION * (top.value - bottom.value);
        let last_low_year =
            years.iter().rfind(|&&(year, share)| year < peak && share.value <= start_share);
        last_low_year.map_or(Self::Unclear, |&(start, _)| {
            let before = trials[..=start].iter().rev().take(YEARS_BEFORE);
            let before = before.map(|games| share(games)).sum();
            Self::Rose(MainPopularityRise { start, peak, before, at_the_peak: top.value })
        })
    }
}

impl MainPopularityRise {
    /// Returns the year in which the rise starts, unless that is the first year with games.
    pub fn year_after_earlier_games(self, years: &GamesByPeriod) -> Option<u16> {
        (self.start > 0).then(|| years.periods[self.start].middle() as u16)
    }

    /// Returns the first players of the rise. Its start is the last point at which the uses so far
    /// were furthest behind twice their old share, as in Page's cumulative sum chart.
    pub fn first_uses(
        self,
        selection: &Selection,
        years: &GamesByPeriod,
        uses: &ValuesByGame<TrendUseInGame>,
    ) -> Vec<PlayerFirstTrendUse> {
        if self.at_the_peak < LEAST_GROWTH * self.before.value() {
            return Vec::new();
        }
        let games = years.games[self.start..=self.peak].iter();
        let games = Vec::from_iter(games.flat_map(|games| in_order(selection, games)));
        let bar = TIMES_THE_OLD_SHARE * self.before.value();
        let (mut sum, mut least, mut first) = (0.0, 0.0, 0);
        for (index, &(_, game)) in games.iter().enumerate() {
            sum += f64::from(uses[game].is_met) - bar;
            if sum <= least {
                (least, first) = (sum, index + 1);
            }
        }

        // A rise that takes years to leave its old share has no first games.
        let early: usize = years.games[self.start..].iter().take(EARLY_YEARS).map(Vec::len).sum();
        if first >= early {
            return Vec::new();
        }

        let mut first_uses = Vec::<PlayerFirstTrendUse>::new();
        for &(_, game) in &games[first..] {
            let sides = selection.game(game).player_ids().into_iter().zip(uses[game].by);
            for player in sides.filter_map(|(player, has_played)| player.filter(|_| has_played)) {
                if first_uses.len() < PLAYERS_NAMED
                    && first_uses.iter().all(|it| it.player != player)
                {
                    first_uses.push(PlayerFirstTrendUse { player, game });
                }
            }
        }
        first_uses
    }
}
