//! Finds the point in one player's games from which a trend was their habit.

use moveweave_numerics::Proportion;
use moveweave_rules::Date;
use moveweave_store::{GameId, StrengthLevel};

use crate::trends::BeforeAfter;

/// A habit starts with a use that this many more uses follow within a year.
const FOLLOWING_USES: usize = 2;
/// The number of games needed from the start of a habit on. A guest's few games show no habit.
const FEWEST_GAMES_AFTER: u64 = 10;
/// The deviance that a rise needs. The best of a career's splits seldom has this by chance.
const LEAST_EVIDENCE: f64 = 12.0;
/// The deviance that a rise before the clearest one needs. A false one would head the leaders.
const LEAST_EVIDENCE_EARLIER: f64 = 24.0;
/// The splits whose deviance is within this of the best form the 95% set for the change point. The
/// value is -2 ln(1 - sqrt 0.95), not chi-square's limit, as the likelihood is not smooth.
const DEVIANCE_MARGIN: f64 = 7.35;
/// Each career is taken to start with this many games at the share of all players so far, so that a
/// newcomer can lead too.
const PRIOR_GAMES: u64 = 50;

/// One game of a player's career.
#[derive(Clone, Copy)]
pub struct CareerGame {
    pub game: GameId,
    pub level: Option<StrengthLevel>,
    pub date: Date,
    pub has_played: bool,
    /// How often all players met the condition in this year and the last, up to this game.
    pub overall_share: Proportion,
}

/// The range in which a habit can have begun.
#[derive(Clone, Copy)]
pub struct TrendAdoptionBounds {
    /// The date of the last game that was certainly before the habit, or else of the first game.
    pub earliest: Date,
    pub latest_use: usize,
}

/// One player's games in order of time. The uses of the trend in them are numbered from 0.
pub struct PlayerCareer<'a> {
    games: &'a [CareerGame],
    /// The index in `games` of each use.
    uses: Vec<usize>,
}

impl<'a> PlayerCareer<'a> {
    pub fn new(games: &'a [CareerGame]) -> Self {
        Self { games, uses: (0..games.len()).filter(|&index| games[index].has_played).collect() }
    }

    pub fn uses(&self) -> usize {
        self.uses.len()
    }

    pub fn game_of_use(&self, number: usize) -> CareerGame {
        self.games[self.uses[number]]
    }

    /// Returns the trend's share of the games before this use, and from this use on.
    pub fn split_at(&self, number: usize) -> BeforeAfter<Proportion> {
        self.split_before(self.uses[number])
    }

    fn split_before(&self, index: usize) -> BeforeAfter<Proportion> {
        let uses = self.uses.partition_point(|&used| used < index);
        let before = Proportion { count: uses as u64, of: index as u64 };
        let all = Proportion { count: self.uses.len() as u64, of: self.games.len() as u64 };
        BeforeAfter { before, after: all - before }
    }

    /// Returns a habit that shows in `year` or later, or an older one if that never lapsed.
    pub fn habit_lasting_into(&self, year: u16) -> Option<TrendAdoptionBounds> {
        let habit = self.habit_since(year)?;
        let older = self.habit_since(0).filter(|older| older.latest_use < habit.latest_use);
        let older = older.filter(|older| {
            let BeforeAfter { before, after } = self.split_at(habit.latest_use);
            let between = before - self.split_at(older.latest_use).before;
            evidence_of_a_rise(between, after) < LEAST_EVIDENCE
        });
        Some(older.unwrap_or(habit))
    }

    /// Returns the first habit that begins in `year` or later.
    pub fn habit_since(&self, year: u16) -> Option<TrendAdoptionBounds> {
        let mut habit = self.clearest_rise(year, LEAST_EVIDENCE)?;
        while let Some(earlier) =
            self.before(habit.latest_use).clearest_rise(year, LEAST_EVIDENCE_EARLIER)
        {
            habit = earlier;
        }
        Some(habit)
    }

    fn before(&self, number: usize) -> Self {
        Self::new(&self.games[..self.uses[number]])
    }

    /// Returns the starts that are about as likely as the best. Leaders are ranked by the latest,
    /// or else the first of many players would be one with a chance use shortly before the habit.
    fn clearest_rise(&self, year: u16, least_evidence: f64) -> Option<TrendAdoptionBounds> {
        let starts = (0..self.uses().saturating_sub(FOLLOWING_USES)).filter(|&number| {
            let date = self.game_of_use(number).date;
            date.year() >= year
                && is_within_a_year(date, self.game_of_use(number + FOLLOWING_USES).date)
        });
        let judged: Vec<_> =
            starts.map(|number| (number, self.evidence_at(self.uses[number]))).collect();

        let best = judged.iter().map(|&(_, evidence)| evidence).fold(0.0, f64::max);
        let latest = judged.iter().rfind(|&&(_, evidence)| evidence >= best - DEVIANCE_MARGIN);
        let &(latest_use, _) = latest.filter(|_| best >= least_evidence)?;
        let first = (0..=self.uses[latest_use])
            .find(|&at| self.evidence_at(at) >= best - DEVIANCE_MARGIN)?;
        Some(TrendAdoptionBounds { earliest: self.games[first.saturating_sub(1)].date, latest_use })
    }

    /// Returns the evidence that the share is higher from the game at this index on.
    fn evidence_at(&self, index: usize) -> f64 {
        let BeforeAfter { before, after } = self.split_before(index);
        if before.of > 0 && after.value() <= before.value() {
            return 0.0;
        }
        let overall_share = self.games[index].overall_share;
        let prior_games = overall_share.of.min(PRIOR_GAMES);
        let prior_uses = (overall_share.count * prior_games).div_ceil(overall_share.of.max(1));
        evidence_of_a_rise(before + Proportion { count: prior_uses, of: prior_games }, after)
    }
}

/// Returns the deviance by which two shares explain the games better than one, or 0 for a fall.
fn evidence_of_a_rise(before: Proportion, after: Proportion) -> f64 {
    if before.of == 0 || after.of < FEWEST_GAMES_AFTER || after.value() <= before.value() {
        return 0.0;
    }
    let common = (before + after).value();
    before.deviance(common) + after.deviance(common)
}

fn is_within_a_year(earlier: Date, later: Date) -> bool {
    let months = |date: Date| 12 * u32::from(date.year()) + u32::from(date.month().unwrap_or(6));
    months(later) <= months(earlier) + 12
}
