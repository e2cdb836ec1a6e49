//! Every possible pattern of a kind, numbered the same for every database.

mod chess;
mod go;

use std::sync::OnceLock;

pub use chess::{ChessCatalogue, ChessMove};
pub use go::{GoCatalogue, NO_SLOT};
use moveweave_rules::{Board, GameKind, Move, Position, named_enum};

/// A pattern's place in its sorted catalogue.
pub type Node = u32;

named_enum! {
    /// What a move's node describes.
    #[non_exhaustive]
    pub enum Pattern {
        /// Go: the eight neighbours.
        Square = "square",
        /// Go: the eight neighbours, and which of the nearest four are in atari.
        Atari = "atari",
        /// Go: the eight neighbours and the four points two steps away.
        Diamond = "diamond",
        /// Chess: piece, origin, destination, capture and promotion.
        Move = "move",
    }
}

#[doc(hidden)]
impl Pattern {
    /// The patterns that a kind of game allows; the last is its default.
    pub fn for_kind(kind: GameKind) -> &'static [Self] {
        // On smaller boards a pattern would see two opposite edges, which no class does.
        match kind {
            GameKind::Chess => &[Self::Move],
            GameKind::Go { size: 4.. } => &[Self::Square, Self::Atari, Self::Diamond],
            GameKind::Go { size: 2.. } => &[Self::Square, Self::Atari],
            GameKind::Go { .. } => &[],
        }
    }

    /// Built on first use.
    #[inline]
    pub fn catalogue(self) -> &'static Catalogue {
        static CATALOGUES: [OnceLock<Catalogue>; 4] = [const { OnceLock::new() }; 4];
        CATALOGUES[self as usize].get_or_init(|| match self {
            Self::Move => Catalogue::Chess(ChessCatalogue::enumerate()),
            _ => Catalogue::Go(GoCatalogue::enumerate(self)),
        })
    }
}

pub enum Catalogue {
    Go(GoCatalogue),
    Chess(ChessCatalogue),
}

impl Catalogue {
    pub fn size(&self) -> usize {
        match self {
            Self::Go(catalogue) => catalogue.size(),
            Self::Chess(catalogue) => catalogue.size(),
        }
    }

    /// For callers that have made sure of the game.
    #[inline]
    pub fn go(&self) -> &GoCatalogue {
        match self {
            Self::Go(catalogue) => catalogue,
            Self::Chess(_) => unreachable!("a Go pattern was asked for"),
        }
    }

    /// The node of a legal move that is no pass, in a position of this catalogue's game.
    #[inline(always)]
    pub fn node_of(&self, position: &Position, mv: Move) -> Node {
        let mover = position.to_move();
        match (self, position.board()) {
            (Self::Go(nodes), Board::Go(board)) => nodes.node_in(nodes.slot_on(board, mover, mv)),
            (Self::Chess(nodes), Board::Chess(board)) => nodes.node_on(board, mover, mv),
            _ => unreachable!("the pattern suits the game"),
        }
    }

    /// A node's canonical text form.
    pub fn text(&self, node: Node) -> String {
        match self {
            Self::Go(catalogue) => catalogue.text(node),
            Self::Chess(catalogue) => catalogue.get(node).to_string(),
        }
    }

    /// Whether a Go move is mostly shut in by its own side's stones and the edge, and by no others.
    pub fn fills_own_territory(&self, node: Node) -> bool {
        matches!(self, Self::Go(catalogue) if catalogue.fills_own_territory(node))
    }

    /// The node named by its id, or by its text in any orientation.
    pub fn find(&self, text: &str) -> Result<Node, String> {
        self.look_up(text.trim()).ok_or_else(|| self.no_such_node(text))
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

    fn no_such_node(&self, text: &str) -> String {
        let last = self.size() as Node - 1;
        let example = self.text(last / 2);
        format!(
            "'{text}' is no node of this network; \
             give an id up to {last} or a pattern such as '{example}'"
        )
    }
}
