//! The hits of a query in many games, and their sums.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::Arc;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Facts, GameStore, Kind, Results};
use rayon::prelude::*;

use crate::sums::Sums;
use crate::{Continuation, Hit, Index, Query};

/// A thread's task, after which it hears of a cancellation.
const GAMES_A_TASK: usize = 2048;

/// Everything that a search found.
#[derive(Debug)]
pub struct Hits {
    pub query: Query,
    pub store: Arc<GameStore>,
    /// By game, and then by ply. They stay as the tasks found them, since there may be millions.
    parts: Vec<Vec<GameHit>>,
    /// The games that have a hit.
    pub games: usize,
    pub games_searched: usize,
    /// How those games ended.
    pub results: Results,
    /// By alternative, and then most played first.
    pub continuations: Vec<ContinuationCount>,
    /// Every year that has a searched game.
    pub years: Vec<YearShare>,
    /// The first hits of the few earliest games. Undated games come last.
    pub earliest: Vec<GameHit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameHit {
    /// In the store.
    pub game: u32,
    pub hit: Hit,
}

/// The hits that one move followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ContinuationCount {
    pub alternative: u8,
    pub continuation: Continuation,
    /// Of each hit's game, so that `games` is the number of hits.
    pub results: Results,
    /// The wins of the side that played it, whatever its colour in each game.
    pub mover_wins: u64,
    /// The hits after which the side to move played elsewhere first.
    pub later: u64,
    /// The first of them.
    pub example: GameHit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct YearShare {
    pub year: u16,
    /// Those with a hit.
    pub games: u64,
    pub of: u64,
}

/// How many games there are, in all and in each year.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Census {
    games: usize,
    by_year: BTreeMap<u16, u64>,
}

impl Census {
    pub fn add(&mut self, facts: &Facts) {
        self.games += 1;
        if let Some(date) = facts.date {
            *self.by_year.entry(date.year()).or_default() += 1;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.games += other.games;
        for (year, games) in other.by_year {
            *self.by_year.entry(year).or_default() += games;
        }
    }
}

/// Some games of a store, and how many of them each year has. The same serve many searches.
#[derive(Debug, Clone)]
pub struct GamesByYear {
    games: Vec<u32>,
    census: Census,
}

impl GamesByYear {
    /// `games` rise.
    pub fn new(store: &GameStore, games: Vec<u32>) -> Self {
        let mut census = Census::default();
        games.iter().for_each(|&game| census.add(store.view(game).facts()));
        Self { games, census }
    }

    /// For a store that has, of the games in the census, all that have a hit.
    pub fn sifted(store: &GameStore, census: Census) -> Self {
        Self { games: store.all(), census }
    }
}

impl Hits {
    /// `index` is that of the store's shelf. Building one does not pay for a single search.
    pub fn find(
        query: &Query,
        store: &Arc<GameStore>,
        among: &GamesByYear,
        index: Option<&Index>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("searching", 0, None)?;
        let tasks = among.games.par_chunks(GAMES_A_TASK);
        let mut sums = tasks
            .try_fold(Sums::default, |mut sums, games| {
                progress.check()?;
                sums.add(store, hits_in(query, store, games, index));
                Ok(sums)
            })
            .try_reduce(Sums::default, |earlier, later| Ok(earlier.followed_by(later)))?;

        let mut continuations: Vec<_> = sums.continuations.into_values().collect();
        continuations
            .sort_by_key(|row| (row.alternative, Reverse(row.results.games), row.continuation));
        let years = among.census.by_year.iter().map(|(&year, &of)| YearShare {
            year,
            games: sums.games_by_year.remove(&year).unwrap_or(0),
            of,
        });
        Ok(Self {
            query: query.clone(),
            store: store.clone(),
            years: years.collect(),
            earliest: sums.earliest.0.into_values().collect(),
            parts: sums.parts,
            games: sums.results.games as usize,
            games_searched: among.census.games,
            results: sums.results,
            continuations,
        })
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(Vec::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.games == 0
    }

    /// By game, and then by ply.
    pub fn iter(&self) -> impl Iterator<Item = &GameHit> + Clone {
        self.parts.iter().flatten()
    }

    /// The same in runs of whole games.
    pub fn batches(&self) -> impl Iterator<Item = &[GameHit]> {
        self.parts.iter().map(Vec::as_slice)
    }

    /// The first hit of each game.
    pub fn first_of_each_game(&self) -> impl Iterator<Item = &GameHit> {
        self.batches().flat_map(|hits| hits.chunk_by(|a, b| a.game == b.game)).map(|hits| &hits[0])
    }

    /// The hits that no move followed.
    pub fn without_continuation(&self) -> u64 {
        self.len() as u64 - self.continuations.iter().map(|row| row.results.games).sum::<u64>()
    }
}

fn hits_in(query: &Query, store: &GameStore, games: &[u32], index: Option<&Index>) -> Vec<GameHit> {
    let screens = query.screens().filter(|_| store.kind() == Kind::Chess);
    let screened =
        index.zip(screens).map(|(index, screens)| index.screened(&screens, store, games));
    let games = screened.as_deref().unwrap_or(games);

    // The games may lie far apart. Asked for together, they come from memory side by side.
    let plays: Vec<_> = games.iter().map(|&game| store.play(game)).collect();
    if screened.is_some() {
        for (&game, play) in games.iter().zip(&plays) {
            black_box((play.moves.first().copied(), store.view(game).facts().winner));
        }
    }

    let mut found = Vec::new();
    let mut of_game = Vec::new();
    for (&game, play) in games.iter().zip(plays) {
        let clues = index.map(|index| index.clues(store.row(game)));
        query.find(play, clues, &mut of_game);
        found.extend(of_game.iter().map(|&hit| GameHit { game, hit }));
    }
    found
}

impl ContinuationCount {
    /// The points a finished game of the side that played it, a draw being half.
    pub fn score(&self) -> Option<f64> {
        let finished = self.results.finished();
        let points = self.mover_wins as f64 + self.results.draws as f64 / 2.0;
        (finished > 0).then(|| points / finished as f64)
    }
}
