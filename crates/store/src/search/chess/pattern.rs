//! Describes what a chess position must have, and finds the plies at which a game has it.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use moveweave_rules::chess::{
    BitBoard, Board, ChessStart, ColoredPiece, File, PartialFen, Piece, PieceSquares, Square,
};
use moveweave_rules::{Color, GameKind, GameMoves, Move, Position, line_words};

use self::ChessPositionRequirement::{Among, CastlingRooks, EnPassant, Material, Squares, ToMove};
use super::material::{ChessMaterialBounds, ChessPieceCounts};
use super::summary_filter::ChessPrefilterTest;
use super::whole_position::{WholeChessPosition, hit_on};
use super::{ChessPrefilterRow, NamedOpening, NamedOpeningPly, names, openings};
use crate::search::Prefilter;
use crate::search::hit::HitReceiver;
use crate::segment::{RowSet, Segment};

/// A set of requirements that one chess position must meet.
#[derive(Debug, Clone)]
pub struct ChessPositionPattern {
    requirements: Vec<ChessPositionRequirement>,
    /// Whether each opening of the list is accepted, if the pattern asks for an opening. The
    /// pattern can then hold only from the game's last named position on.
    openings: Option<Arc<[bool]>>,
    filter: ChessPrefilterTest,
    /// The position, if the pattern gives all its pieces and rights and asks for nothing else.
    whole_position: Option<Arc<WholeChessPosition>>,
    /// Whether the pattern asks for a right to castle that only Chess960 has.
    needs_chess960: bool,
    /// A hint for a user who may have meant more than the pattern asks.
    pub advice: Option<String>,
}

#[derive(Debug, Clone, Copy)]
enum ChessPositionRequirement {
    /// The piece stands on these squares, and if `is_exact` on no other.
    Squares {
        piece: ColoredPiece,
        squares: BitBoard,
        is_exact: bool,
    },
    /// The piece stands on at least one of these squares, or unless `is_present` on none of them.
    Among {
        piece: ColoredPiece,
        squares: BitBoard,
        is_present: bool,
    },
    Material(ChessMaterialBounds),
    ToMove(Color),
    CastlingRooks(BitBoard),
    /// The en passant square. A FEN names it even if no pawn can capture, and it is then ignored.
    EnPassant(Option<Square>),
}

impl ChessPositionRequirement {
    #[inline]
    fn is_met(self, board: &Board) -> bool {
        match self {
            Squares { piece, squares, is_exact: true } => piece.squares(board) == squares,
            Squares { piece, squares, .. } => squares.is_subset(piece.squares(board)),
            Among { piece, squares, is_present } => {
                squares.is_disjoint(piece.squares(board)) != is_present
            }
            Material(range) => range.contains(ChessPieceCounts::of(board)),
            ToMove(color) => board.to_move() == color,
            CastlingRooks(rooks) => board.castling_rooks() == rooks,
            EnPassant(square) => {
                board.en_passant() == square.filter(|&to| board.could_take_en_passant(to))
            }
        }
    }

    /// Returns whether the requirement gives every square of this piece.
    fn fixes(self, wanted: ColoredPiece) -> bool {
        matches!(self, Squares { piece, is_exact: true, .. } if piece == wanted)
    }
}

/// Requires the piece to stand on these squares and on no other.
fn exactly(piece: ColoredPiece, squares: BitBoard) -> ChessPositionRequirement {
    Squares { piece, squares, is_exact: true }
}

impl ChessPositionPattern {
    /// Makes the pattern for the position after a legal line of chess or of Chess960.
    pub fn position_after(kind: GameKind, line: &[Move]) -> Self {
        let board = *Position::after(GameMoves::from_start(kind, line)).chess_board();
        Self {
            whole_position: Some(WholeChessPosition::of(&board).into()),
            ..Self::of_board(&board)
        }
    }

    pub(crate) fn of_board(board: &Board) -> Self {
        let mut layout = PieceSquares::default();
        ColoredPiece::all().for_each(|piece| layout[piece.index()] = piece.squares(board));
        Self::of_fen(&PartialFen {
            layout,
            to_move: Some(board.to_move()),
            castling_rooks: Some(board.castling_rooks()),
            en_passant: Some(board.en_passant()),
        })
    }

    /// Parses the position of a FEN. A field that the FEN leaves out may have any value.
    pub fn position(text: &str) -> Result<Self, String> {
        let fen: PartialFen = text.parse()?;
        let advice = "pieces= and pawns= find part of a position";
        fen.require_kings().map_err(|problem| format!("{problem}; {advice}"))?;
        let pattern = Self::of_fen(&fen);

        let is_whole = fen.to_move.and(fen.castling_rooks).and(fen.en_passant).is_some();
        let start = ChessStart::parse(text, true).ok().filter(|_| is_whole);
        // Parsing a start drops the rights that cannot be, whereas the pattern then finds nothing.
        let board =
            start.map(|(start, _)| start.board(true)).filter(|board| pattern.holds_on(board));
        let whole_position = board.map(|board| WholeChessPosition::of(&board).into());
        Ok(Self { whole_position, ..pattern })
    }

