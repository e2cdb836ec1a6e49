//! The positions that a player chooses to go into, and how they fare there.

use std::cmp::Reverse;

use moveweave_numerics::{FALSE_DISCOVERY_RATE, q_values};
use moveweave_rules::{Color, PositionKey, ResultCounts};
use rayon::prelude::*;

use super::{PlayerResults, ScoreSummary, commonest_order, seat};
use crate::{LinePly, Lines};

/// A choice is judged from this many finished games.
pub const FEWEST_JUDGED: usize = 5;
/// A first move alone is no opening.
const FIRST_JUDGED_PLY: u16 = 2;
/// The games of a best or worst opening differ from what was expected by this many points.
const LEAST_POINTS: f64 = 0.5;
const MOST_LISTED_A_SIDE: usize = 10;

/// A position after one of the player's own moves, by any order of moves.
#[derive(Debug, Clone, PartialEq)]
pub struct RepertoireLine {
    pub side: Color,
    /// Where each of its plays first reaches it.
    pub places: Vec<LinePly>,
    /// One of those that took the commonest way there.
    pub example: LinePly,
    pub results: ResultCounts,
    pub standing: ScoreSummary,
    /// The least false discovery rate at which it differs from what was expected.
    pub q_value: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Repertoire {
    /// Of all the player's games with each side, in the order of [`Color`].
    pub totals: [ScoreSummary; 2],
    /// Those of them that start from set-up stones.
    pub handicap_games: usize,
    /// By side, depth and games.
    pub choices: Vec<RepertoireLine>,
    /// Those most below what was expected, the worst first. No two rest mostly on the same games.
    pub worst: Vec<RepertoireLine>,
    /// The same above it.
    pub best: Vec<RepertoireLine>,
}

impl RepertoireLine {
    /// Whether chance is no fair explanation, among so many choices.
    pub fn is_clear(&self) -> bool {
        let ScoreSummary { gain, .. } = self.standing;
        self.q_value <= FALSE_DISCOVERY_RATE && (gain.high < 0.0 || gain.low > 0.0)
    }
}

impl Repertoire {
    pub(super) fn of(plays: &Lines, record: &PlayerResults, depth: usize) -> Self {
        let own = [Color::Black, Color::White].map(|side| {
            Vec::from_iter(plays.numbers().filter(|&play| record.has(seat(plays, play, side))))
        });
        let totals = [Color::Black, Color::White].map(|side| {
            record.standing(own[side as usize].iter().map(|&play| seat(plays, play, side)))
        });

        let mut choices = Vec::new();
        for &side in Color::ALL {
            choices.extend(choices_of(plays, record, &own[side as usize], side, depth));
        }
        add_q_values(&mut choices);
        choices.sort_by_key(|choice| {
            (choice.side, choice.example.ply, Reverse(choice.places.len()), choice.example)
        });

        // What the player does in most games is the measure of the rest, so that any small
        // difference there would lead the lists.
        let judged = choices.iter().filter(|choice| {
            let is_the_rule = 2 * choice.places.len() > own[choice.side as usize].len();
            choice.example.ply >= FIRST_JUDGED_PLY && (!is_the_rule || choice.is_clear())
        });
        let losing = judged.clone().filter(|choice| choice.standing.points_lost() >= LEAST_POINTS);
        let gaining = judged.filter(|choice| choice.standing.points_lost() <= -LEAST_POINTS);
        Self {
            totals,
            handicap_games: own
                .iter()
                .flatten()
                .filter(|&&at| plays.as_played(at).has_setup())
                .count(),
            worst: extremes(losing.collect()),
            best: extremes(gaining.collect()),
            choices,
        }
    }

    pub fn total(&self, side: Color) -> ScoreSummary {
        self.totals[side as usize]
    }

