//! Counts the moves that are played from a position: how often, when, and with what results.

use std::cmp::Reverse;
use std::mem::take;

use foldhash::HashMap;
use moveweave_progress::{Cancelled, Progress};
use moveweave_report::gains::if_representative;
use moveweave_rules::{Color, GameDateTimeSortKey, GameHeaders, Move, WinDrawCounts, Winner};
use moveweave_store::scores::{Gain, GameScorer, ScoreGainSums, ScoredSide};
use moveweave_store::{GamesInEachYear, Selection, StoredGame};
use rayon::prelude::*;
use serde::Serialize;

use crate::filters::FilteredGames;
use crate::paging::{PageCollector, Paging};
use crate::positions::{AskedPosition, PositionOccurrence};

/// Popularity by year is given in at most this many periods.
const MOST_PERIODS: u16 = 30;

#[derive(Default)]
pub struct ContinuationTable {
    /// The statistics of each next move. The move `None` stands for the games that end here.
    by_move: Vec<(Option<Move>, ContinuationStats)>,
    /// The index in `by_move` of each move, by [`key_of`].
    indices: HashMap<u32, usize>,
}

#[inline(always)]
fn key_of(mv: Option<Move>) -> u32 {
    mv.map_or(u32::MAX, |mv| mv.0.into())
}

/// The games whose moves are counted.
pub struct CountedGames<'a> {
    /// All games before any filter, to which the expected scores are fitted.
    pub all: &'a Selection,
    pub filtered: Option<&'a FilteredGames>,
}

/// The number of games at a position in each of some equal periods.
#[derive(Serialize)]
pub struct PositionGamesPerPeriod {
    first_year: u16,
    /// The length of each period in years.
    years: u16,
    pub games: Vec<u32>,
}

#[derive(Clone, Default)]
pub struct ContinuationStats {
    pub results: WinDrawCounts,
    movers: ScoreGainSums,
    games_by_year: GamesInEachYear,
    /// The earliest of the games that have a date.
    pub earliest: Option<(GameDateTimeSortKey, PositionOccurrence)>,
    /// The score of the filter's player in the games in which they made the move.
    pub played: PlayerScore,
    /// The score of the filter's player in the games in which their opponent made the move.
    pub faced: PlayerScore,
    rating_sum: i64,
    rated_players: i64,
}

#[derive(Clone, Default, Serialize)]
pub struct PlayerScore {
    pub games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    /// The number of finished games whose ratings predict a score.
    rated: u64,
    /// The total points that ratings and colour predict for the rated games.
    predicted_points: f64,
    #[serde(serialize_with = "as_gain")]
    gain: ScoreGainSums,
}

impl ContinuationTable {
    /// Counts the games that reach a position by their next move, and picks a page of them.
    pub fn count(
        CountedGames { all, filtered }: CountedGames<'_>,
        asked: &AskedPosition<'_>,
        paging: &Paging,
        progress: &Progress,
    ) -> Result<(Self, Vec<PositionOccurrence>), Cancelled> {
        let (scorer, to_move) = (all.scorer(), asked.side_to_move());
        // A start of Chess960 is neither the player's move nor the opponent's.
        let player = filtered.filter(|kept| kept.has_player() && !asked.awaits_its_start());

        let empty = || (Self::default(), paging.collector());
        let segments = filtered.map_or(all, |kept| &kept.games).par_segment_runs();
        let parts = segments.try_fold(empty, |(mut table, mut page), segment| {
            progress.check()?;
            for found in &asked.find(segment) {
                let game = all.game(found.game);
                page.offer(game, found);
                let stats = table.stats_mut(found.next);
                stats.add(game, found);
                let mover = found.color_in_game(to_move);
                let of_mover = match player {
                    Some(player) => stats.add_own_scores(game, mover, &scorer, player),
                    None => scorer.score(game, mover),
                };
                of_mover.inspect(|&side| stats.movers.add_side(side));
            }
            Ok((table, page))
        });
        let (table, page) = parts.try_reduce(empty, |(mut table, page), (later, later_page)| {
            later.by_move.into_iter().for_each(|(mv, stats)| table.stats_mut(mv).merge(stats));
            Ok((table, PageCollector::followed_by(page, later_page)))
        })?;
        Ok((table, page.finish()))
    }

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

    /// Divides the years in which the position was reached into periods, and counts their games.
    pub fn periods(&self) -> PositionGamesPerPeriod {
        let by_move = self.by_move.iter().map(|(_, next)| next.games_by_year.clone());
        let by_year = by_move.reduce(GamesInEachYear::merged).unwrap_or_default();
        let mut periods = PositionGamesPerPeriod { first_year: 0, years: 1, games: Vec::new() };
        if let Some(((first, _), (last, _))) = by_year.iter().next().zip(by_year.iter().next_back())
        {
            periods.first_year = first;
            periods.years = (last - first) / MOST_PERIODS + 1;
            periods.games = vec![0; usize::from((last - first) / periods.years) + 1];
            periods.games = periods.count(&by_year);
        }
        periods
    }