    fn of_fen(fen: &PartialFen) -> Self {
        let pieces = ColoredPiece::all().map(|piece| exactly(piece, fen.layout[piece.index()]));
        let rights = [
            fen.to_move.map(ToMove),
            fen.castling_rooks.map(CastlingRooks),
            fen.en_passant.map(EnPassant),
        ];
        let needs_chess960 = !fen.chess960_rooks().is_empty();
        Self { needs_chess960, ..Self::of(pieces.chain(rights.into_iter().flatten())) }
    }

    /// Parses a FEN into a pattern for exactly its pawns.
    pub fn pawns(fen: &str) -> Result<Self, String> {
        let fen: PartialFen = fen.parse()?;
        let pawns = ColoredPiece::all().filter(|piece| piece.piece == Piece::Pawn);
        Ok(Self::of(pawns.map(|piece| exactly(piece, fen.layout[piece.index()]))))
    }

    /// Parses pieces on squares, such as `Bh7 Ng5 kg8`. `!` negates one, and `*` is any rank.
    pub fn pieces(text: &str) -> Result<Self, String> {
        let mut requirements = Vec::new();
        let mut taken = BitBoard::EMPTY;
        for word in line_words(text) {
            let negated = word.strip_prefix('!');
            let (piece, squares) = piece_on_squares(negated.unwrap_or(word)).ok_or_else(|| {
                format!(
                    "'{word}' is not a piece on a square; write White's pieces in capitals and \
                     pawns with their letter, as in Bh7 kg8 Pe4 pe5, or !Pc* for none on a file"
                )
            })?;
            if negated.is_some() || squares.len() > 1 {
                requirements.push(Among { piece, squares, is_present: negated.is_none() });
                continue;
            }
            if let Some(square) = (taken & squares).next_square() {
                return Err(format!("'{word}' is the second piece on {square}"));
            }
            taken |= squares;
            requirements.push(Squares { piece, squares, is_exact: false });
        }
        if requirements.is_empty() {
            return Err("name a piece on a square, as in Bh7 Ng5 kg8".into());
        }
        Ok(Self::of(requirements))
    }

    /// Parses the exact material of both sides, such as `KRP*vKR`.
    pub fn material(text: &str) -> Result<Self, String> {
        Ok(Self::of([Material(text.parse()?)]))
    }

    /// Makes the pattern for the openings whose names match `text`, in which `*` is any text.
    pub fn opening_name(text: &str) -> Result<Self, String> {
        let pattern = Self::opening(names::fits(text)).ok_or_else(|| names::no_such_name(text))?;
        Ok(Self { advice: names::advice(text), ..pattern })
    }

    /// Makes the pattern for the wanted openings, or returns `None` if the list has none.
    pub fn opening(is_wanted: impl Fn(&NamedOpening) -> bool) -> Option<Self> {
        let wanted: Arc<[bool]> = openings::all().iter().map(is_wanted).collect();
        wanted.contains(&true).then(|| Self { openings: Some(wanted), ..Self::of([]) })
    }

    fn of(requirements: impl IntoIterator<Item = ChessPositionRequirement>) -> Self {
        let requirements: Vec<_> = requirements.into_iter().collect();
        let mut filter = ChessPrefilterTest::OPEN;
        for &requirement in &requirements {
            match requirement {
                Squares { piece, squares, is_exact } => {
                    filter.require_squares(piece, squares, is_exact);
                }
                Material(range) => filter.require_material(range),
                Among { .. } | ToMove(_) | CastlingRooks(_) | EnPassant(_) => {}
            }
        }
        Self {
            requirements,
            openings: None,
            filter,
            whole_position: None,
            needs_chess960: false,
            advice: None,
        }
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        let openings = match (&self.openings, &other.openings) {
            (Some(own), Some(others)) => {
                Some(own.iter().zip(&**others).map(|(a, b)| a & b).collect())
            }
            (own, others) => own.clone().or(others.clone()),
        };
        let advice = self.advice.clone().or(other.advice.clone());
        Self {
            openings,
            advice,
            needs_chess960: self.needs_chess960 || other.needs_chess960,
            ..Self::of(self.requirements.iter().chain(&other.requirements).copied())
        }
    }

