//! Every possible pattern of a kind, numbered the same for every database.

mod chess;
mod go;
mod labels;

use std::sync::OnceLock;

use moveweave_rules::{AnyBoard, Move, Position};

use crate::{Node, Pattern};

pub use chess::{ChessMovePattern, ChessPatternCatalogue};
pub use go::{GoPatternCatalogue, NO_SLOT};
pub use labels::{NodeCatalogue, NodeLabels};

#[doc(hidden)]
impl Pattern {
    /// Returns the catalogue of this kind of pattern, which is built on first use. Tokens and
    /// labels have none, as each network has its own [`NodeCatalogue`] of them.
    #[inline]
    pub fn catalogue(self) -> &'static PatternCatalogue {
        static CATALOGUES: [OnceLock<PatternCatalogue>; 4] = [const { OnceLock::new() }; 4];
        CATALOGUES[self as usize].get_or_init(|| match self {
            Self::Move => PatternCatalogue::Chess(ChessPatternCatalogue::enumerate()),
            _ => PatternCatalogue::Go(GoPatternCatalogue::enumerate(self)),
        })
    }
}

/// All possible patterns of one kind, numbered as the nodes of a network.
pub enum PatternCatalogue {
    Go(GoPatternCatalogue),
    Chess(ChessPatternCatalogue),
}

impl PatternCatalogue {
    pub fn size(&self) -> usize {
        match self {
            Self::Go(catalogue) => catalogue.size(),
            Self::Chess(catalogue) => catalogue.size(),
        }
    }

    /// Returns the Go catalogue, and panics for chess.
    #[inline]
    pub fn go(&self) -> &GoPatternCatalogue {
        match self {
            Self::Go(catalogue) => catalogue,
            Self::Chess(_) => unreachable!("a Go pattern was asked for"),
        }
    }

    /// Returns the node of a legal move other than a pass. The position must suit the catalogue.
    #[inline(always)]
    pub fn node_of(&self, position: &Position, mv: Move) -> Node {
        let mover = position.to_move();
        match (self, position.board()) {
            (Self::Go(nodes), AnyBoard::Go(board)) => {
                nodes.node_in(nodes.slot_on(board, mover, mv))
            }
            (Self::Chess(nodes), AnyBoard::Chess(board)) => nodes.node_on(board, mover, mv),
            _ => unreachable!("the pattern suits the game"),
        }
    }

    /// Returns a node's canonical text form.
    pub fn text(&self, node: Node) -> String {
        match self {
            Self::Go(catalogue) => catalogue.text(node),
            Self::Chess(catalogue) => catalogue.get(node).to_string(),
        }
    }

    /// Returns whether a Go move touches no enemy stone, and mostly its own stones or the edge.
    pub fn fills_own_territory(&self, node: Node) -> bool {
        matches!(self, Self::Go(catalogue) if catalogue.fills_own_territory(node))
    }

    /// Returns the node that `text` names, by its id or by its pattern in any orientation.
    pub fn find(&self, text: &str) -> Result<Node, String> {
        self.look_up(text.trim()).ok_or_else(|| {
            let last = self.size() as Node - 1;
            let example = self.text(last / 2);
            format!(
                "'{text}' is not a node of this network; give an id up to {last} or a pattern such \
                 as '{example}'"
            )
        })
    }

    fn look_up(&self, text: &str) -> Option<Node> {
        if let Ok(node) = text.parse::<Node>() {
            return ((node as usize) < self.size()).then_some(node);
        }
        match self {
            Self::Go(catalogue) => catalogue.find(text),
            Self::Chess(catalogue) => catalogue.find(text),
        }
    }
}