    /// Returns the results of all games at the position, including those that end there.
    pub fn results(&self) -> WinDrawCounts {
        let mut results = WinDrawCounts::default();
        self.by_move.iter().for_each(|(_, next)| results.merge(next.results));
        results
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

impl PositionGamesPerPeriod {
    /// Counts some of the position's games in each of these periods.
    fn count(&self, by_year: &GamesInEachYear) -> Vec<u32> {
        let mut games = vec![0; self.games.len()];
        for (year, count) in by_year.iter() {
            games[usize::from((year - self.first_year) / self.years)] += count;
        }
        games
    }
}

impl ContinuationStats {
    /// Returns the gain of the side that made the move, if enough of its games are rated.
    pub fn gain(&self) -> Option<Gain> {
        if_representative(self.movers.gain(), self.results.finished())
    }

    /// Returns the rounded mean rating of both players. In Go a rating is a rank in steps.
    pub fn mean_rating(&self) -> Option<f64> {
        (self.rated_players > 0)
            .then(|| (self.rating_sum as f64 / self.rated_players as f64).round())
    }

    pub fn games_by_period(&self, periods: &PositionGamesPerPeriod) -> Vec<u32> {
        periods.count(&self.games_by_year)
    }

    #[inline(always)]
    fn add(&mut self, game: StoredGame<'_>, found: &PositionOccurrence) {
        let headers = game.packed_headers();
        let winner = headers.winner();
        self.results.add(if found.swaps_colors { winner.map(Winner::opposite) } else { winner });
        self.games_by_year.add(headers.year());

        if headers.has_go_headers() {
            self.add_ranks(game);
        } else {
            for elo in headers.elos() {
                self.rating_sum += i64::from(elo.unwrap_or(0));
                self.rated_players += i64::from(elo.is_some());
            }
        }

        let [earliest_possible, _] = headers.moment_bounds();
        if self.earliest.as_ref().map_or(headers.year() > 0, |(it, _)| earliest_possible < *it) {
            self.offer_as_earliest(game.facts().moment(), *found);
        }
    }

    #[inline(never)]
    fn add_ranks(&mut self, game: StoredGame<'_>) {
        for rating in ratings(&game.facts()) {
            self.rating_sum += rating;
            self.rated_players += 1;
        }
    }

    /// Adds a game to the scores of the filter's player, and returns the score of its mover.
    #[inline(never)]
    fn add_own_scores(
        &mut self,
        game: StoredGame<'_>,
        mover: Color,
        scorer: &GameScorer,
        player: &FilteredGames,
    ) -> Option<ScoredSide> {
        let winner = game.packed_headers().winner();
        let as_subject = |color| scorer.score(game, color).map(|it| it.as_subject(game));
        if player.player_has_color(game.id(), !mover) {
            self.faced.add(winner, !mover, as_subject(!mover));
        }
        if !player.player_has_color(game.id(), mover) {
            return scorer.score(game, mover);
        }
        let of_mover = as_subject(mover);
        self.played.add(winner, mover, of_mover);
        of_mover
    }

    fn offer_as_earliest(&mut self, moment: GameDateTimeSortKey, found: PositionOccurrence) {
        if self.earliest.as_ref().is_none_or(|(earliest, _)| moment < *earliest) {
            self.earliest = Some((moment, found));
        }
    }

    /// Adds the statistics of games that come later in the input.
    fn merge(&mut self, later: Self) {
        self.results.merge(later.results);
        self.movers.merge(&later.movers);
        self.games_by_year = take(&mut self.games_by_year).merged(later.games_by_year);
        later.earliest.inspect(|&(moment, found)| self.offer_as_earliest(moment, found));
        self.played.merge(&later.played);
        self.faced.merge(&later.faced);
        self.rating_sum += later.rating_sum;
        self.rated_players += later.rated_players;
    }
}

impl PlayerScore {
    fn add(&mut self, winner: Option<Winner>, color: Color, scored: Option<ScoredSide>) {
        self.games += 1;
        match winner.map(Winner::color) {
            None => {}
            Some(None) => self.draws += 1,
            Some(Some(winner)) if winner == color => self.wins += 1,
            Some(Some(_)) => self.losses += 1,
        }
        if let Some(side) = scored {
            self.gain.add_side(side);
            self.rated += 1;
            self.predicted_points += side.expected;
        }
    }

    fn merge(&mut self, other: &Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.rated += other.rated;
        self.predicted_points += other.predicted_points;
        self.gain.merge(&other.gain);
    }
}

fn as_gain<S: serde::Serializer>(sums: &ScoreGainSums, serializer: S) -> Result<S::Ok, S::Error> {
    sums.gain().serialize(serializer)
}

/// Returns the Elo rating, or else the rank in steps, of each player who has either.
#[inline]
pub fn ratings(facts: &GameHeaders) -> impl Iterator<Item = i64> {
    Color::ALL.iter().filter_map(|&side| {
        let elo = facts.elos[side as usize].map(i64::from);
        let rank = facts.ranks[side as usize].map(|rank| i64::from(rank.steps()));
        elo.or(rank)
    })
}
