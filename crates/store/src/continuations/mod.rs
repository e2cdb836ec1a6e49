//! Counts the moves that are played from a position: how often, when, and with what results.

mod asked;
mod stats;

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashMap;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Color, GameMoves, Move, WinDrawCounts};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::asked::{AskedPosition, PositionOccurrence};
pub(crate) use self::stats::ratings;
pub use self::stats::{ContinuationStats, PlayerScore};
use crate::paging::{PageCollector, Paging};
use crate::{GameCountsByYear, SelectedSegment, Selection};

/// The games that a filter keeps.
pub struct FilteredGames {
    pub games: Selection,
    /// For each colour that the filter's player may have, the games in which they have it.
    pub by_color: Vec<(Color, Selection)>,
    /// For a filter on the colours of a corner, the games whose corners count if Black played there
    /// first, and those whose corners count if White did.
    pub by_first_in_corner: Option<[Selection; 2]>,
}

impl FilteredGames {
    /// Returns the games or corners that reach a position and pass the filter, in a segment of
    /// [`Self::games`].
    pub fn find(
        &self,
        asked: &AskedPosition<'_>,
        segment: SelectedSegment<'_>,
    ) -> Vec<PositionOccurrence> {
        let mut all = asked.find(segment);
        if let Some(kept) = &self.by_first_in_corner {
            all.retain(|found| kept[usize::from(found.swaps_colors)].contains(found.game));
        }
        all
    }
}

/// The games that reach a position: their next moves, and one page of them.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ContinuationTable {
    /// The statistics of each next move. The move `None` stands for the games that end here.
    by_move: Vec<(Option<Move>, ContinuationStats)>,
    /// The index in `by_move` of each move, by [`key_of`].
    indices: HashMap<u32, usize>,
    /// The number of corners that are in the same game as an earlier one.
    further_corners: u64,
    pub page: Vec<PositionOccurrence>,
}

#[inline(always)]
fn key_of(mv: Option<Move>) -> u32 {
    mv.map_or(u32::MAX, |mv| mv.0.into())
}

impl Selection {
    /// Counts the games that reach a position, among these or the `filtered` ones of them.
    pub fn continuations(
        &self,
        filtered: Option<&FilteredGames>,
        asked: &AskedPosition<'_>,
        paging: Paging,
        progress: &Progress,
    ) -> Result<Arc<ContinuationTable>, Cancelled> {
        let games = filtered.map_or(self, |kept| &kept.games);
        // A start of Chess960 is neither the player's move nor the opponent's.
        let player = filtered.filter(|_| !asked.awaits_its_start());
        let by_color = player.map_or(&[][..], |kept| &kept.by_color);
        let is_first_page = asked.is_start() && paging == Paging::default();
        if let Some(known) = &self.cached.first_moves
            && is_first_page
            && by_color.is_empty()
            && games.len() == self.len()
        {
            return Ok(known.clone());
        }

        let (scorer, to_move) = (&self.scorer(), asked.side_to_move());
        let empty = || (ContinuationTable::default(), paging.collector());
        let parts = games.par_segment_runs().try_fold(empty, |(mut table, mut page), segment| {
            progress.check()?;
            let all = filtered.map_or_else(|| asked.find(segment), |it| it.find(asked, segment));
            if asked.in_corners {
                let repeats = all.windows(2).filter(|two| two[0].game == two[1].game);
                table.further_corners += repeats.count() as u64;
            }
            for found in &all {
                let (game, mover) = (self.game(found.game), found.color_in_game(to_move));
                let stats = table.stats_mut(found.next);
                page.offer(game, found);
                stats.add(game, found);
                let of_mover = match by_color {
                    [] => scorer.score(game, mover),
                    _ => stats.add_own_scores(game, mover, scorer, by_color),
                };
                of_mover.inspect(|&side| stats.movers.add_side(side));
            }
            Ok((table, page))
        });
        let (table, page) = parts.try_reduce(empty, |(mut table, page), (later, later_page)| {
            later.by_move.into_iter().for_each(|(mv, stats)| table.stats_mut(mv).merge(stats));
            table.further_corners += later.further_corners;
            Ok((table, PageCollector::followed_by(page, later_page)))
        })?;
        Ok(ContinuationTable { page: page.finish(), ..table }.into())
    }

    /// Returns the table of the start position, which a corpus's index holds as it has every game.
    pub(crate) fn first_moves(&self) -> Arc<ContinuationTable> {
        let start = AskedPosition::new(GameMoves::from_start(self.kind(), &[]), false, true);
        let table = self.continuations(None, &start, Paging::default(), &Progress::default());
        table.expect("nobody can cancel the work")
    }
}

impl ContinuationTable {
    #[inline(always)]
    fn stats_mut(&mut self, mv: Option<Move>) -> &mut ContinuationStats {
        let index = self.indices.get(&key_of(mv)).copied().unwrap_or_else(|| self.add_move(mv));
        &mut self.by_move[index].1
    }

    #[cold]
    fn add_move(&mut self, mv: Option<Move>) -> usize {
        self.indices.insert(key_of(mv), self.by_move.len());
        self.by_move.push((mv, ContinuationStats::default()));
        self.by_move.len() - 1
    }

    fn stats(&self, mv: Move) -> Option<&ContinuationStats> {
        self.indices.get(&key_of(Some(mv))).map(|&index| &self.by_move[index].1)
    }

    /// Counts all games at the position by year, including those that end there.
    pub fn games_by_year(&self) -> GameCountsByYear {
        let mut years = GameCountsByYear::default();
        self.by_move.iter().for_each(|(_, next)| years.merge(&next.games_by_year));
        years
    }

    /// Returns the results of all games at the position, including those that end there.
    pub fn results(&self) -> WinDrawCounts {
        let mut results = WinDrawCounts::default();
        self.by_move.iter().for_each(|(_, next)| results.merge(next.results));
        results
    }

    /// Counts the games at the position, each once however many of its corners have it.
    pub fn distinct_games(&self) -> u64 {
        self.results().games - self.further_corners
    }

    /// Returns the statistics of the games that continue with `mv`, which may be empty.
    pub fn with(&self, mv: Move) -> ContinuationStats {
        self.stats(mv).cloned().unwrap_or_default()
    }

    /// Returns the moves played here or in the reference, by popularity here and then there.
    pub fn moves_by_popularity(&self, reference: Option<&Self>) -> Vec<Move> {
        let tables = [self].into_iter().chain(reference);
        let mut moves =
            Vec::from_iter(tables.flat_map(|it| it.by_move.iter().filter_map(|&(mv, _)| mv)));

        moves.sort_by_cached_key(|&mv| {
            let games = |all: &Self| all.stats(mv).map_or(0, |it| it.results.games);
            (Reverse(games(self)), Reverse(reference.map(games)), mv)
        });
        moves.dedup();
        moves
    }
}
