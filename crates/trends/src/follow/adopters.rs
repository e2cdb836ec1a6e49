//! Each player's first use of something, and the game from which it was a habit.

use foldhash::{HashMap, HashSet};
use moveweave_numerics::Share;
use moveweave_rules::{Color, Date, GameStore, Level, NameId};

use super::Use;
use super::career::{Career, Seat};
use crate::{Calendar, Spans};

#[derive(Debug, Clone, PartialEq)]
pub struct Adopter {
    pub player: NameId,
    pub first_game: u32,
    pub last_date: Date,
    /// When their share became clearly higher than before, if it ever did.
    pub habit: Option<Habit>,
    /// Whether that habit lasted into the rise.
    pub is_in_the_rise: bool,
    /// In that game, or else in their first.
    pub level: Option<Level>,
    /// Of their games before that game, or else before their first use, and from it on.
    pub shares: Spans<Share>,
}

/// The 95% interval of the date at which a habit began.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Habit {
    pub earliest: Date,
    /// The date of the game by which the player's share was clearly higher.
    pub latest: Date,
}

impl Habit {
    /// Whether it surely began before another.
    pub fn precedes(self, other: Self) -> bool {
        self.latest.last_day() < other.earliest.first_day()
    }
}

impl Adopter {
    /// By first use. A habit that lasted into the year `rose_since` goes before one that lapsed.
    pub(super) fn all(
        store: &GameStore,
        years: &Calendar,
        uses: &[Use],
        rose_since: Option<u16>,
    ) -> Vec<Self> {
        let mut careers = HashMap::<NameId, Vec<Seat>>::default();
        let mut users = Vec::new();
        let mut has_used = HashSet::default();
        let mut last_year = Share::default();
        for games in &years.games {
            let mut this_year = Share::default();
            for (date, game) in in_order(store, games) {
                let field = last_year + this_year;
                for &side in Color::ALL {
                    let has_played = uses[game as usize].by[side as usize];
                    this_year += Share::one(has_played);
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
            last_year = this_year;
        }
        let adopter = |player| Self::of(player, &Career::new(&careers[&player]), rose_since);
        users.into_iter().map(adopter).collect()
    }

    fn of(player: NameId, career: &Career<'_>, rose_since: Option<u16>) -> Self {
        let in_the_rise = career.habit_lasting_into(rose_since.unwrap_or(0));
        let habit = in_the_rise.or_else(|| career.first_habit());
        let first_use = habit.map_or(0, |start| start.latest_use);
        Self {
            player,
            first_game: career.seat(0).game,
            last_date: career.seat(career.uses() - 1).date,
            habit: habit.map(|start| Habit {
                earliest: start.earliest,
                latest: career.seat(first_use).date,
            }),
            is_in_the_rise: in_the_rise.is_some(),
            level: career.seat(first_use).level,
            shares: career.split_at(first_use),
        }
    }
}

/// Returns the dated games by date, then time, then input. A partial date comes after its last day.
pub(super) fn in_order(store: &GameStore, games: &[u32]) -> impl Iterator<Item = (Date, u32)> {
    let moments = games.iter().filter_map(|&game| {
        let facts = store.view(game).facts();
        Some((facts.moment(), game, facts.date?))
    });
    let mut moments: Vec<_> = moments.collect();
    moments.sort_unstable();
    moments.into_iter().map(|(_, game, date)| (date, game))
}
