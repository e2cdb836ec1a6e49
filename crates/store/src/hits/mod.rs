//! The hits of a query in many games, and their sums.

mod scored;
mod sums;

pub use scored::ScoredHits;

use std::cmp::Reverse;
use std::hint::black_box;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameKind, ResultCounts};
use rayon::prelude::*;

use crate::hits::sums::Sums;
use crate::search::chess::Screen;
use crate::search::{BLOCK_GAMES, Continuation, GameSet, Hit, Query};
use crate::{GameId, GameView, Selection, YearCounts};

/// A thread's task, after which it hears of a cancellation.
const GAMES_A_TASK: usize = 2048;

/// Everything that a search found.
#[derive(Debug)]
pub struct Hits {
    pub query: Query,
    pub selection: Selection,
    /// By game, and then by ply. They stay as the tasks found them, since there may be millions.
    parts: Vec<Vec<GameHit>>,
    /// The games that have a hit.
    pub games: usize,
    pub games_searched: usize,
    /// How those games ended.
    pub results: ResultCounts,
    /// By alternative, and then most played first.
    pub continuations: Vec<ContinuationCount>,
    /// Every year that has a searched game.
    pub years: Vec<YearShare>,
    /// The first hits of the few earliest games. Undated games come last.
    pub earliest: Vec<GameHit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GameHit {
    pub game: GameId,
    pub hit: Hit,
}

/// The hits that one move followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ContinuationCount {
    pub alternative: u8,
    pub continuation: Continuation,
    /// Of each hit's game, so that `games` is the number of hits.
    pub results: ResultCounts,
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

impl Hits {
    /// Searches a selection. `searched` counts all games that were searched, since a streamed search
    /// keeps only those with a hit. Building the prefilter pays only if more searches follow.
    pub fn find(
        query: &Query,
        selection: &Selection,
        searched: &YearCounts,
        uses_prefilter: bool,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("searching", 0, None)?;
        let tasks = selection.ids().par_chunks(GAMES_A_TASK);
        let mut sums = tasks
            .try_fold(Sums::default, |mut sums, games| {
                progress.check()?;
                sums.add(selection, hits_in(query, selection, games, uses_prefilter));
                Ok(sums)
            })
            .try_reduce(Sums::default, |earlier, later| Ok(earlier.followed_by(later)))?;

        let mut continuations: Vec<_> = sums.continuations.into_values().collect();
        continuations
            .sort_by_key(|row| (row.alternative, Reverse(row.results.games), row.continuation));
        let years = searched.by_year.iter().map(|(&year, &of)| YearShare {
            year,
            games: sums.games_by_year.remove(&year).unwrap_or(0),
            of,
        });
        Ok(Self {
            query: query.clone(),
            selection: selection.clone(),
            years: years.collect(),
            earliest: sums.earliest.0.into_values().collect(),
            parts: sums.parts,
            games: sums.results.games as usize,
            games_searched: searched.games,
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

fn hits_in(
    query: &Query,
    selection: &Selection,
    games: &[GameId],
    uses_prefilter: bool,
) -> Vec<GameHit> {
    let screens = query.screens().filter(|_| uses_prefilter && selection.kind() == GameKind::Chess);
    let screened = screens.map(|screens| screened(&screens, selection, games));
    let games = screened.as_deref().unwrap_or(games);

    // The games may lie far apart. Asked for together, they come from memory side by side.
    let plays: Vec<_> = games.iter().map(|&game| selection.play(game)).collect();
    if screened.is_some() {
        for (&game, play) in games.iter().zip(&plays) {
            black_box((play.moves.first().copied(), selection.game(game).facts().winner));
        }
    }

    let mut found = Vec::new();
    let mut of_game = Vec::new();
    for (&game, play) in games.iter().zip(plays) {
        let stored = selection.game(game);
        query.find(play, stored.prefilter().filter(|_| uses_prefilter), &mut of_game);
        found.extend(of_game.iter().map(|&hit| GameHit { game, hit }));
    }
    found
}

/// Returns the chess games that any of the screens lets through.
fn screened(screens: &[&Screen], selection: &Selection, games: &[GameId]) -> Vec<GameId> {
    let mut kept = vec![GameId::default(); games.len()];
    let mut count = 0;
    for block in games.chunk_by(|a, b| a.index() / BLOCK_GAMES == b.index() / BLOCK_GAMES) {
        let mut possible = GameSet::NONE;
        if let Some(prefilter) = selection.game(block[0]).prefilter() {
            let summaries = prefilter.summaries();
            screens.iter().for_each(|screen| possible.unite(&screen.possible_games(summaries)));
        }
        for &game in block {
            // Whether a game passes cannot be predicted, so there is no branch on it.
            kept[count] = game;
            count += usize::from(possible.has(game.index() % BLOCK_GAMES));
        }
    }
    kept.truncate(count);
    kept
}

impl ContinuationCount {
    /// The points a finished game of the side that played it, a draw being half.
    pub fn score(&self) -> Option<f64> {
        let finished = self.results.finished();
        let points = self.mover_wins as f64 + self.results.draws as f64 / 2.0;
        (finished > 0).then(|| points / finished as f64)
    }
}
