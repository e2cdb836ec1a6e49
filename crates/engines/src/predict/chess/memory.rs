//! What is kept from move to move.

use moveweave_network::Node;
use moveweave_rules::chess::{self, Piece, Square};
use moveweave_rules::{Move, Position};

use super::{NODES, board_of, catalogue, victim};

const NO_NODE: Node = NODES - 1;

/// A move that was played.
#[derive(Clone, Copy)]
pub struct Played {
    pub node: Node,
    pub to: Option<Square>,
    pub captured: Option<Piece>,
}

#[derive(Clone, Copy)]
pub struct Memory {
    /// The last three moves, the latest first.
    pub recent: [Played; 3],
}

impl Default for Memory {
    fn default() -> Self {
        Self { recent: [Played { node: NO_NODE, to: None, captured: None }; 3] }
    }
}

impl Memory {
    /// Plays a legal move in the position that this is the memory of.
    pub fn play(&mut self, position: &mut Position, mv: Move) {
        let board = board_of(position);
        let played = Played {
            node: catalogue().node_on(board, position.to_move(), mv),
            to: Some(chess::destination(mv)),
            captured: victim(board, mv),
        };
        self.recent = [played, self.recent[0], self.recent[1]];
        position.play(mv);
    }
}
