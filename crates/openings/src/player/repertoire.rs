//! Finds the positions that a player chooses to enter, and how the player scores in them.

use std::cmp::Reverse;

use moveweave_numerics::{FALSE_DISCOVERY_RATE, q_values};
use moveweave_rules::{Color, PositionKey, WinDrawCounts};
use rayon::prelude::*;

use super::{PlayerResults, PlayerScoreSummary};
use crate::{LineAndPly, LineId, Lines};

/// The fewest finished games on which a player's choice is judged.
pub const FEWEST_JUDGED: usize = 5;
/// The first ply at which a choice is listed, because a first move alone is not an opening.
const FIRST_JUDGED_PLY: u16 = 2;
/// The fewest points by which the games of a best or worst opening differ from the expectation.
const LEAST_POINTS: f64 = 0.5;
const MOST_LISTED_A_SIDE: usize = 10;

/// A position that a player enters by their own move, in any order of moves, with their results.
#[derive(Debug, Clone, PartialEq)]
pub struct RepertoireLine {
    pub side: Color,
    /// The ply at which each line first reaches the position, sorted by line.
    pub places: Vec<LineAndPly>,
    /// One of the `places` with the commonest order of moves.
    pub example: LineAndPly,
    pub results: WinDrawCounts,
    pub standing: PlayerScoreSummary,
    /// The lowest false discovery rate at which the score differs from the expected score.
    pub q_value: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Repertoire {
    /// The player's score over all games with each side, indexed by [`Color`].
    pub totals: [PlayerScoreSummary; 2],
    /// The number of the player's games that start with setup stones or from a set-up position.
    pub handicap_games: usize,
    /// The player's choices, sorted by side, then depth, then most played first.
    pub choices: Vec<RepertoireLine>,
    /// The choices furthest below expectation, the worst first. No two share most of their games.
    pub worst: Vec<RepertoireLine>,
    /// The choices furthest above expectation, the best first. No two share most of their games.
    pub best: Vec<RepertoireLine>,
}

impl RepertoireLine {
    /// Returns whether the gain is significant, allowing for the number of choices that are tested.
    pub fn is_clear(&self) -> bool {
        let PlayerScoreSummary { gain, .. } = self.standing;
        self.q_value <= FALSE_DISCOVERY_RATE && (gain.high < 0.0 || gain.low > 0.0)
    }
}

impl Repertoire {
    pub(super) fn of(lines: &Lines, player: &PlayerResults, depth: usize) -> Self {
        let own: [Vec<_>; 2] = [Color::Black, Color::White].map(|side| {
            lines.numbers().filter(|&line| player.has(lines.played_side(line, side))).collect()
        });
        let totals = [Color::Black, Color::White].map(|side| {
            player.summary(own[side as usize].iter().map(|&line| lines.played_side(line, side)))
        });

        let mut choices = Vec::new();
        for &side in Color::ALL {
            choices.extend(choices_of(lines, player, &own[side as usize], side, depth));
        }
        add_q_values(&mut choices);
        choices.sort_by_key(|choice| {
            (choice.side, choice.example.ply, Reverse(choice.places.len()), choice.example)
        });

        // A choice that is made in most games sets the baseline, and any small difference in it
        // would lead the lists. Such a choice is therefore listed only if it is significant.
        let judged = choices.iter().filter(|choice| {
            let is_the_rule = 2 * choice.places.len() > own[choice.side as usize].len();
            choice.example.ply >= FIRST_JUDGED_PLY && (!is_the_rule || choice.is_clear())
        });
        let losing = judged.clone().filter(|choice| choice.standing.points_lost() >= LEAST_POINTS);
        let gaining = judged.filter(|choice| choice.standing.points_lost() <= -LEAST_POINTS);
        let handicaps = own.iter().flatten().filter(|&&line| lines.as_played(line).has_setup());
        Self {
            totals,
            handicap_games: handicaps.count(),
            worst: extremes(losing.collect()),
            best: extremes(gaining.collect()),
            choices,
        }
    }

    pub fn total(&self, side: Color) -> PlayerScoreSummary {
        self.totals[side as usize]
    }

    /// Returns a first move that clearly scores badly. First moves are never in `worst`.
    pub fn weak_first_move(&self) -> Option<&RepertoireLine> {
        self.choices.iter().find(|choice| {
            let is_first_move = choice.example.ply < FIRST_JUDGED_PLY;
            is_first_move && choice.is_clear() && choice.standing.gain.value < 0.0
        })
    }
}

/// Returns the player's choices with one side. `own` has the lines in which they had that side.
fn choices_of(
    lines: &Lines,
    player: &PlayerResults,
    own: &[LineId],
    side: Color,
    depth: usize,
) -> Vec<RepertoireLine> {
    let mut reached: Vec<_> =
        own.par_iter().flat_map_iter(|&line| after_own_moves(lines, line, side, depth)).collect();
    reached.par_sort_unstable();
    reached.dedup_by_key(|&mut (key, place)| (key, place.line));

    let by_position = reached.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() >= FEWEST_JUDGED);
    let choices = by_position.map(|arrivals| {
        let places: Vec<_> = arrivals.iter().map(|&(_, place)| place).collect();
        let results = WinDrawCounts::of(places.iter().map(|place| lines.winner(place.line)));
        let standing =
            player.summary(places.iter().map(|place| lines.played_side(place.line, side)));
        let example = lines.commonest_order(&places);
        RepertoireLine { side, places, example, results, standing, q_value: 1.0 }
    });
    choices.filter(|choice| choice.standing.finished >= FEWEST_JUDGED).collect()
}

/// Returns the position after each move of `side`, except for passes and setup stones.
fn after_own_moves(
    lines: &Lines,
    line: LineId,
    side: Color,
    depth: usize,
) -> impl Iterator<Item = (PositionKey, LineAndPly)> {
    let play = lines.as_played(line);
    let places = (1..=u16::MAX).map(move |ply| LineAndPly { line, ply });
    let positions = lines.replay(line).skip(1).zip(places).take(depth);
    positions.map(|(position, place)| (position.key, place)).filter(move |&(_, place)| {
        let index = usize::from(place.ply) - 1;
        let is_setup = index == 0 && lines.game_ply_at(place) == 0;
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

/// Returns the choices to list, the significant ones first and then by the size of their gain.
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
        if has_room && !of_side.any(|other| share_most_games(other, choice)) {
            listed.push(choice.clone());
        }
    }
    listed
}

/// Returns whether most lines of the less played choice also make the other choice.
fn share_most_games(a: &RepertoireLine, b: &RepertoireLine) -> bool {
    let (smaller, larger) = if a.places.len() <= b.places.len() { (a, b) } else { (b, a) };
    let is_shared = |line| larger.places.binary_search_by_key(&line, |other| other.line).is_ok();
    let shared = smaller.places.iter().filter(|own| is_shared(own.line));
    2 * shared.count() > smaller.places.len()
}
