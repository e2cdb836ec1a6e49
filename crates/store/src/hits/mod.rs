//! Runs a query on many games, and gathers its hits with their statistics.

mod candidates;
mod notation;
mod sums;

pub use sums::{ContinuationStatistics, QueryHitWithGameId};

use std::cmp::Reverse;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::WinDrawCounts;
use rayon::prelude::*;

use self::candidates::hits_in;
use self::sums::SearchHitTotals;
use crate::scores::{Gain, GameScorer, ScoreGainSums};
use crate::search::SearchQuery;
use crate::{GameCountsByYear, Selection};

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
    /// The gain of the side that opens, in the games with a hit.
    pub gain_of_first_player: Option<Gain>,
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

/// The games that a search covers, which a streamed search counts without keeping them all.
pub struct SearchedGames<'a> {
    pub years: &'a GameCountsByYear,
    pub scorer: &'a GameScorer,
    /// Whether to use position indexes and prefilters. In memory they have to be built first, which
    /// pays only if more searches follow.
    pub uses_indexes: bool,
}

impl Hits {
    /// Searches a selection of one kind of game, which has at least the searched games with a hit.
    pub fn find(
        query: &SearchQuery,
        selection: &Selection,
        searched: SearchedGames<'_>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let SearchedGames { uses_indexes, .. } = searched;
        progress.step("searching", 0, None)?;
        let find = |segment| hits_in(query, selection.kind(), segment, uses_indexes, progress);
        Self::of(query, selection, searched, selection.par_segment_runs().map(find))
    }

    /// Searches one worker's share of an indexed corpus. [`Self::of_shares`] takes the results.
    pub fn in_share(
        query: &SearchQuery,
        share: &Selection,
        progress: &Progress,
    ) -> Result<Vec<Vec<QueryHitWithGameId>>, Cancelled> {
        share.par_segments().map(|it| hits_in(query, share.kind(), it, true, progress)).collect()
    }

    /// Adds up the batches of hits that [`Self::in_share`] found in all shares of a selection.
    pub fn of_shares(
        query: &SearchQuery,
        selection: &Selection,
        batches: Vec<Vec<QueryHitWithGameId>>,
    ) -> Result<Self, Cancelled> {
        let (years, scorer) = (&selection.year_counts(), &selection.scorer());
        let searched = SearchedGames { years, scorer, uses_indexes: true };
        Self::of(query, selection, searched, batches.into_par_iter().map(Ok))
    }

    fn of(
        query: &SearchQuery,
        selection: &Selection,
        SearchedGames { years: searched, scorer, .. }: SearchedGames<'_>,
        batches: impl ParallelIterator<Item = Result<Vec<QueryHitWithGameId>, Cancelled>>,
    ) -> Result<Self, Cancelled> {
        let parts = batches.try_fold(SearchHitTotals::default, |mut sums, hits| {
            sums.add(selection, scorer, hits?);
            Ok(sums)
        });
        let sums = parts.try_reduce(SearchHitTotals::default, |earlier, later| {
            Ok(earlier.followed_by(later))
        })?;

        let with_gain =
            |(row, sums): (_, ScoreGainSums)| ContinuationStatistics { gain: sums.gain(), ..row };
        let mut continuations: Vec<_> = sums.continuations.into_iter().map(with_gain).collect();
        continuations.sort_by_key(|count| {
            (count.alternative, Reverse(count.results.games), count.continuation)
        });
        let years = searched.iter().map(|(year, of)| YearShare {
            year,
            games: sums.games_by_year.games_in(year),
            of,
        });
        Ok(Self {
            query: query.clone(),
            selection: selection.clone(),
            years: years.collect(),
            earliest: sums.earliest.hits.into_values().collect(),
            parts: sums.parts,
            games: sums.results.games as usize,
            games_searched: searched.total() as usize,
            results: sums.results,
            gain_of_first_player: sums.first_player.gain(),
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
