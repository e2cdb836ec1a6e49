//! What the ratings and the colours predict of a game.

use std::f64::consts::LN_10;

use foldhash::HashMap;
use moveweave_numerics::fit::LogOdds;
use moveweave_rules::{Color, GameHeaders, GameKind, Rank};
use serde::{Deserialize, Serialize};

use crate::scores::Pairing;

/// By Elo's definition, 400 points make the odds ten to one.
const LOG_ODDS_A_POINT: f64 = LN_10 / 400.0;
/// What the first move is usually worth in chess, in Elo points.
const WHITES_ADVANTAGE: f64 = 35.0;
/// With fewer rated games, a fit would be less sure than Elo's formula.
const FEWEST_FITTED: u64 = 1000;
/// What one stone is worth in Elo points. `docs/methods.md` says how it was measured.
const POINTS_A_STONE: f64 = 0.45 / LOG_ODDS_A_POINT;
/// The komi of an even game, which is worth half a stone.
const FAIR_KOMI: f64 = 6.5;

/// Black's expected score, by Black's lead.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Expectation(LogOdds);

/// The rated, finished games and Black's half points in them, by Black's lead in whole points.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct ResultsByLead(HashMap<i32, [u64; 2]>);

impl ResultsByLead {
    /// The pairing must have the colours of its game.
    #[inline]
    pub fn add(&mut self, pairing: &Pairing) {
        let Some((lead, winner)) = pairing.black_lead.zip(pairing.winner) else { return };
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

impl Expectation {
    /// Fits the results if they are enough. In Go, komi and handicap are part of the lead.
    pub fn new(kind: GameKind, results: &ResultsByLead) -> Self {
        let advantage = if kind == GameKind::Chess { WHITES_ADVANTAGE } else { 0.0 };
        let usual = LogOdds { intercept: -advantage * LOG_ODDS_A_POINT, slope: 1.0 };
        if results.0.values().map(|[games, _]| games).sum::<u64>() < FEWEST_FITTED {
            return Self(usual);
        }

        let mut rows = Vec::from_iter(&results.0);
        rows.sort_unstable();
        let rows = rows.into_iter().map(|(&lead, &[games, half_points])| {
            [f64::from(lead) * LOG_ODDS_A_POINT, games as f64, half_points as f64 / 2.0]
        });
        Self(usual.fitted_to(&Vec::from_iter(rows)))
    }

    #[inline]
    pub fn of_black(&self, pairing: &Pairing) -> Option<f64> {
        let blacks = self.0.at(f64::from(pairing.black_lead?) * LOG_ODDS_A_POINT);
        Some(if pairing.is_swapped { 1.0 - blacks } else { blacks })
    }
}

/// Returns Black's lead in Elo points. It is `None` unless both players have a rating, or an
/// amateur's rank: professional ranks are titles, and predict little.
#[inline]
pub(crate) fn black_lead(facts: &GameHeaders) -> Option<f64> {
    let lead = lead_in_elo(facts).or_else(|| lead_in_ranks(facts))?;
    Some(lead + POINTS_A_STONE * stones_given(facts))
}

fn lead_in_elo(facts: &GameHeaders) -> Option<f64> {
    let [black, white] = facts.elos;
    Some(f64::from(black?) - f64::from(white?))
}

fn lead_in_ranks(facts: &GameHeaders) -> Option<f64> {
    let first_professional = Rank::professional(1)?;
    let [black, white] = facts.ranks.map(|rank| rank.filter(|&rank| rank < first_professional));
    Some(POINTS_A_STONE * (f64::from(black?.steps()) - f64::from(white?.steps())))
}

/// What Black gets beyond an even game. The first handicap stone is only the first move.
fn stones_given(facts: &GameHeaders) -> f64 {
    let usual_komi = if facts.handicap > 0 { 0.0 } else { FAIR_KOMI };
    let komi = facts.komi.map_or(usual_komi, f64::from);
    let by_komi = ((FAIR_KOMI - komi) / (2.0 * FAIR_KOMI)).clamp(-1.0, 1.0);
    f64::from(facts.handicap.saturating_sub(1)) + by_komi
}

#[test]
fn a_handicap_that_fits_the_ranks_makes_the_game_even() {
    let rated = GameHeaders { elos: [Some(2000), Some(1600)], ..GameHeaders::default() };
    assert_eq!(black_lead(&rated), Some(400.0));

    let ranks = [Rank::kyu(2), Rank::dan(2)];
    let fitting = GameHeaders { ranks, handicap: 3, komi: Some(-6.5), ..GameHeaders::default() };
    assert_eq!(black_lead(&fitting), Some(0.0));
    assert!(black_lead(&GameHeaders { ranks, ..GameHeaders::default() }) < Some(-200.0));

    let professionals = GameHeaders { ranks: [Rank::professional(1); 2], ..GameHeaders::default() };
    assert_eq!(black_lead(&professionals), None);
}
