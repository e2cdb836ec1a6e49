//! Summarises each chess game, so that a search can tell without a replay when a pattern may hold.
//!
//! Pawns never return home, material changes a few times a game, and a piece visits few squares.

use bytemuck::{Pod, Zeroable};
use moveweave_rules::chess::{
    self, BitBoard, Board, ColoredPiece, Piece, PieceSquares, Rank, Square,
};
use moveweave_rules::{Color, GameKind, GameMoves, Position};

use super::material::ChessPieceCounts;
use crate::columns::{Column, ListColumn, columns};
use crate::segment::RowSet;

pub(super) const HOME_SQUARES: usize = 16;
/// The ply value that stands for ply 255, any later ply, and never.
pub(super) const LATE: u8 = u8::MAX;

columns! {
    /// The summaries of a segment's chess games, in columns, since the first one read rejects most.
    pub(crate) struct ChessPrefilterColumns {
        /// For each game and each pawn's home square, the ply after which the pawn has left. It is
        /// 0 for a square that a set-up position leaves without its pawn.
        pub(super) departures: Column<[u8; HOME_SQUARES]>,
        /// For each piece and square, by [`visit_index`], the words of a [`RowSet`]: the games in
        /// which the piece has moved there. The words after the segment's last game are left out.
        visitors: ListColumn<u64>,
        /// The lowest count of each piece that each game has had.
        pub(super) fewest: Column<u64>,
        /// How each game's material changes, beginning with that of the usual start.
        pub(super) material_changes: ListColumn<MaterialChange>,
    }
}

/// The loss or the gain of one piece.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialChange {
    pub ply: u8,
    /// Twice the [`ColoredPiece::index`], plus 1 for a gain.
    change: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct ChessPrefilterRow<'a> {
    pub all: &'a ChessPrefilterColumns,
    pub game: usize,
}

impl ChessPrefilterColumns {
    pub fn of<'a>(games: impl Iterator<Item = GameMoves<'a>>) -> Self {
        let (mut departures, mut fewest) = (Vec::new(), Vec::new());
        let mut visitors = vec![RowSet::NONE; ColoredPiece::COUNT * Square::NUM];
        let material_changes = ListColumn::of(games, |play, changes| {
            // A game of Go in the segment counts as a game of chess without moves.
            let no_moves = GameMoves::from_start(GameKind::Chess, &[]);
            let play = if play.kind.is_chess() { play } else { no_moves };
            let replay = ChessPrefilterRowDraft::of(play, changes);
            for (colored, squares) in ColoredPiece::all().zip(replay.visited) {
                for square in squares {
                    visitors[visit_index(colored, square)].insert(departures.len());
                }
            }
            departures.push(replay.departures);
            fewest.push(replay.fewest.0);
        });
        let visitors = ListColumn::of(visitors.iter(), |rows, words| {
            words.extend_from_slice(rows.words_below(departures.len()));
        });
        Self { departures: departures.into(), visitors, fewest: fewest.into(), material_changes }
    }

    /// Keeps the games in which a piece has moved to a square, which `visit_index` names.
    pub(super) fn retain_visitors(&self, visit_index: usize, games: &mut RowSet) {
        games.intersect_with_words(self.visitors.get(visit_index));
    }
}

pub(super) fn visit_index(colored: ColoredPiece, square: Square) -> usize {
    colored.index() * Square::NUM + square as usize
}

/// The summary of one replayed game, before it is added to the [`ChessPrefilterColumns`].
struct ChessPrefilterRowDraft {
    departures: [u8; HOME_SQUARES],
    visited: PieceSquares,
    fewest: ChessPieceCounts,
}

impl ChessPrefilterRowDraft {
    /// Replays a game to summarise it, and appends the changes of its material to `changes`.
    fn of(play: GameMoves<'_>, changes: &mut Vec<MaterialChange>) -> Self {
        let mut position = Position::before(play);
        let start = position.chess_board();
        // A game from another start has its pieces on their squares without moving them there.
        let mut visited = [BitBoard::EMPTY; ColoredPiece::COUNT];
        if play.chess_start.is_some() {
            ColoredPiece::all().for_each(|piece| visited[piece.index()] = piece.squares(start));
        }
        let mut at_home = pawns_at_home(start);
        let mut departures = std::array::from_fn(|home| LATE * (at_home >> home & 1) as u8);
        let mut material = ChessPieceCounts::of(start);
        let mut fewest = material;
        MaterialChange::list(0, ChessPieceCounts::USUAL, material, changes);

        for (ply, &mv) in (1..).zip(play.moves) {
            let ply = u8::try_from(ply).unwrap_or(LATE);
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
                let before = std::mem::replace(&mut material, ChessPieceCounts::of(board));
                MaterialChange::list(ply, before, material, changes);
                fewest = fewest.least_of(material);
            }
            let left = at_home & !pawns_at_home(board);
            if left != 0 {
                // A pawn that captures never lands on a home square, so one leaves at a time.
                departures[left.trailing_zeros() as usize] = ply;
                at_home ^= left;
            }
        }
        Self { departures, visited, fewest }
    }
}

/// Returns a bit for each home square that has its pawn.
#[inline]
pub(crate) fn pawns_at_home(board: &Board) -> u16 {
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

impl MaterialChange {
    /// Appends the changes that turn one material into another.
    fn list(ply: u8, mut from: ChessPieceCounts, to: ChessPieceCounts, changes: &mut Vec<Self>) {
        while let Some((piece, is_gain)) = from.first_difference(to) {
            let change = Self { ply, change: 2 * piece as u8 + u8::from(is_gain) };
            from = change.applied_to(from);
            changes.push(change);
        }
    }

    #[inline]
    pub fn applied_to(self, material: ChessPieceCounts) -> ChessPieceCounts {
        material.with_one_changed(usize::from(self.change / 2), self.change % 2 == 1)
    }
}
