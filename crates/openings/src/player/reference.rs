//! Counts what the games of a reference play in some positions.

use std::cmp::Reverse;

use foldhash::HashMap;
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::go::PASS;
use moveweave_rules::{CanonicalPosition, GameMoves, Move, PositionKey, WinDrawCounts};
use moveweave_store::scores::{Gain, ScoreGainSums, ScoredGames};

use crate::positions::PositionKeySet;
use crate::{LineAndPly, Lines};

/// A move, and the results of the games that play the move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MoveAndResults {
    pub mv: Move,
    pub results: WinDrawCounts,
}

/// The games, moves and gains of a reference in the positions of the reviewed games.
pub struct ReferencePositionStats {
    keys: PositionKeySet,
    /// The number of games that reach each position, by the position's slot.
    games: Vec<u32>,
    /// The moves from each position, in canonical orientation, by the position's slot.
    moves: HashMap<u32, Vec<MoveAndResults>>,
    /// The gain of each move, by the slot of its position.
    gains: HashMap<(u32, Move), ScoreGainSums>,
}

impl ReferencePositionStats {
    pub fn of(
        reference: &Lines,
        scored: &ScoredGames,
        keys: &[PositionKey],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let keys = PositionKeySet::new(keys);
        let mut games = vec![0; keys.slots()];
        let mut moves = HashMap::<_, Vec<_>>::default();
        let mut gains = HashMap::<_, ScoreGainSums>::default();
        keys.scan(reference, progress, |line, matches| {
            for seen in matches {
                games[seen.slot as usize] += 1;
                let place = LineAndPly { line, ply: seen.ply };
                let next = reference.next_move(place).or_else(|| {
                    let left = after_leaving(reference, place)?;
                    keys.slot(left.key).into_iter().for_each(|slot| games[slot as usize] += 1);
                    Some(PASS)
                });
                if let Some(next) = next {
                    let common = seen.to_common.common_move(reference.kind(), next);
                    let of_position = moves.entry(seen.slot).or_default();
                    results_of(of_position, common).add(reference.winner(line));
                    let side = reference.as_played(line).mover(seen.ply.into());
                    let mover = reference.played_side(line, side);
                    let sums = gains.entry((seen.slot, common)).or_default();
                    sums.add(&scored[mover.game], mover.color);
                }
            }
        })?;

        moves.values_mut().for_each(|moves| sort_by_games(moves));
        Ok(Self { keys, games, moves, gains })
    }

    pub(super) fn games_at(&self, position: CanonicalPosition) -> usize {
        self.keys.slot(position.key).map_or(0, |slot| self.games[slot as usize] as usize)
    }

    pub(super) fn gain_of_main_move(&self, key: PositionKey) -> Option<Gain> {
        let slot = self.keys.slot(key)?;
        self.gains[&(slot, self.moves.get(&slot)?.first()?.mv)].gain()
    }

    /// Returns the moves from a position in canonical orientation, the most played first.
    pub fn moves_at(&self, key: PositionKey) -> &[MoveAndResults] {
        self.keys.slot(key).and_then(|slot| self.moves.get(&slot)).map_or(&[], Vec::as_slice)
    }
}

/// Returns the position after a corner line ends with a move elsewhere, or `None` for a whole game.
fn after_leaving(lines: &Lines, end: LineAndPly) -> Option<CanonicalPosition> {
    lines.plan().corner?;
    let play = lines.until(end);
    let moves = [play.moves, &[PASS]].concat();
    Some(CanonicalPosition::after(GameMoves { moves: &moves, ..play }, lines.is_folded()))
}

pub(super) fn results_of(moves: &mut Vec<MoveAndResults>, mv: Move) -> &mut WinDrawCounts {
    let place = moves.iter().position(|known| known.mv == mv).unwrap_or_else(|| {
        moves.push(MoveAndResults { mv, results: WinDrawCounts::default() });
        moves.len() - 1
    });
    &mut moves[place].results
}

pub(super) fn sort_by_games(moves: &mut [MoveAndResults]) {
    moves.sort_by_key(|known| (Reverse(known.results.games), known.mv));
}
