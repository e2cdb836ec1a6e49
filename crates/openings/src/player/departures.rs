//! Finds where games first reach a position that no game of a reference has.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{CanonicalPosition, Color, Move, PositionKey};
use moveweave_store::scores::{Gain, ScoredGames};
use rayon::prelude::*;

use super::reference::{MoveAndResults, ReferencePositionStats, results_of, sort_by_games};
use super::{PlayerResults, PlayerScoreSummary};
use crate::{LineAndPly, LineId, Lines, plies_in_reference};

const MOST_ALTERNATIVES: usize = 3;
/// The fewest games of the player, and of the reference with one move, on which advice is given.
pub const FEWEST_FOR_ADVICE: usize = 3;

/// The last position that a game shares with the reference before it first leaves.
#[derive(Debug, Clone)]
pub struct DepartureFromReference {
    pub place: LineAndPly,
    /// The move that leaves, or `None` if the game stays in the reference to its end or the depth.
    pub leaving_move: Option<Move>,
    /// The number of reference games at the position, which is 0 if none has the game's handicap.
    pub reference_games: usize,
    /// The reference's most played moves in the position.
    pub alternatives: Vec<MoveAndResults>,
    /// The gain in the reference of the first of the `alternatives`.
    pub reference_gain: Option<Gain>,
    position: CanonicalPosition,
}

/// A position at which several games leave the reference.
#[derive(Debug, Clone)]
pub struct SharedDeparturePosition {
    /// The side whose move leaves the reference.
    pub side: Color,
    pub places: Vec<LineAndPly>,
    /// One of the `places` with the commonest order of moves. All moves here have its orientation.
    pub example: LineAndPly,
    /// The moves that leave the reference, the most played first.
    pub played: Vec<MoveAndResults>,
    /// The reference's most played moves that have at least [`FEWEST_FOR_ADVICE`] games.
    pub advice: Vec<MoveAndResults>,
    /// The player's score in these games, if a player was named.
    pub standing: Option<PlayerScoreSummary>,
}

/// Returns the departure of each `chosen` line. The reference must be folded if the lines are.
pub(super) fn departures(
    lines: &Lines,
    chosen: &[LineId],
    (reference, scored): (&Lines, &ScoredGames),
    depth: usize,
    progress: &Progress,
) -> Result<Vec<DepartureFromReference>, Cancelled> {
    let keys = |&line: &LineId| lines.replay(line).take(depth.saturating_add(1)).map(|at| at.key);
    let keys: Vec<_> = chosen.par_iter().flat_map_iter(keys).collect();
    let stats = ReferencePositionStats::of(reference, scored, &keys, progress)?;
    let mut departures: Vec<_> =
        chosen.par_iter().map(|&line| departure(&stats, lines, line, depth)).collect();

    let mut gains = HashMap::default();
    for departure in &mut departures {
        let key = departure.position.key;
        departure.reference_gain =
            *gains.entry(key).or_insert_with(|| stats.gain_of_main_move(key));
    }
    Ok(departures)
}

fn departure(
    stats: &ReferencePositionStats,
    lines: &Lines,
    line: LineId,
    depth: usize,
) -> DepartureFromReference {
    let last_ply = lines.as_played(line).moves.len().min(depth);
    let positions = lines.replay(line).take(last_ply + 1);
    let known_plies = plies_in_reference(positions.map(|at| stats.games_at(at) as u32));
    let place = LineAndPly { line, ply: known_plies.unwrap_or(last_ply) as u16 };
    let position = CanonicalPosition::after(lines.until(place), lines.is_folded());

    let alternatives = stats.moves_at(position.key).iter().take(MOST_ALTERNATIVES).map(|&common| {
        MoveAndResults { mv: position.to_common.own_move(lines.kind(), common.mv), ..common }
    });
    DepartureFromReference {
        place,
        leaving_move: known_plies.and(lines.next_move(place)),
        reference_games: stats.games_at(position),
        alternatives: alternatives.collect(),
        reference_gain: None,
        position,
    }
}

impl DepartureFromReference {
    /// Returns the side of the line that is to move at the departure.
    pub fn side(&self, lines: &Lines) -> Color {
        lines.as_played(self.place.line).mover(self.place.ply.into())
    }

    /// Returns whether the line leaves a position of the reference by a move of this player.
    pub fn is_by(&self, lines: &Lines, player: &PlayerResults) -> bool {
        self.leaves() && player.has(lines.played_side(self.place.line, self.side(lines)))
    }

    fn leaves(&self) -> bool {
        self.leaving_move.is_some() && self.reference_games > 0
    }
}

impl SharedDeparturePosition {
    /// Groups departures by position, the commonest first. Given a player's results, keeps only
    /// that player's departures, the costliest first.
    pub(super) fn all(
        lines: &Lines,
        departures: &[DepartureFromReference],
        player: Option<&PlayerResults>,
    ) -> Vec<Self> {
        let mut by_position = BTreeMap::<PositionKey, Vec<&DepartureFromReference>>::new();
        for departure in departures {
            if player.map_or(departure.leaves(), |player| departure.is_by(lines, player)) {
                by_position.entry(departure.position.key).or_default().push(departure);
            }
        }

        // Several corners of one game have one result, and so count once.
        let groups = by_position.into_values().filter(|group| {
            let games = group.iter().map(|departure| lines.game(departure.place.line));
            HashSet::from_iter(games).len() >= FEWEST_FOR_ADVICE
        });
        let mut shared: Vec<_> =
            groups.filter_map(|group| Self::of(lines, &group, player)).collect();
        let cost = |it: &Self| it.standing.map_or(0.0, |standing| standing.cost());
        shared
            .sort_by(|a, b| cost(b).total_cmp(&cost(a)).then(b.places.len().cmp(&a.places.len())));
        shared
    }

    /// Describes one position, or returns `None` if the reference has too few games to give advice.
    fn of(
        lines: &Lines,
        group: &[&DepartureFromReference],
        player: Option<&PlayerResults>,
    ) -> Option<Self> {
        let places: Vec<_> = group.iter().map(|departure| departure.place).collect();
        let example = lines.commonest_order(&places);
        let shown = group.iter().find(|departure| departure.place == example)?;
        let side = shown.side(lines);

        let mut advice = shown.alternatives.clone();
        advice.retain(|known| known.results.games >= FEWEST_FOR_ADVICE as u64);
        if advice.is_empty() {
            return None;
        }

        let mut played = Vec::new();
        for DepartureFromReference { place, leaving_move, position, .. } in group {
            let common = position.to_common.common_move(lines.kind(), (*leaving_move)?);
            let as_shown = shown.position.to_common.own_move(lines.kind(), common);
            results_of(&mut played, as_shown).add(lines.winner(place.line));
        }
        sort_by_games(&mut played);

        let sides = places.iter().map(|place| lines.played_side(place.line, side));
        let standing = player.map(|player| player.summary(sides));
        Some(Self { side, places, example, played, advice, standing })
    }
}
