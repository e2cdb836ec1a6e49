//! What a chess position must have, and finding where a game has it.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use moveweave_rules::chess::{BitBoard, Board, Piece, Square};
use moveweave_rules::{Color, GameKind, GameMoves, Move, Position, line_words};

use super::fen::Fen;
use super::material::{Material, MaterialRange};
use super::screen::Screen;
use super::{ColoredPiece, NamedOpening, last_named, names, openings};
use crate::search::hit::Receiver;
use crate::search::{Continuation, Hit, Next, Orientation, Prefilter};

/// Some demands that one position must meet.
#[derive(Debug, Clone)]
pub struct ChessPattern {
    demands: Vec<Demand>,
    /// For each opening of the list, whether it may be the game's. If that is asked, the pattern
    /// holds from the game's last named position on.
    openings: Option<Arc<[bool]>>,
    screen: Screen,
    /// What to tell someone who may have meant more than was asked.
    pub advice: Option<String>,
}

#[derive(Debug, Clone, Copy)]
enum Demand {
    /// This man stands on these squares, and if `is_exact` on no other.
    Squares {
        man: ColoredPiece,
        squares: BitBoard,
        is_exact: bool,
    },
    Material(MaterialRange),
    ToMove(Color),
    CastlingRooks(BitBoard),
    /// A FEN names the skipped square even if no pawn may take there, and then it means nothing.
    Skipped(Option<Square>),
}

impl Demand {
    #[inline]
    fn is_met(self, board: &Board) -> bool {
        match self {
            Self::Squares { man, squares, is_exact: true } => man.squares(board) == squares,
            Self::Squares { man, squares, .. } => squares.is_subset(man.squares(board)),
            Self::Material(range) => range.contains(Material::of(board)),
            Self::ToMove(color) => board.to_move() == color,
            Self::CastlingRooks(rooks) => board.castling_rooks() == rooks,
            Self::Skipped(square) => {
                board.en_passant() == square.filter(|&to| board.could_take_en_passant(to))
            }
        }
    }

    /// Whether it gives every square of this man.
    fn fixes(self, wanted: ColoredPiece) -> bool {
        matches!(self, Self::Squares { man, is_exact: true, .. } if man == wanted)
    }

    fn exactly(man: ColoredPiece, squares: BitBoard) -> Self {
        Self::Squares { man, squares, is_exact: true }
    }
}

impl ChessPattern {
    /// The position after these legal moves from the start.
    pub fn position_after(moves: &[Move]) -> Self {
        let board = *Position::after(GameMoves::from_start(GameKind::Chess, moves)).chess_board();
        let men = ColoredPiece::all().map(|man| Demand::exactly(man, man.squares(&board)));
        Self::of(men.chain([
            Demand::ToMove(board.to_move()),
            Demand::CastlingRooks(board.castling_rooks()),
            Demand::Skipped(board.en_passant()),
        ]))
    }

    /// The position of a FEN. The fields that it leaves out are free.
    pub fn position(fen: &str) -> Result<Self, String> {
        let fen: Fen = fen.parse()?;
        fen.require_kings()?;
        let men = ColoredPiece::all().map(|man| Demand::exactly(man, fen.layout[man.index()]));
        let rights = [
            fen.to_move.map(Demand::ToMove),
            fen.castling_rooks.map(Demand::CastlingRooks),
            fen.skipped.map(Demand::Skipped),
        ];
        Ok(Self::of(men.chain(rights.into_iter().flatten())))
    }

    /// Exactly the pawns of a FEN.
    pub fn pawns(fen: &str) -> Result<Self, String> {
        let fen: Fen = fen.parse()?;
        let pawns = ColoredPiece::all().filter(|man| man.piece == Piece::Pawn);
        Ok(Self::of(pawns.map(|man| Demand::exactly(man, fen.layout[man.index()]))))
    }

    /// Men on squares, such as `Bh7 Ng5 kg8`.
    pub fn pieces(text: &str) -> Result<Self, String> {
        let mut demands = Vec::new();
        let mut taken = BitBoard::EMPTY;
        for word in line_words(text) {
            let (man, square) = man_on_square(word).ok_or_else(|| {
                format!(
                    "'{word}' is no piece on a square; write White's in capitals and pawns with \
                     their letter, as in Bh7 kg8 Pe4 pe5"
                )
            })?;
            if taken.has(square) {
                return Err(format!("'{word}' is the second piece on {square}"));
            }
            taken |= square.bitboard();
            demands.push(Demand::Squares { man, squares: square.bitboard(), is_exact: false });
        }
        if demands.is_empty() {
            return Err("name a piece on a square, as in Bh7 Ng5 kg8".into());
        }
        Ok(Self::of(demands))
    }

