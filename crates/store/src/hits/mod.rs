//! Runs a query on many games, and gathers its hits with their statistics.

mod notation;
mod scored;
mod sums;

pub use scored::HitsWithGains;
pub use sums::{ContinuationStatistics, QueryHitWithGameId};

use std::cmp::Reverse;
use std::hint::black_box;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::WinDrawCounts;
use rayon::prelude::*;

use crate::hits::sums::SearchHitTotals;
use crate::search::chess::ChessPrefilterTest;
use crate::search::{BLOCK_GAMES, GameBlockBitSet, SearchQuery};
use crate::{GameCountsByYear, GameId, GameView, Selection};

/// The number of games that a thread searches between two checks for cancellation.
const GAMES_PER_TASK: usize = 2048;

/// The hits of a query in a selection of games, with their results and continuations.
#[derive(Debug)]
pub struct Hits {
    pub query: SearchQuery,
    pub selection: Selection,
    /// The hits by game and then by ply. There may be millions, so the tasks' lists are not joined.
    parts: Vec<Vec<QueryHitWithGameId>>,
    /// The number of games that have a hit.
    pub games: usize,
    pub games_searched: usize,
    /// The results of the games that have a hit.
    pub results: WinDrawCounts,
    /// The moves that followed the hits, sorted by alternative and then most played first.
    pub continuations: Vec<ContinuationStatistics>,
    /// The share of games with a hit, for every year that has a searched game.
    pub years: Vec<YearShare>,
    /// The first hits of the few earliest games. Undated games come last.
    pub earliest: Vec<QueryHitWithGameId>,
}

/// The share of one year's games that have a hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct YearShare {
    /// The calendar year in which the games were played.
    pub year: u16,
    /// The number of the year's games that have a hit.
    pub games: u64,
    /// The total number of the year's games.
    pub of: u64,
}

impl Hits {
    /// Searches a selection. `searched` counts all games that were searched, as a streamed search
    /// keeps only those with a hit. Building the prefilter pays only if more searches follow.
    pub fn find(
        query: &SearchQuery,
        selection: &Selection,
        searched: &GameCountsByYear,
        uses_prefilter: bool,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        progress.step("searching", 0, None)?;
        let tasks = selection.ids().par_chunks(GAMES_PER_TASK);
        let mut sums = tasks
            .try_fold(SearchHitTotals::default, |mut sums, games| {
                progress.check()?;
                sums.add(selection, hits_in(query, selection, games, uses_prefilter));
                Ok(sums)
            })
            .try_reduce(
                SearchHitTotals::default,
                |earlier, later| Ok(earlier.followed_by(later)),
            )?;

        let mut continuations: Vec<_> = sums.continuations.into_values().collect();
        continuations.sort_by_key(|count| {
            (count.alternative, Reverse(count.results.games), count.continuation)
        });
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

    /// Returns all hits, sorted by game and then by ply.
    pub fn iter(&self) -> impl Iterator<Item = &QueryHitWithGameId> + Clone {
        self.parts.iter().flatten()
    }

    /// Returns all hits in order, in batches that never split a game's hits.
    pub fn batches(&self) -> impl Iterator<Item = &[QueryHitWithGameId]> {
        self.parts.iter().map(Vec::as_slice)
    }

    pub fn first_of_each_game(&self) -> impl Iterator<Item = &QueryHitWithGameId> {
        self.batches().flat_map(|hits| hits.chunk_by(|a, b| a.game == b.game)).map(|hits| &hits[0])
    }

    /// Counts the hits that no move followed.
    pub fn without_continuation(&self) -> u64 {
        self.len() as u64 - self.continuations.iter().map(|count| count.results.games).sum::<u64>()
    }
}

fn hits_in(
    query: &SearchQuery,
    selection: &Selection,
    games: &[GameId],
    uses_prefilter: bool,
) -> Vec<QueryHitWithGameId> {
    let filters = query.summary_filters().filter(|_| uses_prefilter && selection.kind().is_chess());
    let passing = filters.map(|filters| passing_games(&filters, selection, games));
    let games = passing.as_deref().unwrap_or(games);

    // Passing games lie far apart in memory, and fetching them first lets the cache misses overlap.
    for game in passing.iter().flatten().map(|&game| selection.game(game)) {
        black_box((game.play().moves.first().copied(), game.facts().winner));
    }

    let mut found = Vec::new();
    let mut of_game = Vec::new();
    for &game in games {
        let stored = selection.game(game);
        query.find(stored.play(), stored.prefilter().filter(|_| uses_prefilter), &mut of_game);
        found.extend(of_game.iter().map(|&hit| QueryHitWithGameId { game, hit }));
    }
    found
}

/// Returns the chess games that any of the filters lets through.
fn passing_games(
    filters: &[&ChessPrefilterTest],
    selection: &Selection,
    games: &[GameId],
) -> Vec<GameId> {
    let mut kept = vec![GameId::default(); games.len()];
    let mut count = 0;
    for block in games.chunk_by(|a, b| a.index() / BLOCK_GAMES == b.index() / BLOCK_GAMES) {
        let mut possible = GameBlockBitSet::NONE;
        if let Some(prefilter) = selection.game(block[0]).prefilter() {
            let summaries = prefilter.summaries();
            filters.iter().for_each(|filter| possible.unite(&filter.possible_games(summaries)));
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
