//! Summarises each chess game, so that a search can tell without a replay when a pattern may hold.
//!
//! Pawns never return home, material changes a few times a game, and a piece visits few squares.

use moveweave_rules::chess::{
    self, BitBoard, Board, ColoredPiece, Piece, PieceSquares, Rank, Square,
};
use moveweave_rules::{Color, GameKind, GameMoves, Position};

use super::material::ChessPieceCounts;
use crate::search::game_set::GameBlockBitSet;
use crate::search::lists::PerGameLists;

pub(super) const HOME_SQUARES: usize = 16;
/// The ply value that stands for ply 255, any later ply, and never.
pub(super) const LATE: u8 = u8::MAX;
/// A game counts as in its opening while at least this many pawns are on their home squares.
pub(super) const OPENING_PAWNS: usize = 10;

/// The summaries of a block of chess games, in columns, since the first column read rejects most.
pub(crate) struct ChessPrefilterColumns {
    /// For each game and each pawn's home square, the ply after which the pawn has left. It is 0
    /// for a square that a set-up position leaves without its pawn.
    pub(super) departures: Vec<[u8; HOME_SQUARES]>,
    /// The games in which each piece has moved to each square, indexed by [`visit_index`].
    pub(super) visitors: Box<[GameBlockBitSet]>,
    /// The games in which each piece has moved to each square in the opening, which are far fewer.
    pub(super) early_visitors: Box<[GameBlockBitSet]>,
    /// The lowest count of each piece that each game has had.
    pub(super) fewest: Vec<ChessPieceCounts>,
    pub(super) stages: PerGameLists<ConstantMaterialSpan>,
}

/// A game's material from one ply until the next capture or promotion.
#[derive(Clone, Copy)]
pub(super) struct ConstantMaterialSpan {
    /// The material in the low bits, and above it as much of the ply as fits.
    packed: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct ChessPrefilterRow<'a> {
    pub all: &'a ChessPrefilterColumns,
    pub game: usize,
}

impl ChessPrefilterColumns {
    pub fn of<'a>(games: impl Iterator<Item = GameMoves<'a>>) -> Self {
        let mut departures = Vec::new();
        let mut visitors: Box<[_]> =
            vec![GameBlockBitSet::NONE; ColoredPiece::COUNT * Square::NUM].into();
        let mut early_visitors = visitors.clone();
        let stages = PerGameLists::of(games, |play, stages| {
            // A game of Go in the block counts as a game of chess without moves.
            let play = if play.kind.is_chess() {
                play
            } else {
                GameMoves::from_start(GameKind::Chess, &[])
            };
            let replay = ChessPrefilterRowDraft::of(play, stages);
            add_visits(&mut visitors, replay.visited, departures.len());
            add_visits(&mut early_visitors, replay.visited_early, departures.len());
            departures.push(replay.departures);
        });
        let fewest = (0..departures.len()).filter_map(|game| {
            stages.get(game).iter().map(|stage| stage.material()).reduce(ChessPieceCounts::least_of)
        });
        Self { fewest: fewest.collect(), departures, visitors, early_visitors, stages }
    }
}

pub(super) fn visit_index(colored: ColoredPiece, square: Square) -> usize {
    colored.index() * Square::NUM + square as usize
}

fn add_visits(visitors: &mut [GameBlockBitSet], visited: PieceSquares, game: usize) {
    for (colored, squares) in ColoredPiece::all().zip(visited) {
        squares.into_iter().for_each(|square| visitors[visit_index(colored, square)].insert(game));
    }
}

/// The summary of one replayed game, before it is added to the [`ChessPrefilterColumns`].
struct ChessPrefilterRowDraft {
    departures: [u8; HOME_SQUARES],
    visited: PieceSquares,
    visited_early: PieceSquares,
}

impl ChessPrefilterRowDraft {
    /// Replays a game to summarise it, and appends its material stages to `stages`.
    fn of(play: GameMoves<'_>, stages: &mut Vec<ConstantMaterialSpan>) -> Self {
        let mut position = Position::before(play);
        let start = position.chess_board();
        // A game from another start has its pieces on their squares without moving them there.
        let mut visited = [BitBoard::EMPTY; ColoredPiece::COUNT];
        if play.chess_start.is_some() {
            ColoredPiece::all().for_each(|piece| visited[piece.index()] = piece.squares(start));
        }
        let mut visited_early = visited;
        let mut at_home = pawns_at_home(start);
        let mut departures = std::array::from_fn(|home| LATE * (at_home >> home & 1) as u8);
        stages.push(ConstantMaterialSpan::new(0, ChessPieceCounts::of(position.chess_board())));

        for (ply, &mv) in (1..).zip(play.moves) {
            let board = position.chess_board();
            let changes_material = board.is_capture(mv) || chess::promotion(mv).is_some();
            let color = board.to_move();
            let piece = chess::promotion(mv).unwrap_or(board.moving_piece(mv));
            position.play(mv);
            let board = position.chess_board();

            // Castling moves a rook too.
            for piece in [piece, Piece::Rook] {
                let colored = ColoredPiece { color, piece };
                visited[colored.index()] |= colored.squares(board);
            }
            if changes_material {
                stages.push(ConstantMaterialSpan::new(ply, ChessPieceCounts::of(board)));
            }
            if at_home.count_ones() as usize >= OPENING_PAWNS {
                visited_early = visited;
            }
            let left = at_home & !pawns_at_home(board);
            if left != 0 {
                // A pawn that captures never lands on a home square, so one leaves at a time.
                departures[left.trailing_zeros() as usize] = u8::try_from(ply).unwrap_or(LATE);
                at_home ^= left;
            }
        }
        Self { departures, visited, visited_early }
    }
}

/// Returns a bit for each home square that has its pawn.
#[inline]
fn pawns_at_home(board: &Board) -> u16 {
    let pawns = Color::ALL.iter().map(|&color| homes(color, board.squares_of(color, Piece::Pawn)));
    pawns.fold(0, |all, homes| all | homes)
}

/// Returns a bit for each home square of this side's pawns that is among `squares`.
#[inline]
pub(super) fn homes(color: Color, squares: BitBoard) -> u16 {
    let ranks = squares.0.to_le_bytes();
    match color {
        Color::White => ranks[Rank::Second as usize].into(),
        Color::Black => u16::from(ranks[Rank::Seventh as usize]) << 8,
    }
}

impl ConstantMaterialSpan {
    /// The largest ply that a stage can hold, which also stands for any later ply.
    pub(super) const LATE: usize = (1 << (64 - ChessPieceCounts::BITS)) - 1;

    fn new(ply: usize, material: ChessPieceCounts) -> Self {
        Self { packed: material.0 | (ply.min(Self::LATE) as u64) << ChessPieceCounts::BITS }
    }

    #[inline]
    pub(super) fn material(self) -> ChessPieceCounts {
        ChessPieceCounts(self.packed & ((1 << ChessPieceCounts::BITS) - 1))
    }

    #[inline]
    pub(super) fn ply(self) -> usize {
        (self.packed >> ChessPieceCounts::BITS) as usize
    }
}
