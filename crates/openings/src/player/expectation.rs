//! What the ratings predict of a game.

use moveweave_rules::{Color, Facts, Rank};

/// By Elo's definition, this many points make the odds ten to one.
const ELO_SCALE: f64 = 400.0;
/// What one stone adds to the log of the odds. `docs/methods.md` says how it was measured.
const LOG_ODDS_A_STONE: f64 = 0.45;
/// The komi of an even game, which is worth half a stone.
const FAIR_KOMI: f64 = 6.5;

/// The points that one side should get. `None` unless both players have a rating, or an amateur's
/// rank: professional ranks are titles, and predict little.
pub fn expected_score(facts: &Facts, side: Color) -> Option<f64> {
    let blacks_lead = lead_in_elo(facts).or_else(|| lead_in_ranks(facts))?;
    let blacks = 1.0 / (1.0 + (-blacks_lead).exp());
    Some(if side == Color::Black { blacks } else { 1.0 - blacks })
}

/// Black's, as the log of the odds.
fn lead_in_elo(facts: &Facts) -> Option<f64> {
    let [black, white] = facts.elos;
    let lead = (f64::from(black?) - f64::from(white?)) * 10f64.ln() / ELO_SCALE;
    Some(lead + LOG_ODDS_A_STONE * stones_given(facts))
}

fn lead_in_ranks(facts: &Facts) -> Option<f64> {
    let first_professional = Rank::professional(1)?;
    let [black, white] = facts.ranks.map(|rank| rank.filter(|&rank| rank < first_professional));
    let ranks_ahead = f64::from(black?.steps()) - f64::from(white?.steps());
    Some(LOG_ODDS_A_STONE * (ranks_ahead + stones_given(facts)))
}

/// What Black gets beyond an even game. The first handicap stone is only the first move.
fn stones_given(facts: &Facts) -> f64 {
    let usual_komi = if facts.handicap > 0 { 0.0 } else { FAIR_KOMI };
    let komi = facts.komi.map_or(usual_komi, f64::from);
    let by_komi = ((FAIR_KOMI - komi) / (2.0 * FAIR_KOMI)).clamp(-1.0, 1.0);
    f64::from(facts.handicap.saturating_sub(1)) + by_komi
}

#[test]
fn a_handicap_that_fits_the_ranks_makes_the_game_even() {
    let rated = Facts { elos: [Some(2000), Some(1600)], ..Facts::default() };
    assert!((expected_score(&rated, Color::White).unwrap() - 1.0 / 11.0).abs() < 1e-12);

    let ranks = [Rank::kyu(2), Rank::dan(2)];
    let fitting = Facts { ranks, handicap: 3, komi: Some(-6.5), ..Facts::default() };
    assert_eq!(expected_score(&fitting, Color::Black), Some(0.5));
    assert!(expected_score(&Facts { ranks, ..Facts::default() }, Color::Black) < Some(0.25));

    let professionals = Facts { ranks: [Rank::professional(1); 2], ..Facts::default() };
    assert_eq!(expected_score(&professionals, Color::Black), None);
}
