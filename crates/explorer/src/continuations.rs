//! Counts the moves that are played from a position: how often, when, and with what results.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_progress::{Cancelled, Progress};
use moveweave_report::gains::if_representative;
use moveweave_rules::{Color, GameDateTimeSortKey, GameHeaders, Move, WinDrawCounts, Winner};
use moveweave_store::Selection;
use moveweave_store::scores::{Gain, GameScorer, ScoreGainSums, ScoredSide};
use rayon::prelude::*;
use serde::Serialize;

use crate::filters::FilteredGames;
use crate::paging::{PageCollector, Paging};
use crate::positions::{AskedPosition, PositionOccurrence};

/// Popularity by year is given in at most this many periods.
const MOST_PERIODS: u16 = 30;

pub struct ContinuationTable<'a> {
    /// The year with which each move's counts by year begin.
    first_year: u16,
    /// The statistics of each next move. The key `None` stands for the games that end here.
    by_move: HashMap<Option<Move>, ContinuationStats<'a>>,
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
pub struct ContinuationStats<'a> {
    pub results: WinDrawCounts,
    movers: ScoreGainSums,
    games_by_year: Vec<u32>,
    /// The earliest of the games that have a date.
    pub earliest: Option<(GameDateTimeSortKey, PositionOccurrence<'a>)>,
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

impl<'a> ContinuationTable<'a> {
    /// Counts the games that reach a position by their next move, and picks a page of them.
    pub fn count(
        CountedGames { all, filtered }: CountedGames<'a>,
        asked: &AskedPosition<'_>,
        paging: &Paging,
        progress: &Progress,
    ) -> Result<(Self, Vec<PositionOccurrence<'a>>), Cancelled> {
        let (scorer, to_move) = (all.scorer(), asked.side_to_move());
        let first_year = all.year_counts().by_year.keys().next().copied().unwrap_or(0);
        // A start of Chess960 is neither the player's move nor the opponent's.
        let player = filtered.filter(|kept| kept.has_player() && !asked.awaits_its_start());

        let empty = || (Self { first_year, by_move: HashMap::default() }, paging.collector());
        let segments = filtered.map_or(all, |kept| &kept.games).par_segments();
        let parts = segments.try_fold(empty, |(mut table, mut page), segment| {
            progress.check()?;
            asked.find(segment, |found| {
                let facts = found.game.facts();
                page.offer(&facts, found);
                let stats = table.by_move.entry(found.next).or_default();
                stats.add(found, &facts, first_year);
                stats.add_scores(found, &facts, found.color_in_game(to_move), &scorer, player);
            });
            Ok((table, page))
        });
        let (table, page) = parts.try_reduce(empty, |(mut table, page), (later, later_page)| {
            for (mv, stats) in later.by_move {
                table.by_move.entry(mv).or_default().merge(stats);
            }
            Ok((table, PageCollector::followed_by(page, later_page)))
        })?;
        Ok((table, page.finish()))
    }

    /// Divides the years in which the position was reached into periods, and counts their games.
    pub fn periods(&self) -> PositionGamesPerPeriod {
        let mut by_year = Vec::new();
        self.by_move.values().for_each(|next| add_counts(&mut by_year, &next.games_by_year));
        let Some(first) = by_year.iter().position(|&games| games > 0) else {
            return PositionGamesPerPeriod { first_year: 0, years: 1, games: Vec::new() };
        };
        let years = (by_year.len() - 1 - first) as u16 / MOST_PERIODS + 1;
        let games = by_year[first..].chunks(years.into()).map(|years| years.iter().sum()).collect();
        PositionGamesPerPeriod { first_year: self.first_year + first as u16, years, games }
    }

    /// Counts the games with a move in each of the periods that [`Self::periods`] gave.
    pub fn games_by_period(&self, mv: Move, periods: &PositionGamesPerPeriod) -> Vec<u32> {
        let mut games = vec![0; periods.games.len()];
        let by_year = self.by_move.get(&Some(mv)).into_iter().flat_map(|it| &it.games_by_year);
        for (year, count) in (self.first_year..).zip(by_year).filter(|&(_, &count)| count > 0) {
            games[usize::from((year - periods.first_year) / periods.years)] += count;
        }
        games
    }

    /// Returns the results of all games at the position, including those that end there.
    pub fn results(&self) -> WinDrawCounts {
        let mut results = WinDrawCounts::default();
        self.by_move.values().for_each(|next| results.merge(next.results));
        results
    }

    /// Returns the statistics of the games that continue with `mv`, which may be empty.
    pub fn with(&self, mv: Move) -> ContinuationStats<'a> {
        self.by_move.get(&Some(mv)).cloned().unwrap_or_default()
    }

    /// Returns the moves played here or in the reference, by popularity here and then there.
    pub fn moves_by_popularity(&self, reference: Option<&Self>) -> Vec<Move> {
        let tables = [self].into_iter().chain(reference);
        let mut moves = Vec::from_iter(tables.flat_map(|it| it.by_move.keys().flatten().copied()));

        moves.sort_by_cached_key(|&mv| {
            let games = |all: &Self| all.by_move.get(&Some(mv)).map_or(0, |it| it.results.games);
            (Reverse(games(self)), Reverse(reference.map(games)), mv)
        });
        moves.dedup();
        moves
    }
}

