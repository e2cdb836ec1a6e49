//! Draws patterns and positions as board diagrams.

mod chess;
mod choice;
mod drawing;
mod forecast;
mod go;
mod go_pattern;
mod label;
mod partial_chess;
mod partial_go;
mod pieces;

use moveweave_network::{Node, NodeCatalogue, PatternCatalogue};
use moveweave_rules::{AnyBoard, Color, GameMoves, Position};

pub(crate) use self::choice::ComparedMoves;
pub use self::drawing::BoardDiagram;
pub(crate) use self::partial_chess::PartialChessBoard;
pub(crate) use self::partial_go::{PartialGoBoard, joseki_notes};
pub use self::pieces::PIECE_SHAPES;

impl BoardDiagram {
    pub fn of_node(catalogue: &NodeCatalogue, node: Node) -> Self {
        if catalogue.pattern.is_labelled() {
            return Self::of_label(&catalogue.text(node));
        }
        match catalogue.pattern.catalogue() {
            PatternCatalogue::Go(catalogue) => go_pattern::draw(&catalogue.text(node)),
            PatternCatalogue::Chess(catalogue) => chess::single_move(catalogue.get(node)),
        }
    }

    /// Draws the position after `play`, with the last move marked.
    pub fn of_play(play: GameMoves<'_>) -> Self {
        Self::of_play_seen_by(play, Color::White)
    }

    /// Draws the position after a few opening moves, so that it can be read at a small size.
    pub(crate) fn of_short_opening(play: GameMoves<'_>) -> Self {
        match play.kind.size() {
            Some(size) => go::with_large_stones(size, play),
            None => Self::of_play(play),
        }
    }

    /// Draws the position after `play`. A chess board has `viewer` at the bottom.
    pub fn of_play_seen_by(play: GameMoves<'_>, viewer: Color) -> Self {
        match Position::after(play).board() {
            AnyBoard::Go(board) => go::position(board, play, true),
            AnyBoard::Chess(board) => chess::position(board, play, viewer),
        }
    }
}
