//! Each player's first use of something, and the game from which it was a habit.

use foldhash::{HashMap, HashSet};
use moveweave_numerics::Proportion;
use moveweave_rules::{Color, Date};
use moveweave_store::{GameId, PerGame, Selection, StrengthLevel, TextId};

use super::Use;
use super::career::{Career, Seat};
use crate::trends::{BeforeAfter, GamesByPeriod};

#[derive(Debug, Clone, PartialEq)]
pub struct Adopter {
    pub player: TextId,
    pub first_game: GameId,
    pub last_date: Date,
    /// When their share became clearly higher than before, if it ever did.
    pub habit: Option<AdoptionInterval>,
    /// Whether that habit lasted into the rise.
    pub is_in_the_rise: bool,
    /// In that game, or else in their first.
    pub level: Option<StrengthLevel>,
    /// Of their games before that game, or else before their first use, and from it on.
    pub shares: BeforeAfter<Proportion>,
}

/// The 95% interval of the date at which a habit began.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AdoptionInterval {
    pub earliest: Date,
    /// The date of the game by which the player's share was clearly higher.
    pub latest: Date,
}

impl AdoptionInterval {
    /// Whether it surely began before another.
    pub fn precedes(self, other: Self) -> bool {
        self.latest.last_day() < other.earliest.first_day()
    }
}

impl Adopter {
    /// By first use. A habit that lasted into the year `rose_since` goes before one that lapsed.
    pub(super) fn all(
        selection: &Selection,
        years: &GamesByPeriod,
        uses: &PerGame<Use>,
        rose_since: Option<u16>,
    ) -> Vec<Self> {
        let mut careers = HashMap::<TextId, Vec<Seat>>::default();
        let mut users = Vec::new();
        let mut has_used = HashSet::default();
        let mut last_year = Proportion::default();
        for games in &years.games {
            let mut this_year = Proportion::default();
            for (date, game) in in_order(selection, games) {
                let field = last_year + this_year;
                for &side in Color::ALL {
                    let has_played = uses[game].by[side as usize];
                    this_year += Proportion::one(has_played);
                    let Some(player) = selection.game(game).player_ids()[side as usize] else {
                        continue;
                    };
                    let level =
                        StrengthLevel::of_players(&selection.game(game).facts())[side as usize];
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

    fn of(player: TextId, career: &Career<'_>, rose_since: Option<u16>) -> Self {
        let in_the_rise = career.habit_lasting_into(rose_since.unwrap_or(0));
        let habit = in_the_rise.or_else(|| career.first_habit());
        let first_use = habit.map_or(0, |start| start.latest_use);
        Self {
            player,
            first_game: career.seat(0).game,
            last_date: career.seat(career.uses() - 1).date,
            habit: habit.map(|start| AdoptionInterval {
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
pub(super) fn in_order(
    selection: &Selection,
    games: &[GameId],
) -> impl Iterator<Item = (Date, GameId)> {
    let moments = games.iter().filter_map(|&game| {
        let facts = selection.game(game).facts();
        Some((facts.moment(), game, facts.date?))
    });
    let mut moments: Vec<_> = moments.collect();
    moments.sort_unstable();
    moments.into_iter().map(|(_, game, date)| (date, game))
}
