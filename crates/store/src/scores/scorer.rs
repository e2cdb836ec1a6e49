//! Scores single games of a selection, for a search or a click that meets only some of its games.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use moveweave_numerics::ObservationClusterId;
use moveweave_rules::Color;

use super::pairing::black_lead_in;
use super::players::cluster_of_game;
use super::{GamePairingAndWinner, ScoreModelAndPlayerRanks};
use crate::{Selection, StoredGame};

/// The expected scores are worked out in advance for leads of up to this many whole Elo points.
const MAX_TABULATED_LEAD: i32 = 1000;

/// The values of [`GameScorer::clusters`] that are no cluster's number plus [`FIRST_CLUSTER`].
const UNKNOWN: u32 = 0;
const SUBJECT: u32 = 1;
const FIRST_CLUSTER: u32 = 2;

/// Gives the same scores as [`ScoredGames`](super::ScoredGames), but keeps nothing for each game.
pub struct GameScorer {
    scoring: Arc<ScoreModelAndPlayerRanks>,
    /// Black's expected score for each whole lead, from the most negative one.
    expected_by_lead: Vec<f32>,
    /// The cluster of each player of the store, which is looked up on first use.
    clusters: Vec<AtomicU32>,
}

/// How one side did in a rated, finished game, and what was expected of it.
#[derive(Debug, Clone, Copy)]
pub struct ScoredSide {
    pub points: f64,
    pub expected: f64,
    pub cluster: ObservationClusterId,
}

impl GameScorer {
    /// Makes a scorer for the games of `selection`'s store, with a model that is already fitted.
    pub fn new(selection: &Selection, scoring: Arc<ScoreModelAndPlayerRanks>) -> Self {
        let leads = -MAX_TABULATED_LEAD..=MAX_TABULATED_LEAD;
        Self {
            expected_by_lead: leads.map(|lead| scoring.black_expected(lead as f32)).collect(),
            clusters: selection.store().players.ids().map(|_| UNKNOWN.into()).collect(),
            scoring,
        }
    }

    /// Returns a side's score, if the game is rated and finished.
    #[inline(always)]
    pub fn score(&self, game: StoredGame<'_>, side: Color) -> Option<ScoredSide> {
        let (winner, lead) = (game.packed_headers().winner()?, black_lead_in(game)?);
        let is_whole = lead as i32 as f32 == lead;
        let tabulated = self.expected_by_lead.get((lead as i32 + MAX_TABULATED_LEAD) as usize);
        let blacks = f64::from(match tabulated {
            Some(&expected) if is_whole => expected,
            _ => self.scoring.black_expected(lead),
        });
        let known = game.player_id(side).map(|id| self.clusters[id.index()].load(Relaxed));
        let known = known.and_then(|known| known.checked_sub(FIRST_CLUSTER));
        Some(ScoredSide {
            points: winner.points(side),
            expected: if side == Color::Black { blacks } else { 1.0 - blacks },
            cluster: known
                .and_then(ObservationClusterId::numbered)
                .unwrap_or_else(|| self.cluster(game, side)),
        })
    }

    #[inline(never)]
    fn cluster(&self, game: StoredGame<'_>, side: Color) -> ObservationClusterId {
        let of_player = game.player_id(side).and_then(|id| {
            let known = &self.clusters[id.index()];
            if known.load(Relaxed) == SUBJECT {
                return None;
            }
            let cluster = self.scoring.cluster_of_player(game.player_table.key(id));
            known.store(cluster.map_or(SUBJECT, |it| FIRST_CLUSTER + it.number()), Relaxed);
            cluster
        });
        of_player.unwrap_or_else(|| independent_cluster(game))
    }
}

impl ScoredSide {
    /// Returns the score for a statistic about this side's player, whose games are independent.
    #[must_use]
    pub fn as_subject(self, game: StoredGame<'_>) -> Self {
        Self { cluster: independent_cluster(game), ..self }
    }
}

fn independent_cluster(game: StoredGame<'_>) -> ObservationClusterId {
    cluster_of_game(GamePairingAndWinner::of(&game).lot)
}

impl Selection {
    /// Returns the scorer whose model is fitted to these games.
    pub fn scorer(&self) -> Arc<GameScorer> {
        self.cached.scorer.get_or_make(&(), || GameScorer::new(self, self.totals().scoring.clone()))
    }
}

impl std::fmt::Debug for GameScorer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GameScorer").finish_non_exhaustive()
    }
}
