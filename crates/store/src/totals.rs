//! The sums over a selection that a search or the explorer needs before its first answer.
//!
//! A corpus's index holds them for the games that an analysis takes by default.

use std::sync::Arc;

use moveweave_rules::GameSpeed;
use moveweave_rules::names::PlayerNameIndex;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::continuations::ContinuationTable;
use crate::id_set::GameIdSet;
use crate::scores::{ScoreModelAndPlayerRanks, ScoreModelFitCounts};
use crate::segment::NO_NAME;
use crate::{GameCountsByYear, GameStore, GameView, SelectedSegment, Selection};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SelectionTotals {
    pub years: GameCountsByYear,
    /// The number of games that an opening tree takes: those that have moves and were not set up.
    pub opening_games: usize,
    has_speed: [bool; GameSpeed::ALL.len()],
    pub scoring: Arc<ScoreModelAndPlayerRanks>,
}

/// What an index holds about the games that an analysis takes by default.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct DefaultSelectionSums {
    pub totals: Arc<SelectionTotals>,
    pub first_moves: Arc<ContinuationTable>,
}

impl SelectionTotals {
    /// Returns the speeds that occur, the fastest first.
    pub fn speeds(&self) -> Vec<GameSpeed> {
        GameSpeed::ALL.iter().copied().filter(|&speed| self.has_speed[speed as usize]).collect()
    }
}

#[derive(Default)]
struct PartialTotals {
    opening_games: usize,
    has_speed: [bool; GameSpeed::ALL.len()],
    scoring: ScoreModelFitCounts,
}

impl PartialTotals {
    fn with(mut self, segment: SelectedSegment<'_>) -> Self {
        self.scoring.add_segment(segment);
        segment.games().for_each(|game| {
            self.opening_games += usize::from(game.plies() > 0 && !game.start().has_setup());
            game.facts().speed.inspect(|&speed| self.has_speed[speed as usize] = true);
        });
        self
    }

    fn merged(mut self, other: Self) -> Self {
        self.opening_games += other.opening_games;
        self.has_speed.iter_mut().zip(other.has_speed).for_each(|(own, other)| *own |= other);
        self.scoring.merge(&other.scoring);
        self
    }
}

impl Selection {
    pub fn totals(&self) -> Arc<SelectionTotals> {
        self.cached.totals.get_or_make(&(), || {
            let parts = self.par_segment_runs().fold(PartialTotals::default, PartialTotals::with);
            let sum = parts.reduce_with(PartialTotals::merged).unwrap_or_default();
            SelectionTotals {
                years: GameCountsByYear::clone(&self.year_counts()),
                opening_games: sum.opening_games,
                has_speed: sum.has_speed,
                scoring: sum.scoring.finish(self.kind()).into(),
            }
        })
    }

    pub fn year_counts(&self) -> Arc<GameCountsByYear> {
        self.cached.years.get_or_make(&(), || {
            let parts =
                self.par_segments().fold(GameCountsByYear::default, |mut years, segment| {
                    segment.games().for_each(|game| years.add(game.packed_headers().year()));
                    years
                });
            parts.reduce(GameCountsByYear::default, |mut sum, more| {
                sum.merge(&more);
                sum
            })
        })
    }

    /// Returns each player's name and number of games, in no set order. A game against oneself
    /// counts twice.
    pub fn games_of_each_player(&self) -> Vec<(&str, u64)> {
        self.store().games_of_each_player(self.id_set())
    }

    /// Returns the names of the players in these games, for looking one up.
    pub fn player_name_index(&self) -> PlayerNameIndex {
        self.games_of_each_player().into_iter().collect()
    }
}

impl GameStore {
    /// Returns the names of all players, for looking one up.
    pub fn player_names(&self) -> Arc<PlayerNameIndex> {
        self.names.get_or_make(&(), || self.games_of_each_player(&self.ids()).into_iter().collect())
    }

    fn games_of_each_player(&self, ids: &GameIdSet) -> Vec<(&str, u64)> {
        let mut games = vec![0; self.players.len()];
        for (number, rows) in ids.segments() {
            let by_name = SelectedSegment { store: self, number, rows }.games_by_name();
            for (name, count) in by_name.into_iter().enumerate() {
                games[self.players.id(number, name).index()] += u64::from(count);
            }
        }
        let players = self.players.ids().zip(games).filter(|&(_, games)| games > 0);
        players.map(|(id, games)| (self.players.name(id), games)).collect()
    }
}

impl SelectedSegment<'_> {
    /// Counts the selected games of each name in the segment's list.
    pub(crate) fn games_by_name(self) -> Vec<u32> {
        let mut games = vec![0; self.segment().names.len()];
        let outlines = self.segment().outlines.all();
        self.rows.iter().for_each(|row| {
            for name in outlines[row].names.into_iter().filter(|&name| name != NO_NAME) {
                games[usize::from(name)] += 1;
            }
        });
        games
    }
}
