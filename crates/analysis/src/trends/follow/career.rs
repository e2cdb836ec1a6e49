//! One player's games in order, and the use from which something was their habit.

use moveweave_numerics::Proportion;
use moveweave_rules::Date;
use moveweave_store::{GameId, StrengthLevel};

use crate::trends::BeforeAfter;

/// A habit starts with a use that so many more follow within a year.
const FOLLOWING_USES: usize = 2;
/// A guest's only few games show none.
const FEWEST_GAMES_AFTER: u64 = 10;
/// The deviance that a rise needs. The best of a career's splits seldom has this by chance.
const LEAST_EVIDENCE: f64 = 12.0;
/// An earlier rise than the clearest needs more, as a false one would head the leaders.
const LEAST_EVIDENCE_EARLIER: f64 = 24.0;
/// Splits with this much less than the best make the 95% set for the place of a change. It is
/// -2 ln(1 - sqrt 0.95), and not the limit of chi-square, as the likelihood there is not smooth.
const SLACK: f64 = 7.35;
/// A player is taken to have started with so many games at the share of all players so far, so that
/// a newcomer can lead too.
const GAMES_OF_THE_FIELD: u64 = 50;

/// One side of one game.
#[derive(Clone, Copy)]
pub struct Seat {
    pub game: GameId,
    pub level: Option<StrengthLevel>,
    pub date: Date,
    pub has_played: bool,
    /// How often all players met the condition in this year and the last, up to this game.
    pub field: Proportion,
}

/// When a habit can have begun.
#[derive(Clone, Copy)]
pub struct HabitStart {
    /// The date of the last game that was surely before it, or else of the player's first game.
    pub earliest: Date,
    pub latest_use: usize,
}

/// A use is known by its number, from 0.
pub struct Career<'a> {
    seats: &'a [Seat],
    /// The place of each among the seats.
    uses: Vec<usize>,
}

impl<'a> Career<'a> {
    pub fn new(seats: &'a [Seat]) -> Self {
        Self { seats, uses: (0..seats.len()).filter(|&place| seats[place].has_played).collect() }
    }

    pub fn uses(&self) -> usize {
        self.uses.len()
    }

    pub fn seat(&self, number: usize) -> Seat {
        self.seats[self.uses[number]]
    }

    /// Its share before this use, and from it on.
    pub fn split_at(&self, number: usize) -> BeforeAfter<Proportion> {
        self.split_before(self.uses[number])
    }

    fn split_before(&self, place: usize) -> BeforeAfter<Proportion> {
        let uses = self.uses.partition_point(|&used| used < place);
        let before = Proportion { count: uses as u64, of: place as u64 };
        let all = Proportion { count: self.uses.len() as u64, of: self.seats.len() as u64 };
        BeforeAfter { before, after: all - before }
    }

    pub fn first_habit(&self) -> Option<HabitStart> {
        self.habit_since(0)
    }

    /// Returns a habit which shows in `year` or later. It is an older one if that never lapsed.
    pub fn habit_lasting_into(&self, year: u16) -> Option<HabitStart> {
        let habit = self.habit_since(year)?;
        let older = self.first_habit().filter(|older| older.latest_use < habit.latest_use);
        let older = older.filter(|older| {
            let BeforeAfter { before, after } = self.split_at(habit.latest_use);
            let between = before - self.split_at(older.latest_use).before;
            evidence_of_a_rise(between, after) < LEAST_EVIDENCE
        });
        Some(older.unwrap_or(habit))
    }

    fn habit_since(&self, year: u16) -> Option<HabitStart> {
        let mut habit = self.clearest_rise(year, LEAST_EVIDENCE)?;
        while let Some(earlier) =
            self.before(habit.latest_use).clearest_rise(year, LEAST_EVIDENCE_EARLIER)
        {
            habit = earlier;
        }
        Some(habit)
    }

    fn before(&self, number: usize) -> Self {
        Self::new(&self.seats[..self.uses[number]])
    }

    /// Returns the starts that are about as likely as the best. Leaders go by the latest, or else
    /// the first of many players would be one whose chance use came shortly before their habit.
    fn clearest_rise(&self, year: u16, least_evidence: f64) -> Option<HabitStart> {
        let starts = (0..self.uses().saturating_sub(FOLLOWING_USES)).filter(|&number| {
            let date = self.seat(number).date;
            date.year() >= year && is_within_a_year(date, self.seat(number + FOLLOWING_USES).date)
        });
        let judged: Vec<_> =
            starts.map(|number| (number, self.evidence_at(self.uses[number]))).collect();

        let best = judged.iter().map(|&(_, evidence)| evidence).fold(0.0, f64::max);
        let latest = judged.iter().rfind(|&&(_, evidence)| evidence >= best - SLACK);
        let &(latest_use, _) = latest.filter(|_| best >= least_evidence)?;
        let first = (0..=self.uses[latest_use]).find(|&at| self.evidence_at(at) >= best - SLACK)?;
        Some(HabitStart { earliest: self.seats[first.saturating_sub(1)].date, latest_use })
    }

    /// Returns the evidence that the share is higher from the seat at this place on.
    fn evidence_at(&self, place: usize) -> f64 {
        let BeforeAfter { before, after } = self.split_before(place);
        if before.of > 0 && after.value() <= before.value() {
            return 0.0;
        }
        let field = self.seats[place].field;
        let lent = field.of.min(GAMES_OF_THE_FIELD);
        let lent_uses = (field.count * lent).div_ceil(field.of.max(1));
        evidence_of_a_rise(before + Proportion { count: lent_uses, of: lent }, after)
    }
}

/// How much better two shares explain some games than one does. 0 for a fall.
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