    /// One that clearly goes badly as a whole, though it is no opening to list.
    pub fn weak_first_move(&self) -> Option<&RepertoireLine> {
        let first_moves =
            self.choices.iter().filter(|choice| choice.example.ply < FIRST_JUDGED_PLY);
        first_moves
            .filter(|choice| choice.is_clear())
            .find(|choice| choice.standing.gain.value < 0.0)
    }
}

/// `own` are the plays in which the player had this side.
fn choices_of(
    plays: &Lines,
    record: &PlayerResults,
    own: &[u32],
    side: Color,
    depth: usize,
) -> Vec<RepertoireLine> {
    let mut reached: Vec<_> =
        own.par_iter().flat_map_iter(|&play| after_own_moves(plays, play, side, depth)).collect();
    reached.par_sort_unstable();
    reached.dedup_by_key(|&mut (key, place)| (key, place.line));

    let by_position = reached.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() >= FEWEST_JUDGED);
    let choices = by_position.map(|arrivals| {
        let places: Vec<_> = arrivals.iter().map(|&(_, place)| place).collect();
        let mut results = ResultCounts::default();
        places.iter().for_each(|place| results.add(plays.winner(place.line)));
        let standing = record.standing(places.iter().map(|place| seat(plays, place.line, side)));
        let example = commonest_order(plays, &places);
        RepertoireLine { side, places, example, results, standing, q_value: 1.0 }
    });
    choices.filter(|choice| choice.standing.finished >= FEWEST_JUDGED).collect()
}

/// The key of each position that `side` makes by a stone or a piece. A setup stone is no choice.
fn after_own_moves(
    plays: &Lines,
    number: u32,
    side: Color,
    depth: usize,
) -> impl Iterator<Item = (PositionKey, LinePly)> {
    let play = plays.as_played(number);
    let places = (1..=u16::MAX).map(move |ply| LinePly { line: number, ply });
    let positions = plays.replay(number).skip(1).zip(places).take(depth);
    positions.map(|(position, place)| (position.key, place)).filter(move |&(_, place)| {
        let index = usize::from(place.ply) - 1;
        let is_setup = index == 0 && plays.game_ply_at(place) == 0;
        play.mover(index) == side && !play.kind.is_pass(play.moves[index]) && !is_setup
    })
}

fn add_q_values(choices: &mut [RepertoireLine]) {
    choices.sort_by(|a, b| a.standing.p_value.total_cmp(&b.standing.p_value));
    let p_values: Vec<_> = choices.iter().map(|choice| choice.standing.p_value).collect();
    for (choice, q_value) in choices.iter_mut().zip(q_values(&p_values)) {
        choice.q_value = q_value;
    }
}

/// The clear ones first, and then those furthest from what was expected.
fn extremes(mut ranked: Vec<&RepertoireLine>) -> Vec<RepertoireLine> {
    ranked.sort_by(|a, b| {
        let larger_first = b.standing.gain.value.abs().total_cmp(&a.standing.gain.value.abs());
        let longer_first = b.example.ply.cmp(&a.example.ply);
        b.is_clear().cmp(&a.is_clear()).then(larger_first).then(longer_first)
    });

    let mut listed = Vec::<RepertoireLine>::new();
    for choice in ranked {
        let mut of_side = listed.iter().filter(|other| other.side == choice.side);
        let has_room = of_side.clone().count() < MOST_LISTED_A_SIDE;
        if has_room && !of_side.any(|other| rest_on_the_same_games(other, choice)) {
            listed.push(choice.clone());
        }
    }
    listed
}

/// Whether most plays of the smaller are also the larger's.
fn rest_on_the_same_games(a: &RepertoireLine, b: &RepertoireLine) -> bool {
    let (smaller, larger) = if a.places.len() <= b.places.len() { (a, b) } else { (b, a) };
    let shared = smaller
        .places
        .iter()
        .filter(|own| larger.places.binary_search_by_key(&own.line, |other| other.line).is_ok());
    2 * shared.count() > smaller.places.len()
}
