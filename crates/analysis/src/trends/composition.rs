//! The players and events of each period. A change in them can look like a change of play.

use foldhash::HashMap;
use moveweave_numerics::{Proportion, effective_number};
use moveweave_store::{GameId, Selection, StoredPlayerId, StrengthLevel};

#[derive(Debug, Clone, PartialEq)]
pub struct PeriodPlayersAndEvents {
    pub players: usize,
    /// The number of equally busy players that would give the same concentration, or NaN if no
    /// player is named.
    pub effective_players: f64,
    /// The share of named sides whose player has no game in the previous period, if there is one.
    pub newcomers: Proportion,
    /// The median level of the sides whose level is known.
    pub median_level: Option<StrengthLevel>,
    pub events: usize,
    /// The event with the most games.
    pub main_event: Option<(String, Proportion)>,
    pub handicap: Proportion,
}

/// The number of games of each player in one period.
pub(crate) struct GamesPerPlayer(HashMap<StoredPlayerId, u64>);

impl GamesPerPlayer {
    pub fn of(selection: &Selection, games: &[GameId]) -> Self {
        let mut by_player = HashMap::default();
        for player in games.iter().flat_map(|&game| selection.game(game).player_ids()).flatten() {
            *by_player.entry(player).or_default() += 1;
        }
        Self(by_player)
    }

    pub fn has(&self, player: StoredPlayerId) -> bool {
        self.0.contains_key(&player)
    }

    fn newcomers_since(&self, earlier: &Self) -> Proportion {
        let is_new = |player| u64::from(!earlier.has(player));
        self.0.iter().map(|(&player, &of)| Proportion { count: of * is_new(player), of }).sum()
    }
}

impl PeriodPlayersAndEvents {
    /// Describes a period, given the players of that period and of the previous one.
    pub(crate) fn new(
        selection: &Selection,
        games: &[GameId],
        players: &GamesPerPlayer,
        earlier: Option<&GamesPerPlayer>,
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
            players: players.0.len(),
            effective_players: effective_number(players.0.values().map(|&games| games as f64)),
            newcomers: earlier.map(|earlier| players.newcomers_since(earlier)).unwrap_or_default(),
            median_level: (!levels.is_empty()).then(|| *levels.select_nth_unstable(middle).1),
            events: events.len(),
            main_event: main_event
                .map(|(&name, &count)| (name.into(), Proportion { count, of: games.len() as u64 })),
            handicap,
        }
    }
}
