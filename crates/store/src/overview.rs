//! Summarises a collection of games, in memory that does not grow with the collection.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use moveweave_formats::ReadError;
use moveweave_rules::{Date, GameHeaders, GameKind, GameSpeed, GoRank, Winner};

use crate::{Fold, GameSource, GameView, ReadCounts};

/// A player's strength: a Go rank, or a band of Elo ratings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StrengthLevel {
    Rank(GoRank),
    /// The band's lowest rating.
    Elo(u16),
}

impl StrengthLevel {
    const BAND: u16 = 200;

    /// Returns the level of each player, Black first.
    #[inline]
    pub fn of_players(facts: &GameHeaders) -> [Option<Self>; 2] {
        [0, 1].map(|side| {
            facts.ranks[side]
                .map(Self::Rank)
                .or(facts.elos[side].map(|elo| Self::Elo(elo - elo % Self::BAND)))
        })
    }

    /// Returns the level of a game's players, if both have the same one.
    pub fn of_game(facts: &GameHeaders) -> Option<Self> {
        let [black, white] = Self::of_players(facts);
        black.filter(|_| black == white)
    }

    /// Returns the condition that selects the games of this level.
    pub fn condition(self) -> String {
        match self {
            Self::Rank(rank) => format!("rank={rank}"),
            Self::Elo(low) => format!("elo={low}..{}", low + Self::BAND - 1),
        }
    }
}

impl fmt::Display for StrengthLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rank(rank) => write!(f, "{rank}"),
            Self::Elo(low) => write!(f, "{low}-{}", low + Self::BAND - 1),
        }
    }
}

/// The numbers of games by kind, length, year, level, winner and speed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GameCountBreakdown {
    pub games: u64,
    pub moves: u64,
    pub kinds: BTreeMap<GameKind, u64>,
    pub lengths: BTreeMap<usize, u64>,
    pub years: BTreeMap<u16, u64>,
    pub dates: Option<(Date, Date)>,
    pub full_dates: u64,
    /// The number of players at each level, where each game counts both of its players.
    pub player_levels: BTreeMap<StrengthLevel, u64>,
    pub winners: BTreeMap<Winner, u64>,
    pub speeds: BTreeMap<GameSpeed, u64>,
    pub handicap_games: u64,
}

fn add_counts<K: Ord>(counts: &mut BTreeMap<K, u64>, more: impl IntoIterator<Item = (K, u64)>) {
    more.into_iter().for_each(|(key, games)| *counts.entry(key).or_default() += games);
}

impl GameCountBreakdown {
    pub fn of(games: impl IntoIterator<Item = impl GameView>) -> Self {
        let mut counts = Self::default();
        // Lengths, years and levels have many keys, for which a hash table beats a sorted map.
        let mut lengths = HashMap::default();
        let mut years = HashMap::default();
        let mut player_levels = HashMap::default();
        for game in games {
            let (plies, facts) = (game.plies(), game.facts());
            counts.games += 1;
            counts.moves += plies as u64;
            counts.full_dates += u64::from(facts.date.is_some_and(|date| date.day().is_some()));
            counts.handicap_games += u64::from(facts.handicap > 0);
            counts.widen_dates(facts.date.map(|date| (date, date)));
            add_counts(&mut counts.kinds, [(game.kind(), 1)]);
            add_counts(&mut counts.winners, facts.winner.map(|winner| (winner, 1)));
            add_counts(&mut counts.speeds, facts.speed.map(|speed| (speed, 1)));

            *lengths.entry(plies).or_default() += 1;
            if let Some(date) = facts.date {
                *years.entry(date.year()).or_default() += 1;
            }
            for level in StrengthLevel::of_players(&facts).into_iter().flatten() {
                *player_levels.entry(level).or_default() += 1;
            }
        }
        counts.lengths.extend(lengths);
        counts.years.extend(years);
        counts.player_levels.extend(player_levels);
        counts
    }

    /// Counts all chosen games of a source, without keeping them.
    pub fn read(source: &GameSource) -> Result<(Self, ReadCounts), ReadError> {
        let mut total = Self::default();
        let counts = source.fold(&GameStatisticsFold, &mut |part| {
            total.merge(part);
            Ok(())
        })?;
        Ok((total, counts))
    }

    fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.full_dates += other.full_dates;
        self.handicap_games += other.handicap_games;
        self.widen_dates(other.dates);
        add_counts(&mut self.kinds, other.kinds);
        add_counts(&mut self.lengths, other.lengths);
        add_counts(&mut self.years, other.years);
        add_counts(&mut self.player_levels, other.player_levels);
        add_counts(&mut self.winners, other.winners);
        add_counts(&mut self.speeds, other.speeds);
    }

    fn widen_dates(&mut self, dates: Option<(Date, Date)>) {
        self.dates =
            self.dates.into_iter().chain(dates).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }
}

struct GameStatisticsFold;

impl Fold for GameStatisticsFold {
    type Part = GameCountBreakdown;

    fn part(&self, games: Vec<impl GameView>) -> Self::Part {
        GameCountBreakdown::of(games)
    }
}
