//! What a collection of games holds, in memory that does not grow with it.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use moveweave_formats::ReadError;
use moveweave_rules::{Date, GameHeaders, GameKind, Rank, Speed, Winner};

use crate::{Fold, GameSource, GameView, ReadCounts};

/// A player's strength: a Go rank, or a band of Elo ratings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StrengthLevel {
    Rank(Rank),
    /// The band's lowest rating.
    Elo(u16),
}

impl StrengthLevel {
    const BAND: u16 = 200;

    /// The level of each player, in the order of [`moveweave_rules::Color`].
    #[inline]
    pub fn of_players(facts: &GameHeaders) -> [Option<Self>; 2] {
        [0, 1].map(|side| {
            facts.ranks[side]
                .map(Self::Rank)
                .or(facts.elos[side].map(|elo| Self::Elo(elo - elo % Self::BAND)))
        })
    }

    /// The level of a game whose players have the same one.
    pub fn of_game(facts: &GameHeaders) -> Option<Self> {
        let [black, white] = Self::of_players(facts);
        black.filter(|_| black == white)
    }

    /// The condition that selects the games of this level.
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

/// Games counted by each of their traits. Overviews add up.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Overview {
    pub games: u64,
    pub moves: u64,
    pub kinds: BTreeMap<GameKind, u64>,
    pub lengths: BTreeMap<usize, u64>,
    pub years: BTreeMap<u16, u64>,
    pub dates: Option<(Date, Date)>,
    pub full_dates: u64,
    /// Each game counts for both of its players.
    pub player_levels: BTreeMap<StrengthLevel, u64>,
    pub winners: BTreeMap<Winner, u64>,
    pub speeds: BTreeMap<Speed, u64>,
    pub handicap_games: u64,
}

fn count<K: Ord>(counts: &mut BTreeMap<K, u64>, more: impl IntoIterator<Item = (K, u64)>) {
    more.into_iter().for_each(|(key, games)| *counts.entry(key).or_default() += games);
}

impl Overview {
    pub fn of(games: impl IntoIterator<Item = impl GameView>) -> Self {
        let mut counter = OverviewCounter::default();
        games
            .into_iter()
            .for_each(|game| counter.add(game.play().kind, &game.facts(), game.play().moves.len()));
        counter.finish()
    }

    /// Counts all chosen games of a source, without keeping them.
    pub fn read(source: &GameSource) -> Result<(Self, ReadCounts), ReadError> {
        let mut total = Self::default();
        let tally = source.fold(&CountOverview, &mut |part| {
            total.merge(part);
            Ok(())
        })?;
        Ok((total, tally))
    }

    fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.full_dates += other.full_dates;
        self.handicap_games += other.handicap_games;
        self.widen(other.dates);
        count(&mut self.kinds, other.kinds);
        count(&mut self.lengths, other.lengths);
        count(&mut self.years, other.years);
        count(&mut self.player_levels, other.player_levels);
        count(&mut self.winners, other.winners);
        count(&mut self.speeds, other.speeds);
    }

    fn widen(&mut self, dates: Option<(Date, Date)>) {
        self.dates =
            self.dates.into_iter().chain(dates).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }
}

struct CountOverview;

impl Fold for CountOverview {
    type Part = Overview;

    fn part(&self, games: Vec<impl GameView>) -> Overview {
        Overview::of(games)
    }
}

/// Makes an [`Overview`] from one game after another.
#[derive(Default)]
struct OverviewCounter {
    overview: Overview,
    // These have many keys, which a hash table finds much faster than a sorted map does.
    lengths: HashMap<usize, u64>,
    years: HashMap<u16, u64>,
    player_levels: HashMap<StrengthLevel, u64>,
}

impl OverviewCounter {
    pub fn add(&mut self, kind: GameKind, facts: &GameHeaders, moves: usize) {
        let overview = &mut self.overview;
        overview.games += 1;
        overview.moves += moves as u64;
        overview.full_dates += u64::from(facts.date.is_some_and(|date| date.day().is_some()));
        overview.handicap_games += u64::from(facts.handicap > 0);
        overview.widen(facts.date.map(|date| (date, date)));
        count(&mut overview.kinds, [(kind, 1)]);
        count(&mut overview.winners, facts.winner.map(|winner| (winner, 1)));
        count(&mut overview.speeds, facts.speed.map(|speed| (speed, 1)));

        *self.lengths.entry(moves).or_default() += 1;
        if let Some(date) = facts.date {
            *self.years.entry(date.year()).or_default() += 1;
        }
        for level in StrengthLevel::of_players(facts).into_iter().flatten() {
            *self.player_levels.entry(level).or_default() += 1;
        }
    }

    pub fn finish(self) -> Overview {
        Overview {
            lengths: self.lengths.into_iter().collect(),
            years: self.years.into_iter().collect(),
            player_levels: self.player_levels.into_iter().collect(),
            ..self.overview
        }
    }
}
