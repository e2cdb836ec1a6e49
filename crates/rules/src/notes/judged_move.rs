//! What a move cost its player, and whether that makes it a mistake.

use super::evaluation::{chance_of_centipawns, for_side};
use super::{Evaluation, MoveMeasurements};
use crate::{Color, GameMoves, Move, Position, named_enum};

named_enum! {
    /// How bad a move is, by Lichess's thresholds.
    pub enum Judgement {
        /// The move loses at least 5 points of winning chance.
        Inaccuracy = "inaccuracy",
        /// The move loses at least 10 points of winning chance.
        Mistake = "mistake",
        /// The move loses at least 15 points of winning chance.
        Blunder = "blunder",
    }
}

impl Judgement {
    /// Returns the least loss of winning chance that earns this judgement.
    pub const fn least_loss(self) -> f64 {
        match self {
            Self::Inaccuracy => 5.0,
            Self::Mistake => 10.0,
            Self::Blunder => 15.0,
        }
    }

    pub fn of_loss(loss: f64) -> Option<Self> {
        Self::ALL.iter().copied().rfind(|judgement| loss >= judgement.least_loss())
    }

    /// Judges a move that allows or misses a mate in a position with an advantage of `centipawns`
    /// for the side that has the mate.
    fn of_mate(centipawns: i32) -> Self {
        match centipawns {
            1000.. => Self::Inaccuracy,
            701.. => Self::Mistake,
            _ => Self::Blunder,
        }
    }
}

/// A move's value beside that of the best move in its position.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct JudgedMove {
    pub side: Color,
    /// The engine's move, which a record with plain evaluations does not name.
    pub best: Option<Move>,
    pub best_value: Evaluation,
    pub played_value: Evaluation,
}

impl JudgedMove {
    /// Returns the percentage points of winning chance that the move lost, which are at least 0.
    pub fn loss(&self) -> Option<f64> {
        let chance = |value: Evaluation| value.winning_chance(self.side);
        Some((chance(self.best_value)? - chance(self.played_value)?).max(0.0))
    }

    /// Returns the points that a Go move lost, which are at least 0.
    pub fn loss_in_points(&self) -> Option<f64> {
        let fall = self.best_value.lead(self.side)? - self.played_value.lead(self.side)?;
        Some(if fall > 0.0 { (fall * 1e3).round() / 1e3 } else { 0.0 })
    }

    /// Returns Lichess's judgement of the move, or `None` for a move that is good enough.
    pub fn judgement(&self) -> Option<Judgement> {
        use Evaluation::{Centipawns, Mate};

        let side = self.side;
        match (self.best_value, self.played_value) {
            (Centipawns(best), Centipawns(played)) => {
                let chance = |white| chance_of_centipawns(for_side(side, white));
                Judgement::of_loss(chance(best) - chance(played))
            }
            (Centipawns(best), Mate { winner, .. }) => {
                (winner != side).then(|| Judgement::of_mate(for_side(winner, best)))
            }
            (Mate { winner, .. }, Centipawns(played)) => {
                (winner == side).then(|| Judgement::of_mate(for_side(winner, played)))
            }
            _ => Judgement::of_loss(self.loss()?),
        }
    }
}

impl MoveMeasurements {
    /// Judges the move at `index` by the evaluations before and after it. Records give none for a
    /// last position that is mate or stalemate, so the board decides there.
    pub fn judged_move(&self, play: GameMoves<'_>, index: usize) -> Option<JudgedMove> {
        let best_value = self.evaluation(play, index)?;
        let played_value = self.evaluation(play, index + 1).or_else(|| {
            Evaluation::of_finished(
                &(index + 1 == play.moves.len()).then(|| Position::after(play))?,
            )
        })?;
        Some(JudgedMove { side: play.mover(index), best: None, best_value, played_value })
    }
}

#[test]
fn mates_are_judged_by_what_was_at_stake() {
    use Evaluation::Centipawns;
    use Judgement::{Blunder, Inaccuracy, Mistake};

    let mate = Evaluation::mate_in;
    for (best_value, played_value, expected) in [
        (Centipawns(0), Centipawns(-54), None),
        (Centipawns(0), Centipawns(-55), Some(Inaccuracy)),
        (Centipawns(0), Centipawns(-111), Some(Mistake)),
        (Centipawns(0), Centipawns(-169), Some(Blunder)),
        (Centipawns(3000), Centipawns(780), Some(Inaccuracy)),
        (Centipawns(-700), mate(-3), Some(Blunder)),
        (Centipawns(-701), mate(-3), Some(Mistake)),
        (Centipawns(-1000), mate(-3), Some(Inaccuracy)),
        (mate(2), Centipawns(1000), Some(Inaccuracy)),
        (mate(2), Centipawns(999), Some(Mistake)),
        (mate(2), Centipawns(700), Some(Blunder)),
        (mate(2), mate(-1), Some(Blunder)),
        (mate(2), mate(9), None),
        (mate(-9), mate(-1), None),
        (Centipawns(50), mate(4), None),
    ] {
        let judged = JudgedMove { side: Color::White, best: None, best_value, played_value };
        assert_eq!(judged.judgement(), expected, "{judged:?}");
    }
}
