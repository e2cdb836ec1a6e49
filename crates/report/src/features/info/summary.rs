use std::collections::BTreeMap;

use moveweave_store::GameCountBreakdown;
use serde::Serialize;

/// The selected games, counted by their traits.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InfoSummary {
    /// The number of games for each game, board size and variant.
    pub kinds: Vec<KindCount>,
    /// The date of the earliest game.
    pub first_date: Option<String>,
    /// The date of the latest game.
    pub last_date: Option<String>,
    /// The number of games whose day is known.
    pub full_dates: u64,
    /// The number of games with handicap stones.
    pub handicap_games: u64,
    /// The number of games without a move.
    pub games_without_moves: u64,
    /// The number of games in each year.
    pub years: BTreeMap<u16, u64>,
    /// The number of games for each rank or band of Elo ratings. A game counts for both players.
    pub levels: BTreeMap<String, u64>,
    /// The number of games with each result: `black`, `white` or `draw`.
    pub winners: BTreeMap<String, u64>,
    /// The number of games in each class of time control.
    pub speeds: BTreeMap<String, u64>,
}

/// The number of games of one kind: chess, Chess960, or Go on one board size.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KindCount {
    /// The name of the game: `go` or `chess`.
    pub game: String,
    /// The side of the Go board, or `None` for chess.
    pub size: Option<u8>,
    /// The variant of chess, `standard` or `chess960`, or `None` for Go.
    pub variant: Option<String>,
    /// The number of games of this kind.
    pub games: u64,
}

pub(super) fn summary(overview: &GameCountBreakdown) -> InfoSummary {
    let kinds = overview.kinds.iter().map(|(kind, &games)| KindCount {
        game: kind.game().into(),
        size: kind.size(),
        variant: kind.variant().map(String::from),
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
