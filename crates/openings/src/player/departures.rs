//! Where games first reach a position that no game of a reference has.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::go::PASS;
use moveweave_rules::{Color, Move, Play, Results};
use moveweave_scores::{Gain, GainSums, ScoredGames};
use rayon::prelude::*;

use super::{Record, Standing, commonest_order, seat};
use crate::positions::{Sought, Station};
use crate::{Place, Plays, plies_in_reference};

const MOST_ALTERNATIVES: usize = 3;
/// Advice takes this many of the player's games, and as many of the reference with one move.
pub const FEWEST_FOR_ADVICE: usize = 3;

/// The last position that a game shares with the reference before it first leaves.
#[derive(Debug, Clone)]
pub struct Departure {
    pub place: Place,
    /// `None` for a game that stays in the reference to its end, or for the whole depth.
    pub leaving_move: Option<Move>,
    /// The reference's games that reach it. None, if they lack even the game's handicap.
    pub reference_games: usize,
    /// Its most played moves there.
    pub alternatives: Vec<Alternative>,
    /// The gain of the first of those moves in the reference.
    pub reference_gain: Option<Gain>,
    station: Station,
}

/// A move, turned as the game was played, and the games that have it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Alternative {
    pub mv: Move,
    pub results: Results,
}

/// A position at which several games leave the reference.
#[derive(Debug, Clone)]
pub struct Exit {
    /// The side that leaves.
    pub side: Color,
    pub places: Vec<Place>,
    /// One that took the commonest way there. The moves here are turned as it was played.
    pub example: Place,
    /// The moves that leave, the most played first.
    pub played: Vec<Alternative>,
    /// The reference's most played moves, of those that have enough games.
    pub advice: Vec<Alternative>,
    /// If a player was named.
    pub standing: Option<Standing>,
}

/// What a reference has of some positions.
struct Book {
    sought: Sought,
    /// By slot.
    games: Vec<u32>,
    /// By slot. The moves lie on the common board.
    moves: HashMap<u32, Vec<Alternative>>,
    /// The gain of each of those moves.
    gains: HashMap<(u32, Move), GainSums>,
}

/// One for each of the `chosen` plays. The reference is folded if they are.
pub(super) fn departures(
    plays: &Plays,
    chosen: &[u32],
    (reference, scored): (&Plays, &ScoredGames),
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
        let key = departure.station.key;
        departure.reference_gain = *gains.entry(key).or_insert_with(|| book.gain_of_main_move(key));
    }
    Ok(departures)
}

impl Book {
    fn of(
        reference: &Plays,
        scored: &ScoredGames,
        sought: Sought,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut games = vec![0; sought.slots()];
        let mut moves = HashMap::<u32, Vec<Alternative>>::default();
        let mut gains = HashMap::<_, GainSums>::default();
        let all = Vec::from_iter(reference.numbers());
        sought.scan(reference, &all, progress, |play, sightings| {
            for seen in sightings {
                games[seen.slot as usize] += 1;
                let place = Place { play, ply: seen.ply };
                let next = reference.next_move(place).or_else(|| {
                    let left = after_leaving(reference, place)?;
                    sought.slot(left.key).into_iter().for_each(|slot| games[slot as usize] += 1);
                    Some(PASS)
                });
                if let Some(next) = next {
                    let common = seen.to_common.common_move(reference.kind(), next);
                    let of_position = moves.entry(seen.slot).or_default();
                    results_of(of_position, common).add(reference.winner(play));
                    let mover = seat(reference, play, reference.play(play).mover(seen.ply.into()));
                    let sums = gains.entry((seen.slot, common)).or_default();
                    sums.add(&scored[mover.game], mover.color);
                }
            }
        })?;

        moves.values_mut().for_each(|moves| sort_by_games(moves));
        Ok(Self { sought, games, moves, gains })
    }

    fn games_at(&self, station: Station) -> usize {
        self.sought.slot(station.key).map_or(0, |slot| self.games[slot as usize] as usize)
    }

    fn gain_of_main_move(&self, key: u64) -> Option<Gain> {
        let slot = self.sought.slot(key)?;
        self.gains[&(slot, self.moves.get(&slot)?.first()?.mv)].gain()
    }