    /// Says why the pattern cannot hold in this variant of chess, or returns `None` if it can.
    pub(crate) fn obstacle_in(&self, kind: GameKind) -> Option<&'static str> {
        match kind {
            GameKind::Chess if self.needs_chess960 => Some(
                "this position's castling rights are possible only in Chess960, but the games \
                 searched are standard chess",
            ),
            GameKind::Chess960 if self.openings.is_some() => {
                Some("Chess960 openings have no names and no ECO codes; use start")
            }
            _ => None,
        }
    }

    /// Returns the pieces that the pattern puts on squares.
    pub fn men(&self) -> Vec<(Square, ColoredPiece)> {
        let mut pieces = Vec::new();
        for requirement in &self.requirements {
            if let Squares { piece, squares, .. } = *requirement {
                pieces.extend(squares.into_iter().map(|square| (square, piece)));
            }
        }
        pieces
    }

    /// Returns whether all hits of the pattern have the same pieces on the same squares.
    pub fn is_whole_board(&self) -> bool {
        let is_fixed = |piece| self.requirements.iter().any(|requirement| requirement.fixes(piece));
        ColoredPiece::all().all(is_fixed)
    }

    pub(crate) fn whole_position(&self) -> Option<&WholeChessPosition> {
        self.whole_position.as_deref()
    }

    /// Returns the pattern's filter, or `None` if it asks only for an opening's name.
    fn summary_filter(&self) -> Option<&ChessPrefilterTest> {
        (!self.requirements.is_empty()).then_some(&self.filter)
    }

    /// Returns those of a segment's chess games, in `rows`, that the prefilter does not rule out.
    pub(crate) fn possible_rows(&self, segment: &Segment, rows: &RowSet) -> RowSet {
        let mut rows = *rows;
        if let Some(filter) = self.summary_filter() {
            filter.retain_possible(segment.chess_summaries(), &mut rows);
        }
        if let Some(wanted) = &self.openings {
            let opening = |row| Prefilter { segment, row }.opening();
            rows.retain(|row| opening(row).is_some_and(|it| wanted[usize::from(it.opening)]));
        }
        rows
    }

    #[inline]
    fn holds_on(&self, board: &Board) -> bool {
        self.requirements.iter().all(|requirement| requirement.is_met(board))
    }

    /// Gives `receive` a game's hits, but may leave out those after `last_ply`. `summary` and
    /// `last_opening` describe the game, and are called only if the pattern needs them.
    #[inline]
    pub(crate) fn find<'a>(
        &self,
        play: GameMoves<'_>,
        summary: impl FnOnce() -> Option<ChessPrefilterRow<'a>>,
        last_opening: impl FnOnce() -> Option<NamedOpeningPly>,
        last_ply: usize,
        receive: impl HitReceiver,
    ) -> ControlFlow<()> {
        let mut window = 0..play.moves.len().min(last_ply) + 1;
        if let Some(filter) = self.summary_filter()
            && let Some(summary) = summary()
        {
            let possible = filter.window(summary);
            window = possible.start..possible.end.min(window.end);
        }
        if let Some(wanted) = self.openings.as_ref().filter(|_| !window.is_empty()) {
            let named = last_opening().filter(|named| wanted[usize::from(named.opening)]);
            window.start = named.map_or(window.end, |named| window.start.max(named.ply.into()));
            if self.requirements.is_empty() {
                window.end = window.end.min(window.start + 1);
            }
        }
        if window.is_empty() {
            ControlFlow::Continue(())
        } else {
            self.replay(play, window, receive)
        }
    }

    /// Replays a game to find the hits in `window`. The pattern must not hold before `window`.
    #[inline(never)]
    fn replay(
        &self,
        play: GameMoves<'_>,
        window: Range<usize>,
        mut receive: impl HitReceiver,
    ) -> ControlFlow<()> {
        let mut position = Position::after(play.until(window.start));

        let mut held = false;
        for ply in window {
            let (board, next_move) = (position.chess_board(), play.moves.get(ply).copied());
            let holds = self.holds_on(board);
            if holds && !held {
                receive(hit_on(board, play.kind, ply, next_move))?;
            }
            held = holds;
            if let Some(mv) = next_move {
                position.play(mv);
            }
        }
        ControlFlow::Continue(())
    }
}

/// Parses a piece with a square or a whole file, as in `Pd4` and `Pd*`.
fn piece_on_squares(word: &str) -> Option<(ColoredPiece, BitBoard)> {
    let mut letters = word.chars();
    let piece = ColoredPiece::from_letter(letters.next()?)?;
    let place = letters.as_str().to_ascii_lowercase();
    let squares = match place.strip_suffix('*') {
        Some(file) => file.parse::<File>().ok()?.bitboard(),
        None => place.parse::<Square>().ok()?.bitboard(),
    };
    Some((piece, squares))
}
