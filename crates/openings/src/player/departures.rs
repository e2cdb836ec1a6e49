//! Where games first reach a position that no game of a reference has.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::go::PASS;
use moveweave_rules::{CanonicalPosition, Color, GameMoves, Move, PositionKey, ResultCounts};
use moveweave_store::scores::{Gain, GainSums, ScoredGames};
use rayon::prelude::*;

use super::{PlayerResults, ScoreSummary, commonest_order, seat};
use crate::positions::Sought;
use crate::{LinePly, Lines, plies_in_reference};

const MOST_ALTERNATIVES: usize = 3;
/// Advice takes this many of the player's games, and as many of the reference with one move.
pub const FEWEST_FOR_ADVICE: usize = 3;

/// The last position that a game shares with the reference before it first leaves.
#[derive(Debug, Clone)]
pub struct Departure {
    pub place: LinePly,
    /// `None` for a game that stays in the reference to its end, or for the whole depth.
    pub leaving_move: Option<Move>,
    /// The reference's games that reach it. None, if they lack even the game's handicap.
    pub reference_games: usize,
    /// Its most played moves there.
    pub alternatives: Vec<MoveResults>,
    /// The gain of the first of those moves in the reference.
    pub reference_gain: Option<Gain>,
    position: CanonicalPosition,
}

/// A move, turned as the game was played, and the games that have it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MoveResults {
    pub mv: Move,
    pub results: ResultCounts,
}

/// A position at which several games leave the reference.
#[derive(Debug, Clone)]
pub struct DeparturePosition {
    /// The side that leaves.
    pub side: Color,
    pub places: Vec<LinePly>,
    /// One that took the commonest way there. The moves here are turned as it was played.
    pub example: LinePly,
    /// The moves that leave, the most played first.
    pub played: Vec<MoveResults>,
    /// The reference's most played moves, of those that have enough games.
    pub advice: Vec<MoveResults>,
    /// If a player was named.
    pub standing: Option<ScoreSummary>,
}

/// What a reference has of some positions.
struct Book {
    sought: Sought,
    /// By slot.
    games: Vec<u32>,
    /// By slot. The moves lie on the common board.
    moves: HashMap<u32, Vec<MoveResults>>,
    /// The gain of each of those moves.
    gains: HashMap<(u32, Move), GainSums>,
}

/// One for each of the `chosen` plays. The reference is folded if they are.
pub(super) fn departures(
    plays: &Lines,
    chosen: &[u32],
    (reference, scored): (&Lines, &ScoredGames),
    depth: usize,
    progress: &Progress,
) -> Result<Vec<Departure>, Cancelled> {
    let keys = |&play: &u32| plays.replay(play).take(depth.saturating_add(1)).map(|at| at.key);
    let keys: Vec<_> = chosen.par_iter().flat_map_iter(keys).collect();
    let book = Book::of(reference, scored, Sought::new(&keys), progress)?;
    let mut departures: Vec<_> =
        chosen.par_iter().map(|&play| book.departure(plays, play, depth)).collect();

    let mut gains = HashMap::default();
    for departure in &mut departures {
        let key = departure.position.key;
        departure.reference_gain = *gains.entry(key).or_insert_with(|| book.gain_of_main_move(key));
    }
    Ok(departures)
}

impl Book {
    fn of(
        reference: &Lines,
        scored: &ScoredGames,
        sought: Sought,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut games = vec![0; sought.slots()];
        let mut moves = HashMap::<u32, Vec<MoveResults>>::default();
        let mut gains = HashMap::<_, GainSums>::default();
        let all = Vec::from_iter(reference.numbers());
        sought.scan(reference, &all, progress, |play, sightings| {
            for seen in sightings {
                games[seen.slot as usize] += 1;
                let place = LinePly { line: play, ply: seen.ply };
                let next = reference.next_move(place).or_else(|| {
                    let left = after_leaving(reference, place)?;
                    sought.slot(left.key).into_iter().for_each(|slot| games[slot as usize] += 1);
                    Some(PASS)
                });
                if let Some(next) = next {
                    let common = seen.to_common.common_move(reference.kind(), next);
                    let of_position = moves.entry(seen.slot).or_default();
                    results_of(of_position, common).add(reference.winner(play));
                    let mover =
                        seat(reference, play, reference.as_played(play).mover(seen.ply.into()));
                    let sums = gains.entry((seen.slot, common)).or_default();
                    sums.add(&scored[mover.game], mover.color);
                }
            }
        })?;

        moves.values_mut().for_each(|moves| sort_by_games(moves));
        Ok(Self { sought, games, moves, gains })
    }

    fn games_at(&self, position: CanonicalPosition) -> usize {
        self.sought.slot(position.key).map_or(0, |slot| self.games[slot as usize] as usize)
    }

