//! Which player of a game brought about what a condition asks for.

use moveweave_rules::{Color, GameMoves};

use crate::condition::key::{Key, SearchKey};
use crate::condition::{Condition, Test};

impl Condition {
    /// Whether one side plays it. A structure or an opening's name is the work of both, and the
    /// lack of something that of neither.
    pub fn is_a_move(&self) -> bool {
        use SearchKey::{Corner, Pieces, Position, Shape};
        let ends_in_a_move = matches!(
            self.key,
            Key::Opening { .. } | Key::Search(Position | Pieces | Shape | Corner)
        );
        ends_in_a_move && !self.is_negated
    }

    /// Whether each side made a move that completed it, in the order of [`Color`]. Nobody did what
    /// holds from the start.
    pub fn completed_by(&self, play: GameMoves<'_>) -> [bool; 2] {
        let mut sides = [false; 2];
        for ply in self.alternatives.iter().flat_map(|test| test.plies_in(play)) {
            if let Some(index) = ply.checked_sub(1) {
                let mover: Color = play.mover(index);
                sides[mover as usize] = true;
            }
        }
        sides
    }
}

impl Test {
    fn plies_in(&self, play: GameMoves<'_>) -> Vec<usize> {
        match self {
            Self::Search(sought) => sought.plies_in(play),
            Self::Opening(test) if test.passes(play) => {
                Vec::from_iter(test.line_in(play.kind).map(<[_]>::len))
            }
            _ => Vec::new(),
        }
    }
}
