//! Whose games a period has. A change of these looks like a change of play.

use foldhash::HashMap;
use moveweave_numerics::{Share, effective_number};
use moveweave_rules::{GameStore, Level, NameId};
use rayon::prelude::*;

use crate::Calendar;

#[derive(Debug, Clone, PartialEq)]
pub struct MakeUp {
    pub players: usize,
    /// How many equally busy players would weigh as they do. NaN without names.
    pub effective_players: f64,
    /// The named sides whose player has no game in the period before. The first has none.
    pub newcomers: Share,
    /// Of the sides that have one.
    pub median_level: Option<Level>,
    pub events: usize,
    /// The event with the most games.
    pub main_event: Option<(String, Share)>,
    pub handicap: Share,
}

/// The players of some games, and how many of those each has.
pub(crate) struct Attendance(HashMap<NameId, u64>);

impl Attendance {
    pub fn of_each_period(store: &GameStore, calendar: &Calendar) -> Vec<Self> {
        calendar.games.par_iter().map(|games| Self::of(store, games)).collect()
    }

    fn of(store: &GameStore, games: &[u32]) -> Self {
        let mut by_player = HashMap::default();
        for player in games.iter().flat_map(|&game| store.view(game).player_ids()).flatten() {
            *by_player.entry(player).or_default() += 1;
        }
        Self(by_player)
    }

    pub fn has(&self, player: NameId) -> bool {
        self.0.contains_key(&player)
    }

    fn newcomers_since(&self, earlier: &Self) -> Share {
        let is_new = |player| u64::from(!earlier.has(player));
        self.0.iter().map(|(&player, &of)| Share { count: of * is_new(player), of }).sum()
    }
}

impl MakeUp {
    pub(crate) fn of_each_period(
        store: &GameStore,
        calendar: &Calendar,
        present: &[Attendance],
    ) -> Vec<Self> {
        let make_ups = calendar.games.par_iter().enumerate().map(|(place, games)| {
            let earlier = place.checked_sub(1).map(|before| &present[before]);
            Self::new(store, games, &present[place], earlier)
        });
        make_ups.collect()
    }

    fn new(
        store: &GameStore,
        games: &[u32],
        present: &Attendance,
        earlier: Option<&Attendance>,
    ) -> Self {
        let mut levels = Vec::new();
        let mut events = HashMap::<&str, u64>::default();
        let mut handicap = Share::default();
        for game in games.iter().map(|&game| store.view(game)) {
            levels.extend(Level::of_players(game.facts()).into_iter().flatten());
            if let Some(event) = game.event_name() {
                *events.entry(event).or_default() += 1;
            }
            handicap += Share::one(game.facts().handicap > 0);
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
                .map(|(&name, &count)| (name.into(), Share { count, of: games.len() as u64 })),
            handicap,
        }
    }
}
