//! Draws some chess pieces and lettered moves, as SVG or as text for a terminal.

use maud::html;
use moveweave_rules::chess::{self, Board, ColoredPiece, File, Rank, Square};
use moveweave_rules::{Color, Move};

use super::chess::{SIDE, WOOD, arrow, badge_centre, empty_board, piece, seen_by};
use super::drawing::{ACCENT, BoardDiagram, WHITE};

/// The most arrows on one board. More would hide the position.
const MOST_ARROWS: usize = 5;

/// A chess board with some pieces, which need not be a whole position, and lettered arrows.
#[derive(Debug, Clone)]
pub struct PartialChessBoard {
    pieces: Vec<(Square, ColoredPiece)>,
    arrows: Vec<(Move, char)>,
}

impl PartialChessBoard {
    pub fn new(pieces: Vec<(Square, ColoredPiece)>) -> Self {
        Self { pieces, arrows: Vec::new() }
    }

    pub fn of_board(board: &Board) -> Self {
        let pieces = Square::ALL.into_iter().filter_map(|square| {
            board.piece_on(square).map(|(color, piece)| (square, ColoredPiece { color, piece }))
        });
        Self::new(pieces.collect())
    }

    /// Adds a lettered arrow for a move, unless the board has [`MOST_ARROWS`] already.
    pub fn add_letter(&mut self, mv: Move, letter: char) {
        if self.arrows.len() < MOST_ARROWS {
            self.arrows.push((mv, letter));
        }
    }

    /// Returns the board turned so that `viewer` is at the bottom.
    #[must_use]
    pub fn seen_by(mut self, viewer: Color) -> Self {
        let turned = |square| seen_by(viewer, square);
        self.pieces.iter_mut().for_each(|(square, _)| *square = turned(*square));
        for (mv, _) in &mut self.arrows {
            *mv = chess::pack(turned(chess::origin(*mv)), turned(chess::destination(*mv)), None);
        }
        self
    }

    pub fn diagram(&self, description: String) -> BoardDiagram {
        let body = html! {
            (empty_board(&WOOD))
            @for &(square, colored) in &self.pieces {
                (piece(square, colored.color, colored.piece))
            }
            g opacity="0.55" {
                @for &(mv, _) in &self.arrows {
                    (arrow(chess::origin(mv), chess::destination(mv), ACCENT))
                }
            }
            @for (index, &(mv, letter)) in self.arrows.iter().enumerate() {
                @let (x, y) = badge_centre(mv, self.arrows[..index].iter().map(|arrow| arrow.0));
                circle cx=(x) cy=(y) r="4" fill=(ACCENT) {}
                text x=(x) y=(y + 2.25) font-size="6.5" font-weight="bold" text-anchor="middle"
                    fill=(WHITE) { (letter) }
            }
        };
        BoardDiagram::square(SIDE, body, description)
    }

    /// Returns the board as text. White's pieces are capital letters, as in FEN.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for rank in Rank::ALL.into_iter().rev() {
            let letters = File::ALL.map(|file| {
                let found = self.pieces.iter().find(|(at, _)| *at == Square::new(file, rank));
                format!(" {}", found.map_or('.', |(_, piece)| piece.letter()))
            });
            text += &format!("   {rank}  {}\n", letters.concat());
        }
        text + "       a b c d e f g h\n"
    }
}
