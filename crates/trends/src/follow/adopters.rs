//! Each player's first use of something, and the game from which it was a habit.

use foldhash::{HashMap, HashSet};
use moveweave_numerics::Share;
use moveweave_rules::{Color, Date, GameStore, Level, NameId};

use super::Use;
use crate::{Calendar, Spans};

/// A habit starts with a use that so many more follow within a year.
const FOLLOWING_USES: usize = 2;
/// The deviance that a rise needs. The best of a career's splits seldom has this by chance.
const LEAST_EVIDENCE: f64 = 12.0;
/// A split with this much less than the best is about as likely: the 95% limit of chi-square.
const SLACK: f64 = 3.84;
/// A player is taken to have started with so many games at the share of all players so far, so that
/// a newcomer can lead too.
const GAMES_OF_THE_FIELD: u64 = 50;

#[derive(Debug, Clone, PartialEq)]
pub struct Adopter {
    pub player: NameId,
    pub first_game: u32,
    pub last_date: Date,
    /// The game by which their share was clearly higher than before, if it ever was.
    pub habit_from: Option<u32>,
    /// In that game, or else in their first.
    pub level: Option<Level>,
    /// Of their games before that game, or else before their first use, and from it on.
    pub shares: Spans<Share>,
}

/// One side of one game.
#[derive(Clone, Copy)]
struct Seat {
    game: u32,
    level: Option<Level>,
    date: Date,
    has_played: bool,
    /// Its share among all players in this period and the last, up to this game.
    field: Share,
}

impl Adopter {
    /// By first use. A habit from the year `rose_since` on goes before an earlier one.
    pub(super) fn all(
        store: &GameStore,
        calendar: &Calendar,
        uses: &[Use],
        rose_since: Option<u16>,
    ) -> Vec<Self> {
        let mut careers = HashMap::<NameId, Vec<Seat>>::default();
        let mut users = Vec::new();
        let mut has_used = HashSet::default();
        let mut last_period = Share::default();
        for games in &calendar.games {
            let mut this_period = Share::default();
            for (date, game) in in_order(store, games) {
                let field = last_period + this_period;
                for &side in Color::ALL {
                    let has_played = uses[game as usize].by[side as usize];
                    this_period += Share::one(has_played);
                    let Some(player) = store.view(game).player_ids()[side as usize] else {
                        continue;
                    };
                    let level = Level::of_players(store.view(game).facts())[side as usize];
                    let seat = Seat { game, level, date, has_played, field };
                    careers.entry(player).or_default().push(seat);
                    if has_played && has_used.insert(player) {
                        users.push(player);
                    }
                }
            }
            last_period = this_period;
        }
        users
            .into_iter()
            .filter_map(|player| Self::of(player, &careers[&player], rose_since))
            .collect()
    }

    fn of(player: NameId, career: &[Seat], rose_since: Option<u16>) -> Option<Self> {
        let uses: Vec<_> = (0..career.len()).filter(|&place| career[place].has_played).collect();
        let first = career[*uses.first()?];
        let all = Share { count: uses.len() as u64, of: career.len() as u64 };
        let split_at = |number: usize| {
            let before = Share { count: number as u64, of: uses[number] as u64 };
            Spans { before, after: all - before }
        };

        let starts = uses.windows(FOLLOWING_USES + 1).enumerate().filter(|(_, run)| {
            is_within_a_year(career[run[0]].date, career[run[FOLLOWING_USES]].date)
        });
        let judged = starts.map(|(number, run)| {
            (number, evidence_of_a_rise(split_at(number), career[run[0]].field))
        });
        let judged: Vec<_> = judged.collect();
        let before_the_rise = judged.partition_point(|&(number, _)| {
            rose_since.is_some_and(|year| career[uses[number]].date.year() < year)
        });
        let habit = habit_among(&judged[before_the_rise..]).or_else(|| habit_among(&judged));

        Some(Self {
            player,
            first_game: first.game,
            last_date: career[*uses.last()?].date,
            habit_from: habit.map(|number| career[uses[number]].game),
            level: career[uses[habit.unwrap_or(0)]].level,
            shares: split_at(habit.unwrap_or(0)),
        })
    }
}

/// Takes uses in order, each with the evidence that a habit starts there. It gives the latest that
/// is about as likely as the best, or else the earliest of many players would be one whose chance
/// use came shortly before their habit.
fn habit_among(starts: &[(usize, f64)]) -> Option<usize> {
    let best = starts.iter().map(|&(_, evidence)| evidence).fold(0.0, f64::max);
    let latest = starts.iter().rfind(|&&(_, evidence)| evidence >= best - SLACK);
    latest.filter(|_| best >= LEAST_EVIDENCE).map(|&(number, _)| number)
}

/// By date, then time, then input.
fn in_order(store: &GameStore, games: &[u32]) -> impl Iterator<Item = (Date, u32)> {
    let moments = games.iter().filter_map(|&game| {
        let facts = store.view(game).facts();
        Some((facts.date?, facts.time, game))
    });
    let mut moments: Vec<_> = moments.collect();
    moments.sort_unstable();
    moments.into_iter().map(|(date, _, game)| (date, game))
}

fn is_within_a_year(earlier: Date, later: Date) -> bool {
    let months = |date: Date| 12 * u32::from(date.year()) + u32::from(date.month().unwrap_or(6));
    months(later) <= months(earlier) + 12
}

/// How much better two shares explain a career than one does. 0 for a fall.
fn evidence_of_a_rise(shares: Spans<Share>, field: Share) -> f64 {
    let lent = field.of.min(GAMES_OF_THE_FIELD);
    let lent_uses = (field.count * lent).div_ceil(field.of.max(1));
    let before = shares.before + Share { count: lent_uses, of: lent };
    if before.of == 0 || shares.after.value() <= before.value() {
        return 0.0;
    }
    let common = (before + shares.after).value();
    before.deviance(common) + shares.after.deviance(common)
}
