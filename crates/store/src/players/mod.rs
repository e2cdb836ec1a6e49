//! Lists the players of a database with their statistics, and suggests aliases.

mod suggest;

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use moveweave_rules::names::PlayerNamePrefix;
use moveweave_rules::{Color, Date, Game, GameHeaders, GoRank, Winner};

use crate::copies::DuplicateNameMismatch;
use crate::player_names::{PlayerId, PlayerNameInterner, PlayersByColor};

pub use self::suggest::{AliasEvidence, AliasSuggestion};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PlayerStatistics {
    pub name: Arc<str>,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// The dates of the player's first and last games.
    pub dates: Option<(Date, Date)>,
    pub best_rank: Option<GoRank>,
    pub best_elo: Option<u16>,
}

impl PlayerStatistics {
    /// Returns the player's average points in finished games, where a draw is half a point.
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

/// The ids of two players, with the lower id first.
type PlayerPair = [PlayerId; 2];

fn player_pair(one: PlayerId, other: PlayerId) -> PlayerPair {
    [one.min(other), one.max(other)]
}

/// Collects the statistics of each player from games that are added in input order.
#[derive(Debug, Default)]
pub struct PlayerStatisticsBuilder {
    names: PlayerNameInterner,
    /// The statistics by [`PlayerId`]. A name that occurs only in duplicates has no games.
    players: Vec<PlayerStatistics>,
    opponents: HashSet<PlayerPair>,
    /// For each pair of names, the number of copies that have one where the original has the other.
    renamed_copies: HashMap<PlayerPair, u64>,
    pub games: u64,
    /// The number of games that lack a player's name.
    pub unnamed: u64,
}

impl PlayerStatisticsBuilder {
    pub fn add(&mut self, game: &Game) {
        let ids = self.register(game.players());
        self.games += 1;
        self.unnamed += u64::from(ids.contains(&None));
        // A player who has both colours gets one game, and neither wins nor loses it.
        if let [Some(black), Some(white)] = ids
            && black == white
        {
            let facts = GameHeaders { winner: None, ..game.facts };
            return self.players[black as usize].add(&facts, Color::Black);
        }
        for (id, &side) in ids.into_iter().zip(Color::ALL) {
            if let Some(id) = id {
                self.players[id as usize].add(&game.facts, side);
            }
        }
    }

    /// Notes a copy that has other names than its game, which suggests that they are aliases.
    pub fn add_renamed(&mut self, copy: &DuplicateNameMismatch) {
        let [names, kept_names] =
            [&copy.names, &copy.kept_names].map(|names| names.each_ref().map(Option::as_deref));
        let [players, kept_players] = [names, kept_names].map(|names| self.register(names));
        for side in 0..2 {
            let has_same_stem =
                names[side].map(PlayerNamePrefix::of) == kept_names[side].map(PlayerNamePrefix::of);
            // Where the day differs too, one of the records has the header of another game.
            if let Some((one, other)) = players[side].zip(kept_players[side])
                && one != other
                && (has_same_stem || copy.may_share_their_day)
            {
                *self.renamed_copies.entry(player_pair(one, other)).or_default() += copy.records;
            }
        }
    }

    /// Numbers the players of a record, and notes that they are opponents.
    fn register(&mut self, players: [Option<&str>; 2]) -> PlayersByColor {
        let ids = self.names.ids_of(players);
        for id in ids.into_iter().flatten() {
            if id as usize == self.players.len() {
                let name = self.names.name(id).clone();
                self.players.push(PlayerStatistics { name, ..PlayerStatistics::default() });
            }
        }
        if let [Some(black), Some(white)] = ids {
            self.opponents.insert(player_pair(black, white));
        }
        ids
    }

    /// Returns the players with most games first, and then by name.
    pub fn players(&self) -> Vec<PlayerStatistics> {
        let mut players: Vec<_> = self.players.iter().filter(|p| p.games > 0).cloned().collect();
        players.sort_by_cached_key(|player| (Reverse(player.games), player.name.clone()));
        players
    }
}
