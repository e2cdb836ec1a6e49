use std::collections::BTreeMap;

use moveweave_store::Overview;
use serde::Serialize;

/// The selected games, counted by their traits.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InfoSummary {
    /// By game and board size.
    pub kinds: Vec<KindCount>,
    /// The earliest date.
    pub first_date: Option<String>,
    /// The latest date.
    pub last_date: Option<String>,
    /// The games whose day is known.
    pub full_dates: u64,
    /// The games with handicap stones.
    pub handicap_games: u64,
    /// The games without a move.
    pub games_without_moves: u64,
    /// By year.
    pub years: BTreeMap<u16, u64>,
    /// By rank or band of Elo ratings. Each game counts for both players.
    pub levels: BTreeMap<String, u64>,
    /// By `black`, `white` and `draw`.
    pub winners: BTreeMap<String, u64>,
    /// By class of time control.
    pub speeds: BTreeMap<String, u64>,
}

/// The games of one kind.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KindCount {
    /// `go` or `chess`.
    pub game: String,
    /// The side of a Go board.
    pub size: Option<u8>,
    /// How many there are.
    pub games: u64,
}

pub fn summary(overview: &Overview) -> InfoSummary {
    let kinds = overview.kinds.iter().map(|(kind, &games)| KindCount {
        game: kind.game().into(),
        size: kind.size(),
        games,
    });
    InfoSummary {
        kinds: kinds.collect(),
        first_date: overview.dates.map(|(first, _)| first.to_string()),
        last_date: overview.dates.map(|(_, last)| last.to_string()),
        full_dates: overview.full_dates,
        handicap_games: overview.handicap_games,
        games_without_moves: overview.lengths.get(&0).copied().unwrap_or(0),
        years: overview.years.clone(),
        levels: by_name(&overview.player_levels),
        winners: by_name(&overview.winners),
        speeds: by_name(&overview.speeds),
    }
}

fn by_name<K: ToString>(counts: &BTreeMap<K, u64>) -> BTreeMap<String, u64> {
    counts.iter().map(|(key, &games)| (key.to_string(), games)).collect()
}