fn add_counts(sums: &mut Vec<u32>, more: &[u32]) {
    sums.resize(sums.len().max(more.len()), 0);
    sums.iter_mut().zip(more).for_each(|(sum, count)| *sum += count);
}

impl<'a> ContinuationStats<'a> {
    /// Returns the gain of the side that made the move, if enough of its games are rated.
    pub fn gain(&self) -> Option<Gain> {
        if_representative(self.movers.gain(), self.results.finished())
    }

    /// Returns the rounded mean rating of both players. In Go a rating is a rank in steps.
    pub fn mean_rating(&self) -> Option<f64> {
        (self.rated_players > 0)
            .then(|| (self.rating_sum as f64 / self.rated_players as f64).round())
    }

    #[inline(always)]
    fn add(&mut self, found: PositionOccurrence<'a>, facts: &GameHeaders, first_year: u16) {
        let winner = facts.winner;
        self.results.add(if found.swaps_colors { winner.map(Winner::opposite) } else { winner });

        for rating in ratings(facts) {
            self.rating_sum += rating;
            self.rated_players += 1;
        }

        let Some(date) = facts.date else { return };
        let year = usize::from(date.year() - first_year);
        if year >= self.games_by_year.len() {
            self.games_by_year.resize(year + 1, 0);
        }
        self.games_by_year[year] += 1;
        self.offer_as_earliest(facts.moment(), found);
    }

    #[inline(always)]
    fn add_scores(
        &mut self,
        found: PositionOccurrence<'_>,
        facts: &GameHeaders,
        mover: Color,
        scorer: &GameScorer,
        player: Option<&FilteredGames>,
    ) {
        let game = found.game;
        let mut of_mover = scorer.score(game, facts, mover);
        if let Some(player) = player {
            let as_subject = |color| scorer.score(game, facts, color).map(|it| it.as_subject(game));
            if player.player_has_color(game.id(), mover) {
                of_mover = as_subject(mover);
                self.played.add(facts.winner, mover, of_mover);
            }
            if player.player_has_color(game.id(), !mover) {
                self.faced.add(facts.winner, !mover, as_subject(!mover));
            }
        }
        if let Some(side) = of_mover {
            self.movers.add_side(side);
        }
    }

    #[inline(always)]
    fn offer_as_earliest(&mut self, moment: GameDateTimeSortKey, found: PositionOccurrence<'a>) {
        if self.earliest.as_ref().is_none_or(|(earliest, _)| moment < *earliest) {
            self.earliest = Some((moment, found));
        }
    }

    /// Adds the statistics of games that come later in the input.
    fn merge(&mut self, later: Self) {
        self.results.merge(later.results);
        self.movers.merge(&later.movers);
        add_counts(&mut self.games_by_year, &later.games_by_year);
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