    fn departure(&self, plays: &Plays, play: u32, depth: usize) -> Departure {
        let last_ply = plays.play(play).moves.len().min(depth);
        let stations = plays.replay(play).take(last_ply + 1);
        let known_plies = plies_in_reference(stations.map(|at| self.games_at(at) as u32));
        let place = Place { play, ply: known_plies.unwrap_or(last_ply) as u16 };
        let station = Station::after(plays.until(place), plays.is_folded());

        let known = self.sought.slot(station.key).and_then(|slot| self.moves.get(&slot));
        let alternatives = known.into_iter().flatten().take(MOST_ALTERNATIVES).map(|&common| {
            Alternative { mv: station.to_common.own_move(plays.kind(), common.mv), ..common }
        });
        Departure {
            place,
            leaving_move: known_plies.and(plays.next_move(place)),
            reference_games: self.games_at(station),
            alternatives: alternatives.collect(),
            reference_gain: None,
            station,
        }
    }
}

/// Where a corner's line ends, the side to move has played elsewhere. `None` for a whole game.
fn after_leaving(plays: &Plays, end: Place) -> Option<Station> {
    plays.corners()?;
    let play = plays.until(end);
    let moves = [play.moves, &[PASS]].concat();
    Some(Station::after(Play { moves: &moves, ..play }, plays.is_folded()))
}

fn results_of(moves: &mut Vec<Alternative>, mv: Move) -> &mut Results {
    let place = moves.iter().position(|known| known.mv == mv).unwrap_or_else(|| {
        moves.push(Alternative { mv, results: Results::default() });
        moves.len() - 1
    });
    &mut moves[place].results
}

fn sort_by_games(moves: &mut [Alternative]) {
    moves.sort_by_key(|known| (Reverse(known.results.games), known.mv));
}

impl Departure {
    /// The side of its play that is to move.
    pub fn side(&self, plays: &Plays) -> Color {
        plays.play(self.place.play).mover(self.place.ply.into())
    }

    /// Whether it leaves a position of the reference by a move of this player's.
    pub fn is_by(&self, plays: &Plays, record: &Record) -> bool {
        self.leaves() && record.has(seat(plays, self.place.play, self.side(plays)))
    }

    fn leaves(&self) -> bool {
        self.leaving_move.is_some() && self.reference_games > 0
    }
}

impl Exit {
    /// With a record, only the player's own, the costliest first. Else the commonest first.
    pub(super) fn all(
        plays: &Plays,
        departures: &[Departure],
        record: Option<&Record>,
    ) -> Vec<Self> {
        let mut by_position = BTreeMap::<u64, Vec<&Departure>>::new();
        for departure in departures {
            if record.map_or(departure.leaves(), |record| departure.is_by(plays, record)) {
                by_position.entry(departure.station.key).or_default().push(departure);
            }
        }

        // Several corners of one game have one result, and so count once.
        let groups = by_position.into_values().filter(|group| {
            let games = group.iter().map(|departure| plays.game(departure.place.play));
            HashSet::from_iter(games).len() >= FEWEST_FOR_ADVICE
        });
        let mut exits: Vec<_> =
            groups.filter_map(|group| Self::of(plays, &group, record)).collect();
        let cost = |exit: &Self| exit.standing.map_or(0.0, |standing| standing.cost());
        exits.sort_by(|a, b| cost(b).total_cmp(&cost(a)).then(b.places.len().cmp(&a.places.len())));
        exits
    }

    /// `None` if the reference has too few games there to advise a move.
    fn of(plays: &Plays, group: &[&Departure], record: Option<&Record>) -> Option<Self> {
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
        for Departure { place, leaving_move, station, .. } in group {
            let common = station.to_common.common_move(plays.kind(), (*leaving_move)?);
            let as_shown = shown.station.to_common.own_move(plays.kind(), common);
            results_of(&mut played, as_shown).add(plays.winner(place.play));
        }
        sort_by_games(&mut played);

        let seats = places.iter().map(|place| seat(plays, place.play, side));
        let standing = record.map(|record| record.standing(seats));
        Some(Self { side, places, example, played, advice, standing })
    }
}
