//! Tells from a game's summary, without a replay, at which plies a pattern could hold.

use std::ops::Range;

use moveweave_rules::chess::{BitBoard, Board, ColoredPiece, Piece};

use super::material::{ChessMaterialBounds, ChessPieceCounts};
use super::summary::{
    ChessPrefilterColumns, ChessPrefilterRow, HOME_SQUARES, LATE, MaterialChange, homes,
    visit_index,
};
use crate::segment::RowSet;

/// A ply that no game reaches.
const END: usize = usize::MAX;
/// Replaying this many plies is faster than fetching a game's material from memory.
const MAX_CHEAP_REPLAY: usize = 24;

/// The requirements of a chess pattern that can be tested on a [`ChessPrefilterRow`].
#[derive(Debug, Clone)]
pub(crate) struct ChessPrefilterTest {
    /// A mask for each pawn's home square: all ones if the pawn must have left, and otherwise 0.
    gone: [u8; HOME_SQUARES],
    /// A mask for each pawn's home square: 0 if the pawn must be there, and otherwise all ones.
    may_leave: [u8; HOME_SQUARES],
    /// The [`visit_index`] of each piece and square that is required, except those of the usual
    /// start.
    visits: Vec<usize>,
    material: ChessMaterialBounds,
}

impl ChessPrefilterTest {
    pub const OPEN: Self = Self {
        gone: [0; HOME_SQUARES],
        may_leave: [u8::MAX; HOME_SQUARES],
        visits: Vec::new(),
        material: ChessMaterialBounds::ANY,
    };

    pub fn require_material(&mut self, range: ChessMaterialBounds) {
        self.material = self.material.and(range);
    }

    /// Requires the piece to stand on these squares, and if `is_exact` on no other.
    pub fn require_squares(&mut self, colored: ColoredPiece, squares: BitBoard, is_exact: bool) {
        self.material = self.material.with_squares(colored, squares, is_exact);

        let moved_to = squares - colored.squares(&Board::START);
        self.visits.extend(moved_to.into_iter().map(|square| visit_index(colored, square)));

        if colored.piece == Piece::Pawn {
            let staying = homes(colored.color, squares);
            let gone = if is_exact { homes(colored.color, !squares) } else { 0 };
            for home in 0..HOME_SQUARES {
                if staying >> home & 1 == 1 {
                    self.may_leave[home] = 0;
                }
                if gone >> home & 1 == 1 {
                    self.gone[home] = u8::MAX;
                }
            }
        }
    }

    /// Keeps the games of a segment that may have a hit. The smallest column is tested first.
    pub fn retain_possible(&self, all: &ChessPrefilterColumns, games: &mut RowSet) {
        self.visits.iter().for_each(|&visit_index| all.retain_visitors(visit_index, games));
        if self.material != ChessMaterialBounds::ANY && self.visits.is_empty() {
            games
                .retain(|game| self.material.allows_fewest(ChessPieceCounts(all.fewest.get(game))));
        }
        games.retain(|game| !self.window(ChessPrefilterRow { all, game }).is_empty());
    }

    /// Returns the range of plies outside which the pattern cannot hold.
    #[inline]
    pub fn window(&self, summary: ChessPrefilterRow<'_>) -> Range<usize> {
        let ChessPrefilterRow { all, game } = summary;
        let by_pawns = self.window_of_pawns(&all.departures.get(game));
        if by_pawns.is_empty() {
            return 0..0;
        }
        if self.material == ChessMaterialBounds::ANY || by_pawns.end <= MAX_CHEAP_REPLAY {
            return by_pawns;
        }
        if !self.material.allows_fewest(ChessPieceCounts(all.fewest.get(game))) {
            return 0..0;
        }
        let by_material = self.window_of_material(all.material_changes.get(game));
        by_pawns.start.max(by_material.start)..by_pawns.end.min(by_material.end)
    }

    #[inline]
    fn window_of_pawns(&self, departures: &[u8; HOME_SQUARES]) -> Range<usize> {
        let mut start = 0;
        let mut end = LATE;
        for (home, &ply) in departures.iter().enumerate() {
            start = start.max(ply & self.gone[home]);
            end = end.min(ply | self.may_leave[home]);
        }
        start.into()..if end == LATE { END } else { end.into() }
    }

    #[inline]
    fn window_of_material(&self, changes: &[MaterialChange]) -> Range<usize> {
        // The material between two changes at one ply was never on the board. If it fits, the
        // window is only wider than it need be.
        let (mut material, mut since) = (ChessPieceCounts::USUAL, 0);
        let (mut start, mut end) = (END, 0);
        for change in changes {
            if self.material.contains(material) {
                start = start.min(since);
                end = if change.ply == LATE { END } else { change.ply.into() };
            }
            (material, since) = (change.applied_to(material), change.ply.into());
        }
        if self.material.contains(material) { start.min(since)..END } else { start..end }
    }
}
