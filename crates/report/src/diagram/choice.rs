//! Draws a position with coordinates, a better move A, and the move B that was played.

use maud::{Markup, html};
use moveweave_rules::chess::{self as chess_rules, Square};
use moveweave_rules::go::GoCornerRegion;
use moveweave_rules::{AnyBoard, Color, GameMoves, Move, Position};

use super::drawing::{ACCENT, BoardDiagram, WHITE};
use super::{PartialGoBoard, chess};

/// The colour of the better move's arrow.
const BETTER: &str = "#0062a0";
/// The width of the strip for a chess board's coordinates, in pixels.
const MARGIN: u32 = 9;

/// The two moves that a diagram compares. Either may be missing.
#[derive(Clone, Copy)]
pub(crate) struct ComparedMoves {
    pub better: Option<Move>,
    pub played: Option<Move>,
}

impl ComparedMoves {
    fn lettered(self) -> impl Iterator<Item = (Move, char, &'static str)> + Clone {
        let better = self.better.map(|mv| (mv, 'A', BETTER));
        better.into_iter().chain(self.played.map(|mv| (mv, 'B', ACCENT)))
    }

    /// Draws the position after `play`. A chess board has `viewer` at the bottom.
    pub fn on_board(self, play: GameMoves<'_>, viewer: Color, description: String) -> BoardDiagram {
        match Position::after(play).board() {
            AnyBoard::Chess(board) => {
                let board = chess::position(board, play, viewer).body;
                let body = html! {
                    g transform=(format!("translate({MARGIN} 0)")) text-anchor="middle" {
                        (board) (coordinates(viewer)) (self.arrows(viewer))
                    }
                };
                BoardDiagram::square(chess::SIDE + MARGIN, body, description)
            }
            AnyBoard::Go(board) => {
                let mut board = PartialGoBoard::of_board(board);
                play.moves.last().into_iter().for_each(|&last| board.add_letter(last, '▲'));
                self.on_go_board(board, description)
            }
        }
    }

    pub fn in_corner(
        self,
        corner: GoCornerRegion,
        line: &[Move],
        description: String,
    ) -> BoardDiagram {
        self.on_go_board(PartialGoBoard::joseki(corner, line), description)
    }

    fn on_go_board(self, mut board: PartialGoBoard, description: String) -> BoardDiagram {
        self.lettered().for_each(|(mv, letter, _)| board.add_letter(mv, letter));
        board.diagram(description)
    }

    fn arrows(self, viewer: Color) -> Markup {
        let arrows = Vec::from_iter(self.lettered().map(|(mv, letter, color)| {
            let [from, to] = [chess_rules::origin(mv), chess_rules::destination(mv)]
                .map(|it| chess::seen_by(viewer, it));
            (chess_rules::pack(from, to, None), letter, color)
        }));
        html! {
            @for &(mv, _, color) in &arrows {
                @let (from, to) = (chess_rules::origin(mv), chess_rules::destination(mv));
                g opacity="0.7" { (chess::arrow(from, to, color)) }
            }
            @for (index, &(mv, letter, color)) in arrows.iter().enumerate() {
                @let (x, y) = chess::badge_centre(mv, arrows[..index].iter().map(|it| it.0));
                circle cx=(x) cy=(y) r="4" fill=(color) {}
                text x=(x) y=(y + 2.25) font-size="6.5" font-weight="bold" fill=(WHITE) { (letter) }
            }
        }
    }
}

fn coordinates(viewer: Color) -> Markup {
    let diagonal = (0..8).map(|step| Square::index(9 * step));
    html! {
        g font-size="6.5" fill="#595959" {
            @for square in diagonal {
                @let (x, y) = chess::centre(chess::seen_by(viewer, square));
                text x=(x) y=(chess::SIDE + MARGIN - 2) { (square.file()) }
                text x="-5" y=(y + 2.0) { (square.rank()) }
            }
        }
    }
}
