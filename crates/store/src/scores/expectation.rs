//! Predicts the score of a game from its players' ratings and colours.

use foldhash::HashMap;
use moveweave_numerics::fit::LogOddsModel;
use moveweave_rules::{Color, GameKind, Winner};
use serde::{Deserialize, Serialize};

use super::pairing::{GamePairingAndWinner, LOG_ODDS_PER_POINT};

/// The usual worth of the first move in chess, in Elo points.
const WHITES_ADVANTAGE: f64 = 35.0;
/// With fewer rated games than this, a fit would be less reliable than Elo's formula.
const MIN_GAMES_TO_FIT: u64 = 1000;

/// A logistic curve that gives Black's expected score from Black's lead in rating.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ExpectedScoreModel(LogOddsModel);

/// The numbers of rated, finished games and of Black's half points, by Black's lead in Elo points.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct ResultsByEloLead(HashMap<i32, [u64; 2]>);

impl ResultsByEloLead {
    /// Adds a game's result, if it has one and a lead.
    #[inline]
    pub fn add(&mut self, black_lead: Option<f32>, winner: Option<Winner>) {
        let Some((lead, winner)) = black_lead.zip(winner) else { return };
        self.add_row(lead.round() as i32, [1, (2.0 * winner.points(Color::Black)) as u64]);
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&lead, &row)| self.add_row(lead, row));
    }

    #[inline]
    fn add_row(&mut self, lead: i32, [games, half_points]: [u64; 2]) {
        let row = self.0.entry(lead).or_default();
        *row = [row[0] + games, row[1] + half_points];
    }
}

impl ExpectedScoreModel {
    /// Fits a curve if there are enough results. In Go, komi and handicap are part of the lead.
    pub fn new(kind: GameKind, results: &ResultsByEloLead) -> Self {
        let advantage = if kind.is_chess() { WHITES_ADVANTAGE } else { 0.0 };
        let usual = LogOddsModel { intercept: -advantage * LOG_ODDS_PER_POINT, slope: 1.0 };
        if results.0.values().map(|[games, _]| games).sum::<u64>() < MIN_GAMES_TO_FIT {
            return Self(usual);
        }

        let mut rows = Vec::from_iter(&results.0);
        rows.sort_unstable();
        let rows = rows.into_iter().map(|(&lead, &[games, half_points])| {
            [f64::from(lead) * LOG_ODDS_PER_POINT, games as f64, half_points as f64 / 2.0]
        });
        Self(usual.fitted_to(&Vec::from_iter(rows)))
    }

    #[inline]
    pub fn at_lead(&self, black_lead: f32) -> f64 {
        self.0.at(f64::from(black_lead) * LOG_ODDS_PER_POINT)
    }

    #[inline]
    pub fn of_black(&self, pairing: &GamePairingAndWinner) -> Option<f64> {
        let blacks = self.at_lead(pairing.black_lead?);
        Some(if pairing.is_swapped { 1.0 - blacks } else { blacks })
    }
}
