//! Finds which player of a game made the move that a condition asks for.

use moveweave_rules::GameMoves;

use crate::condition::key::{BoardConditionKey, ConditionKey};
use crate::condition::{Condition, ConditionAlternative};

impl Condition {
    /// Returns whether one side's move completes the condition. A structure or an opening's name is
    /// the work of both sides, and a negated condition that of neither.
    pub fn is_a_move(&self) -> bool {
        use BoardConditionKey::{Corner, Pieces, Position, Shape};
        let ends_in_a_move = matches!(
            self.key,
            ConditionKey::Opening { .. } | ConditionKey::Search(Position | Pieces | Shape | Corner)
        );
        ends_in_a_move && !self.is_negated
    }

    /// Returns whether each side, Black first, made a move that completed the condition. Neither
    /// side is credited with what holds from the start.
    pub fn completed_by(&self, play: GameMoves<'_>) -> [bool; 2] {
        let mut sides = [false; 2];
        for ply in self.alternatives.iter().flat_map(|test| test.plies_in(play)) {
            if let Some(index) = ply.checked_sub(1) {
                sides[play.mover(index) as usize] = true;
            }
        }
        sides
    }
}

impl ConditionAlternative {
    fn plies_in(&self, play: GameMoves<'_>) -> Vec<usize> {
        match self {
            Self::Search(sought) => sought.plies_in(play),
            Self::Opening(test) if test.passes(play) => {
                let plies = |line: &[_]| line.len().saturating_sub(play.kind.start_depth());
                Vec::from_iter(test.line_in(play.kind).map(plies))
            }
            _ => Vec::new(),
        }
    }
}
