//! Compares a player's games with a repertoire: lapses, gaps and coverage.

use std::collections::BTreeMap;

use foldhash::HashSet;
use moveweave_openings::{Lines, ReferencePositionStats};
use moveweave_rules::{CanonicalPosition, Color, GameMoves, Move};

use crate::player_lines::{PlayerLines, WhoseMoves};
use crate::{PreparedRepertoire, RepeatedMove};

#[derive(Debug, Clone)]
pub struct RepertoireCheck {
    pub side: Color,
    /// The number of the player's games with the repertoire's side.
    pub games: usize,
    /// The player's moves that the repertoire does not have, the commonest first.
    pub lapses: Vec<Lapse>,
    /// The opponents' moves that the repertoire does not have and that lead to no position of it,
    /// the commonest first.
    pub gaps: Vec<RepeatedMove>,
    /// The share of the games that are still in the repertoire after each ply from 1, if the
    /// player follows its main moves.
    pub coverage: Vec<f64>,
}

#[derive(Debug, Clone)]
pub struct Lapse {
    pub repeated: RepeatedMove,
    /// The repertoire's moves, turned as the example is.
    pub prepared: Vec<Move>,
}

impl RepertoireCheck {
    /// Checks the games of `own`, in which the player had `side`. The opponents choose their moves
    /// as in `opponents`, which is the reference if `has_reference`, and else the same games.
    pub(crate) fn of(
        (repertoire, side): (&PreparedRepertoire, Color),
        own: &PlayerLines,
        opponents: &ReferencePositionStats,
        has_reference: bool,
        depth: usize,
    ) -> Self {
        let unprepared = |whose| {
            let goes_on = |key| !repertoire.moves_at(key).is_empty();
            let mut moves = own.repeated_moves(whose, usize::MAX, 1, &goes_on);
            moves.retain(|it| !repertoire.moves_at(it.key).contains(&it.common_move));
            moves.iter_mut().filter(|_| has_reference).for_each(|it| it.look_up_in(opponents));
            moves.into_iter()
        };
        let lapses = unprepared(WhoseMoves::Player).map(|repeated| {
            let prepared =
                repertoire.moves_at(repeated.key).iter().map(|&mv| repeated.as_shown(mv));
            Lapse { prepared: prepared.collect(), repeated }
        });
        let gaps = unprepared(WhoseMoves::Opponent);
        Self {
            side,
            games: own.sides.len(),
            lapses: lapses.collect(),
            gaps: gaps.filter(|it| repertoire.after(it.key, it.common_move).is_none()).collect(),
            coverage: coverage(repertoire, side, &own.lines, opponents, depth),
        }
    }

    pub fn games_with_a_lapse(&self) -> usize {
        games_with(self.lapses.iter().map(|lapse| &lapse.repeated))
    }

    pub fn games_with_a_gap(&self) -> usize {
        games_with(self.gaps.iter())
    }
}

fn games_with<'a>(moves: impl Iterator<Item = &'a RepeatedMove>) -> usize {
    HashSet::from_iter(moves.flat_map(|it| it.places.iter().map(|place| place.line))).len()
}

/// Follows all games from the usual start at once, with the share of them in each position.
fn coverage(
    repertoire: &PreparedRepertoire,
    side: Color,
    lines: &Lines,
    opponents: &ReferencePositionStats,
    depth: usize,
) -> Vec<f64> {
    let start = GameMoves::from_start(lines.kind(), &[]);
    let mut shares =
        BTreeMap::from([(CanonicalPosition::after(start, lines.is_folded()).key, 1.0)]);
    let mut coverage = Vec::new();
    for index in 0..depth {
        let mut next_shares = BTreeMap::new();
        for (&key, &share) in &shares {
            let choices: Vec<_> = match start.mover(index) == side {
                true => repertoire.moves_at(key).iter().take(1).map(|&mv| (mv, 1)).collect(),
                false => {
                    opponents.moves_at(key).iter().map(|it| (it.mv, it.results.games)).collect()
                }
            };
            let all: u64 = choices.iter().map(|&(_, games)| games).sum();
            for (mv, games) in choices {
                if let Some(next) = repertoire.after(key, mv) {
                    *next_shares.entry(next).or_insert(0.0) += share * games as f64 / all as f64;
                }
            }
        }
        shares = next_shares;
        if shares.is_empty() {
            break;
        }
        coverage.push(shares.values().sum());
    }
    coverage
}
