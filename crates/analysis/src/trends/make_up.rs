//! Whose games a period has. A change of these looks like a change of play.

use foldhash::HashMap;
use moveweave_numerics::{Proportion, effective_number};
use moveweave_store::{GameId, Selection, StrengthLevel, TextId};
use rayon::prelude::*;

use crate::trends::GamesByPeriod;

#[derive(Debug, Clone, PartialEq)]
pub struct Composition {
    pub players: usize,
    /// How many equally busy players would weigh as they do. NaN without names.
    pub effective_players: f64,
    /// The named sides whose player has no game in the period before. The first has none.
    pub newcomers: Proportion,
    /// Of the sides that have one.
    pub median_level: Option<StrengthLevel>,
    pub events: usize,
    /// The event with the most games.
    pub main_event: Option<(String, Proportion)>,
    pub handicap: Proportion,
}

/// The players of some games, and how many of those each has.
pub(crate) struct Attendance(HashMap<TextId, u64>);

impl Attendance {
    pub fn of_each_period(selection: &Selection, calendar: &GamesByPeriod) -> Vec<Self> {
        calendar.games.par_iter().map(|games| Self::of(selection, games)).collect()
    }

    fn of(selection: &Selection, games: &[GameId]) -> Self {
        let mut by_player = HashMap::default();
        for player in games.iter().flat_map(|&game| selection.game(game).player_ids()).flatten() {
            *by_player.entry(player).or_default() += 1;
        }
        Self(by_player)
    }

    pub fn has(&self, player: TextId) -> bool {
        self.0.contains_key(&player)
    }

    fn newcomers_since(&self, earlier: &Self) -> Proportion {
        let is_new = |player| u64::from(!earlier.has(player));
        self.0.iter().map(|(&player, &of)| Proportion { count: of * is_new(player), of }).sum()
    }
}

impl Composition {
    pub(crate) fn of_each_period(
        selection: &Selection,
        calendar: &GamesByPeriod,
        present: &[Attendance],
    ) -> Vec<Self> {
        let make_ups = calendar.games.par_iter().enumerate().map(|(place, games)| {
            let earlier = place.checked_sub(1).map(|before| &present[before]);
            Self::new(selection, games, &present[place], earlier)
        });
        make_ups.collect()
    }

    fn new(
        selection: &Selection,
        games: &[GameId],
        present: &Attendance,
        earlier: Option<&Attendance>,
    ) -> Self {
        let mut levels = Vec::new();
        let mut events = HashMap::<&str, u64>::default();
        let mut handicap = Proportion::default();
        for game in games.iter().map(|&game| selection.game(game)) {
            levels.extend(StrengthLevel::of_players(&game.facts()).into_iter().flatten());
            if let Some(event) = game.event_name() {
                *events.entry(event).or_default() += 1;
            }
            handicap += Proportion::one(game.facts().handicap > 0);
        }

        let middle = levels.len() / 2;
        let main_event = events.iter().max_by(|a, b| a.1.cmp(b.1).then(b.0.cmp(a.0)));
        Self {
            players: present.0.len(),
            effective_players: effective_number(present.0.values().map(|&games| games as f64)),
            newcomers: earlier.map(|earlier| present.newcomers_since(earlier)).unwrap_or_default(),
            median_level: (!levels.is_empty()).then(|| *levels.select_nth_unstable(middle).1),
            events: events.len(),
            main_event: main_event
                .map(|(&name, &count)| (name.into(), Proportion { count, of: games.len() as u64 })),
            handicap,
        }
    }
}
