//! Finds each player's first use of a trend, and the game from which it was a habit.

use foldhash::{HashMap, HashSet};
use moveweave_numerics::Proportion;
use moveweave_rules::{Color, Date};
use moveweave_store::{GameId, Selection, StoredPlayerId, StrengthLevel, ValuesByGame};

use super::career::{CareerGame, PlayerCareer};
use super::condition::TrendUseInGame;
use crate::trends::{BeforeAfter, GamesByPeriod};

/// A player who has used a trend.
#[derive(Debug, Clone, PartialEq)]
pub struct Adopter {
    pub player: StoredPlayerId,
    pub first_game: GameId,
    pub last_date: Date,
    /// The time at which the player's share became clearly higher than before, if it ever did.
    pub habit: Option<AdoptionDateInterval>,
    /// Whether the habit lasted into the main rise of the trend.
    pub(super) is_in_the_rise: bool,
    /// The player's level at the start of the habit, or else at their first use.
    pub level: Option<StrengthLevel>,
    /// The trend's share of the player's games before and since the habit, or else the first use.
    pub shares: BeforeAfter<Proportion>,
}

/// The 95% interval of the date at which a habit began.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AdoptionDateInterval {
    pub earliest: Date,
    /// The date of the game by which the player's share was clearly higher.
    pub latest: Date,
}

impl AdoptionDateInterval {
    /// Returns whether this habit certainly began before the other.
    pub fn precedes(self, other: Self) -> bool {
        self.latest.last_day() < other.earliest.first_day()
    }
}

impl Adopter {
    /// Returns all adopters in order of first use. If a player had several habits, one that lasted
    /// into the year `rose_since` is preferred.
    pub(super) fn all(
        selection: &Selection,
        years: &GamesByPeriod,
        uses: &ValuesByGame<TrendUseInGame>,
        rose_since: Option<u16>,
    ) -> Vec<Self> {
        let mut careers = HashMap::<StoredPlayerId, Vec<CareerGame>>::default();
        let mut users = Vec::new();
        let mut has_used = HashSet::default();
        let mut last_year = Proportion::default();
        for games in &years.games {
            let mut this_year = Proportion::default();
            for (date, game) in in_order(selection, games) {
                let overall_share = last_year + this_year;
                for &side in Color::ALL {
                    let has_played = uses[game].by[side as usize];
                    this_year += Proportion::one(has_played);
                    let Some(player) = selection.game(game).player_ids()[side as usize] else {
                        continue;
                    };
                    let level =
                        StrengthLevel::of_players(&selection.game(game).facts())[side as usize];
                    let played = CareerGame { game, level, date, has_played, overall_share };
                    careers.entry(player).or_default().push(played);
                    if has_played && has_used.insert(player) {
                        users.push(player);
                    }
                }
            }
            last_year = this_year;
        }
        let adopter = |player| Self::of(player, &PlayerCareer::new(&careers[&player]), rose_since);
        users.into_iter().map(adopter).collect()
    }

    fn of(player: StoredPlayerId, career: &PlayerCareer<'_>, rose_since: Option<u16>) -> Self {
        let in_the_rise = career.habit_lasting_into(rose_since.unwrap_or(0));
        let habit = in_the_rise.or_else(|| career.habit_since(0));
        let first_use = habit.map_or(0, |start| start.latest_use);
        Self {
            player,
            first_game: career.game_of_use(0).game,
            last_date: career.game_of_use(career.uses() - 1).date,
            habit: habit.map(|start| AdoptionDateInterval {
                earliest: start.earliest,
                latest: career.game_of_use(first_use).date,
            }),
            is_in_the_rise: in_the_rise.is_some(),
            level: career.game_of_use(first_use).level,
            shares: career.split_at(first_use),
        }
    }
}

/// Returns the dated games by date, time and input order. A partial date follows its last day.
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
