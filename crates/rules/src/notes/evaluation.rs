//! An engine's evaluation of a position, and the evaluations that a record gives.

use serde::{Deserialize, Serialize};

use super::MoveMeasure::{BlackLead, BlackWinRate, EvalCp, EvalMate};
use super::MoveMeasurements;
use crate::{AnyBoard, Color, GameKind, GameMoves, Position};

/// Lichess's constants: the slope of its curve, the centipawns at which it is cut off and at which
/// it puts a mate, and its evaluation of the usual start.
const SLOPE: f64 = 0.003_682_08;
const MOST_CENTIPAWNS: i32 = 1000;
const START_CENTIPAWNS: i32 = 15;

/// How good a position is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Evaluation {
    /// White's advantage in hundredths of a pawn.
    Centipawns(i32),
    /// A forced mate, which is on the board if `moves` is 0.
    Mate { winner: Color, moves: u32 },
    /// Black's chance of winning from 0 to 1, and Black's lead in points.
    Go { black_win_rate: Option<f64>, black_lead: Option<f64> },
}

impl Evaluation {
    /// Returns the evaluation of a chess position that is mate or stalemate.
    pub fn of_finished(position: &Position) -> Option<Self> {
        let AnyBoard::Chess(board) = position.board() else { return None };
        let mate = Self::Mate { winner: !position.to_move(), moves: 0 };
        let is_over = board.legal_moves().next().is_none();
        is_over.then_some(if board.is_check() { mate } else { Self::Centipawns(0) })
    }

    /// Returns a mate in this many moves, which are negative if Black mates.
    pub fn mate_in(moves: i32) -> Self {
        let winner = if moves > 0 { Color::White } else { Color::Black };
        Self::Mate { winner, moves: moves.unsigned_abs() }
    }

    /// Returns a side's winning chance in percent. In chess it follows Lichess's formula.
    pub fn winning_chance(self, side: Color) -> Option<f64> {
        let centipawns = match self {
            Self::Centipawns(white) => for_side(side, white),
            Self::Mate { winner, .. } if winner == side => MOST_CENTIPAWNS,
            Self::Mate { .. } => -MOST_CENTIPAWNS,
            Self::Go { black_win_rate, .. } => {
                let black = 100.0 * black_win_rate?;
                return Some(if side == Color::Black { black } else { 100.0 - black });
            }
        };
        Some(chance_of_centipawns(centipawns.clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS)))
    }

    /// Returns the points by which a side leads in Go.
    pub fn lead(self, side: Color) -> Option<f64> {
        let Self::Go { black_lead, .. } = self else { return None };
        black_lead.map(|black| if side == Color::Black { black } else { -black })
    }
}

/// Turns White's centipawns into those of `side`.
pub(super) fn for_side(side: Color, white: i32) -> i32 {
    if side == Color::White { white } else { white.saturating_neg() }
}

/// Returns the winning chance in percent that goes with an advantage, without cutting it off.
pub(super) fn chance_of_centipawns(centipawns: i32) -> f64 {
    100.0 / (1.0 + (-SLOPE * f64::from(centipawns)).exp())
}

impl MoveMeasurements {
    pub fn has_evaluations(&self) -> bool {
        [EvalCp, EvalMate, BlackWinRate, BlackLead].iter().any(|&it| !self.steps(it).is_empty())
    }

    /// Returns the evaluation that the notes give for the position after `plies` moves. The usual
    /// start of chess has Lichess's.
    pub fn evaluation(&self, play: GameMoves<'_>, plies: usize) -> Option<Evaluation> {
        let Some(last) = plies.checked_sub(1) else {
            let is_usual_start = play.kind == GameKind::Chess && play.has_usual_start();
            return is_usual_start.then_some(Evaluation::Centipawns(START_CENTIPAWNS));
        };
        if !play.kind.is_chess() {
            let [black_win_rate, black_lead] =
                [BlackWinRate, BlackLead].map(|it| self.get(it, last));
            return black_win_rate
                .or(black_lead)
                .map(|_| Evaluation::Go { black_win_rate, black_lead });
        }
        let centipawns = self.get(EvalCp, last).map(|white| Evaluation::Centipawns(white as i32));
        centipawns.or_else(|| match self.get(EvalMate, last)? as i32 {
            0 => Some(Evaluation::Mate { winner: play.mover(last), moves: 0 }),
            moves => Some(Evaluation::mate_in(moves)),
        })
    }
}
