//! Who is in a database.

mod suggest;

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use moveweave_rules::names::Stem;
use moveweave_rules::{Color, Date, Game, GameHeaders, Rank, Winner};

use crate::copies::RenamedCopy;
use crate::name_pool::{Names, Pairing, PlayerId};

pub use self::suggest::{AliasEvidence, AliasSuggestion};

#[derive(Debug, Clone, PartialEq)]
pub struct PlayerStatistics {
    pub name: Arc<str>,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The first and the last.
    pub dates: Option<(Date, Date)>,
    pub best_rank: Option<Rank>,
    pub best_elo: Option<u16>,
}

impl PlayerStatistics {
    fn named(name: Arc<str>) -> Self {
        Self {
            name,
            games: 0,
            wins: 0,
            draws: 0,
            losses: 0,
            dates: None,
            best_rank: None,
            best_elo: None,
        }
    }

    /// Points a finished game, a draw being half.
    pub fn score(&self) -> Option<f64> {
        let finished = self.wins + self.draws + self.losses;
        (finished > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / finished as f64)
    }

    fn add(&mut self, facts: &GameHeaders, side: Color) {
        self.games += 1;
        match facts.winner.map(Winner::color) {
            Some(Some(winner)) if winner == side => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
            Some(None) => self.draws += 1,
            None => {}
        }
        if let Some(date) = facts.date {
            let (first, last) = self.dates.unwrap_or((date, date));
            self.dates = Some((first.min(date), last.max(date)));
        }
        self.best_rank = self.best_rank.max(facts.ranks[side as usize]);
        self.best_elo = self.best_elo.max(facts.elos[side as usize]);
    }
}

/// Two different players, the lower number first.
type Couple = [PlayerId; 2];

fn couple(one: PlayerId, other: PlayerId) -> Couple {
    [one.min(other), one.max(other)]
}

/// Counts the games that it is shown, in input order.
#[derive(Debug, Default)]
pub struct PlayerCounter {
    names: Names,
    /// By [`PlayerId`]. A name that only repeats have is here too, without games.
    players: Vec<PlayerStatistics>,
    opponents: HashSet<Couple>,
    /// How many copies have one of the names where their original has the other.
    exchanged: HashMap<Couple, u64>,
    pub games: u64,
    /// Those that lack a name.
    pub unnamed: u64,
}

impl PlayerCounter {
    pub fn add(&mut self, game: &Game) {
        let pairing = self.meet(game.players());
        self.games += 1;
        self.unnamed += u64::from(pairing.contains(&None));
        // Who plays both sides has one game, and neither wins nor loses it.
        if let [Some(black), Some(white)] = pairing
            && black == white
        {
            let facts = GameHeaders { winner: None, ..game.facts };
            return self.players[black as usize].add(&facts, Color::Black);
        }
        for (id, &side) in pairing.into_iter().zip(Color::ALL) {
            if let Some(id) = id {
                self.players[id as usize].add(&game.facts, side);
            }
        }
    }

    /// Notes a copy that has other names than its game, which suggests that they are aliases.
    pub fn add_renamed(&mut self, copy: &RenamedCopy) {
        let [names, kept_names] =
            [&copy.names, &copy.kept_names].map(|names| names.each_ref().map(Option::as_deref));
        let [players, kept_players] = [names, kept_names].map(|names| self.meet(names));
        for side in 0..2 {
            let has_same_stem = names[side].map(Stem::of) == kept_names[side].map(Stem::of);
            // Where the day differs too, one of the records has the header of another game.
            if let Some((one, other)) = players[side].zip(kept_players[side])
                && one != other
                && (has_same_stem || copy.may_share_their_day)
            {
                *self.exchanged.entry(couple(one, other)).or_default() += copy.records;
            }
        }
    }

    /// Numbers the players of a record, and notes that they are opponents.
    fn meet(&mut self, players: [Option<&str>; 2]) -> Pairing {
        let pairing = self.names.pairing(players);
        for id in pairing.into_iter().flatten() {
            if id as usize == self.players.len() {
                self.players.push(PlayerStatistics::named(self.names.name(id).clone()));
            }
        }
        if let [Some(black), Some(white)] = pairing {
            self.opponents.insert(couple(black, white));
        }
        pairing
    }

    /// The busiest first, and equally busy ones by name.
    pub fn players(&self) -> Vec<PlayerStatistics> {
        let mut players: Vec<_> = self.players.iter().filter(|p| p.games > 0).cloned().collect();
        players.sort_by_cached_key(|player| (Reverse(player.games), player.name.clone()));
        players
    }
}