    fn gain_of_main_move(&self, key: PositionKey) -> Option<Gain> {
        let slot = self.sought.slot(key)?;
        self.gains[&(slot, self.moves.get(&slot)?.first()?.mv)].gain()
    }

    fn departure(&self, plays: &Lines, play: u32, depth: usize) -> Departure {
        let last_ply = plays.as_played(play).moves.len().min(depth);
        let positions = plays.replay(play).take(last_ply + 1);
        let known_plies = plies_in_reference(positions.map(|at| self.games_at(at) as u32));
        let place = LinePly { line: play, ply: known_plies.unwrap_or(last_ply) as u16 };
        let position = CanonicalPosition::after(plays.until(place), plays.is_folded());

        let known = self.sought.slot(position.key).and_then(|slot| self.moves.get(&slot));
        let alternatives = known.into_iter().flatten().take(MOST_ALTERNATIVES).map(|&common| {
            MoveResults { mv: position.to_common.own_move(plays.kind(), common.mv), ..common }
        });
        Departure {
            place,
            leaving_move: known_plies.and(plays.next_move(place)),
            reference_games: self.games_at(position),
            alternatives: alternatives.collect(),
            reference_gain: None,
            position,
        }
    }
}

/// Where a corner's line ends, the side to move has played elsewhere. `None` for a whole game.
fn after_leaving(plays: &Lines, end: LinePly) -> Option<CanonicalPosition> {
    plays.plan().corner?;
    let play = plays.until(end);
    let moves = [play.moves, &[PASS]].concat();
    Some(CanonicalPosition::after(GameMoves { moves: &moves, ..play }, plays.is_folded()))
}

fn results_of(moves: &mut Vec<MoveResults>, mv: Move) -> &mut ResultCounts {
    let place = moves.iter().position(|known| known.mv == mv).unwrap_or_else(|| {
        moves.push(MoveResults { mv, results: ResultCounts::default() });
        moves.len() - 1
    });
    &mut moves[place].results
}

fn sort_by_games(moves: &mut [MoveResults]) {
    moves.sort_by_key(|known| (Reverse(known.results.games), known.mv));
}

impl Departure {
    /// The side of its play that is to move.
    pub fn side(&self, plays: &Lines) -> Color {
        plays.as_played(self.place.line).mover(self.place.ply.into())
    }

    /// Whether it leaves a position of the reference by a move of this player's.
    pub fn is_by(&self, plays: &Lines, record: &PlayerResults) -> bool {
        self.leaves() && record.has(seat(plays, self.place.line, self.side(plays)))
    }

    fn leaves(&self) -> bool {
        self.leaving_move.is_some() && self.reference_games > 0
    }
}

impl DeparturePosition {
    /// With a record, only the player's own, the costliest first. Else the commonest first.
    pub(super) fn all(
        plays: &Lines,
        departures: &[Departure],
        record: Option<&PlayerResults>,
    ) -> Vec<Self> {
        let mut by_position = BTreeMap::<PositionKey, Vec<&Departure>>::new();
        for departure in departures {
            if record.map_or(departure.leaves(), |record| departure.is_by(plays, record)) {
                by_position.entry(departure.position.key).or_default().push(departure);
            }
        }

        // Several corners of one game have one result, and so count once.
        let groups = by_position.into_values().filter(|group| {
            let games = group.iter().map(|departure| plays.game(departure.place.line));
            HashSet::from_iter(games).len() >= FEWEST_FOR_ADVICE
        });
        let mut exits: Vec<_> =
            groups.filter_map(|group| Self::of(plays, &group, record)).collect();
        let cost = |exit: &Self| exit.standing.map_or(0.0, |standing| standing.cost());
        exits.sort_by(|a, b| cost(b).total_cmp(&cost(a)).then(b.places.len().cmp(&a.places.len())));
        exits
    }

    /// `None` if the reference has too few games there to advise a move.
    fn of(plays: &Lines, group: &[&Departure], record: Option<&PlayerResults>) -> Option<Self> {
        let places: Vec<_> = group.iter().map(|departure| departure.place).collect();
        let example = commonest_order(plays, &places);
        let shown = group.iter().find(|departure| departure.place == example)?;
        let side = shown.side(plays);

        let mut advice = shown.alternatives.clone();
        advice.retain(|known| known.results.games >= FEWEST_FOR_ADVICE as u64);
        if advice.is_empty() {
            return None;
        }

        let mut played = Vec::new();
        for Departure { place, leaving_move, position, .. } in group {
            let common = position.to_common.common_move(plays.kind(), (*leaving_move)?);
            let as_shown = shown.position.to_common.own_move(plays.kind(), common);
            results_of(&mut played, as_shown).add(plays.winner(place.line));
        }
        sort_by_games(&mut played);

        let seats = places.iter().map(|place| seat(plays, place.line, side));
        let standing = record.map(|record| record.standing(seats));
        Some(Self { side, places, example, played, advice, standing })
    }
}
