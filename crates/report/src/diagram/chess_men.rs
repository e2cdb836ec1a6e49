//! Some men on a chess board, with lettered moves, on a page or on a terminal.

use maud::html;
use moveweave_rules::chess::{self, Board, File, Rank, Square};
use moveweave_rules::{Color, Move};
use moveweave_store::search::chess::ColoredPiece;

use super::chess::{SIDE, WOOD, arrow, badge_centre, empty_board, piece, seen_by};
use super::{ACCENT, Diagram, WHITE};

/// More arrows would hide the position.
const MOST_ARROWS: usize = 5;

/// It need not be a whole position.
#[derive(Debug, Clone)]
pub struct ChessMen {
    men: Vec<(Square, ColoredPiece)>,
    arrows: Vec<(Move, char)>,
}

impl ChessMen {
    pub fn new(men: Vec<(Square, ColoredPiece)>) -> Self {
        Self { men, arrows: Vec::new() }
    }

    pub fn of_board(board: &Board) -> Self {
        let men = Square::ALL.into_iter().filter_map(|square| {
            board.piece_on(square).map(|(color, piece)| (square, ColoredPiece { color, piece }))
        });
        Self::new(men.collect())
    }

    /// Only the first few are drawn.
    pub fn add_letter(&mut self, mv: Move, letter: char) {
        if self.arrows.len() < MOST_ARROWS {
            self.arrows.push((mv, letter));
        }
    }

    /// With this side at the bottom.
    #[must_use]
    pub fn seen_by(mut self, viewer: Color) -> Self {
        let turned = |square| seen_by(viewer, square);
        self.men.iter_mut().for_each(|(square, _)| *square = turned(*square));
        for (mv, _) in &mut self.arrows {
            *mv = chess::pack(turned(chess::origin(*mv)), turned(chess::destination(*mv)), None);
        }
        self
    }

    pub fn diagram(&self, description: String) -> Diagram {
        let body = html! {
            (empty_board(&WOOD))
            @for &(square, man) in &self.men {
                (piece(square, man.color, man.piece, 18.0))
            }
            g opacity="0.55" {
                @for &(mv, _) in &self.arrows {
                    (arrow(chess::origin(mv), chess::destination(mv), ACCENT))
                }
            }
            @for (place, &(mv, letter)) in self.arrows.iter().enumerate() {
                @let (x, y) = badge_centre(mv, self.arrows[..place].iter().map(|arrow| arrow.0));
                circle cx=(x) cy=(y) r="4" fill=(ACCENT) {}
                text x=(x) y=(y + 2.25) font-size="6.5" font-weight="bold" text-anchor="middle"
                    fill=(WHITE) { (letter) }
            }
        };
        Diagram::square(SIDE, body, description)
    }

    /// White's men are in capitals, as in FEN.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for rank in Rank::ALL.into_iter().rev() {
            let letters = File::ALL.map(|file| {
                let man = self.men.iter().find(|(square, _)| *square == Square::new(file, rank));
                format!(" {}", man.map_or('.', |(_, man)| man.letter()))
            });
            text += &format!("   {rank}  {}\n", letters.concat());
        }
        text + "       a b c d e f g h\n"
    }
}