    /// Exactly these men, such as `KRP*vKR`.
    pub fn material(text: &str) -> Result<Self, String> {
        Ok(Self::of([Demand::Material(text.parse()?)]))
    }

    /// The openings whose names fit `text`, in which `*` is any text.
    pub fn opening_name(text: &str) -> Result<Self, String> {
        let pattern = Self::opening(names::fits(text)).ok_or_else(|| names::no_such_name(text))?;
        Ok(Self { advice: names::advice(text), ..pattern })
    }

    /// `None` if the list has no such opening.
    pub fn opening(is_wanted: impl Fn(&NamedOpening) -> bool) -> Option<Self> {
        let wanted: Arc<[bool]> = openings::all().iter().map(is_wanted).collect();
        wanted.contains(&true).then(|| Self { openings: Some(wanted), ..Self::of([]) })
    }

    fn of(demands: impl IntoIterator<Item = Demand>) -> Self {
        let demands: Vec<_> = demands.into_iter().collect();
        let mut screen = Screen::OPEN;
        for &demand in &demands {
            match demand {
                Demand::Squares { man, squares, is_exact } => {
                    screen.require_squares(man, squares, is_exact);
                }
                Demand::Material(range) => screen.require_material(range),
                Demand::ToMove(_) | Demand::CastlingRooks(_) | Demand::Skipped(_) => {}
            }
        }
        Self { demands, openings: None, screen, advice: None }
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        let openings = match (&self.openings, &other.openings) {
            (Some(own), Some(others)) => {
                Some(own.iter().zip(&**others).map(|(a, b)| a & b).collect())
            }
            (own, others) => own.clone().or(others.clone()),
        };
        let advice = self.advice.clone().or(other.advice.clone());
        Self { openings, advice, ..Self::of(self.demands.iter().chain(&other.demands).copied()) }
    }

    /// The men that it puts on squares.
    pub fn men(&self) -> Vec<(Square, ColoredPiece)> {
        let mut men = Vec::new();
        for demand in &self.demands {
            if let Demand::Squares { man, squares, .. } = *demand {
                men.extend(squares.into_iter().map(|square| (square, man)));
            }
        }
        men
    }

    /// Whether all its hits have the same men on the same squares.
    pub fn is_whole_board(&self) -> bool {
        let is_fixed = |man| self.demands.iter().any(|demand| demand.fixes(man));
        ColoredPiece::all().all(is_fixed)
    }

    /// `None` if it asks nothing of the board, as an opening's name does not.
    pub(crate) fn screen(&self) -> Option<&Screen> {
        (!self.demands.is_empty()).then_some(&self.screen)
    }

    /// It may leave out the hits after `last_ply`.
    #[inline]
    pub(crate) fn find(
        &self,
        play: GameMoves<'_>,
        prefilter: Option<Prefilter<'_>>,
        last_ply: usize,
        receive: impl Receiver,
    ) -> ControlFlow<()> {
        let mut window = 0..play.moves.len().min(last_ply) + 1;
        if let Some((screen, prefilter)) = self.screen().zip(prefilter) {
            let possible = screen.window(prefilter.summary());
            window = possible.start..possible.end.min(window.end);
        }
        if let Some(wanted) = self.openings.as_ref().filter(|_| !window.is_empty()) {
            let named = prefilter.map_or_else(|| last_named(play), Prefilter::opening);
            let named = named.filter(|named| wanted[usize::from(named.opening)]);
            window.start = named.map_or(window.end, |named| window.start.max(named.ply.into()));
            if self.demands.is_empty() {
                window.end = window.end.min(window.start + 1);
            }
        }
        if window.is_empty() {
            ControlFlow::Continue(())
        } else {
            self.replay(play, window, receive)
        }
    }

    /// The pattern does not hold before `window`.
    fn replay(
        &self,
        play: GameMoves<'_>,
        window: Range<usize>,
        mut receive: impl Receiver,
    ) -> ControlFlow<()> {
        let mut position = Position::after(play.until(window.start));

        let mut held = false;
        for ply in window {
            let (board, next_move) = (position.chess_board(), play.moves.get(ply).copied());
            let holds = self.demands.iter().all(|demand| demand.is_met(board));
            if holds && !held {
                let next = next_move.map(|mv| {
                    let piece = Some(board.moving_piece(mv));
                    Next::new(ply, Continuation { side: board.to_move(), mv, piece })
                });
                receive(Hit::new(ply, Orientation::default(), next))?;
            }
            held = holds;
            if let Some(mv) = next_move {
                position.play(mv);
            }
        }
        ControlFlow::Continue(())
    }
}

fn man_on_square(word: &str) -> Option<(ColoredPiece, Square)> {
    let mut letters = word.chars();
    let man = ColoredPiece::from_letter(letters.next()?)?;
    Some((man, letters.as_str().to_ascii_lowercase().parse().ok()?))
}
