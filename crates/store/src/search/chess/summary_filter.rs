//! Tells from a game's summary, without a replay, at which plies a pattern could hold.

use std::ops::Range;

use moveweave_rules::chess::{BitBoard, Board, ColoredPiece, Piece};

use super::material::ChessMaterialBounds;
use super::summary::{
    ChessPrefilterColumns, ChessPrefilterRow, ConstantMaterialSpan, HOME_SQUARES, LATE,
    OPENING_PAWNS, homes, visit_index,
};
use crate::search::game_set::GameBlockBitSet;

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

    /// Returns the games of a block that may have a hit. The smallest column is tested first.
    pub fn possible_games(&self, all: &ChessPrefilterColumns) -> GameBlockBitSet {
        let mut games = GameBlockBitSet::first(all.departures.len());
        let staying = self.may_leave.iter().filter(|&&may_leave| may_leave == 0).count();
        let visitors = if staying >= OPENING_PAWNS { &all.early_visitors } else { &all.visitors };
        self.visits.iter().for_each(|&visit_index| games.intersect(&visitors[visit_index]));
        if self.material != ChessMaterialBounds::ANY && self.visits.is_empty() {
            games.retain(|game| self.material.allows_fewest(all.fewest[game]));
        }
        games.retain(|game| !self.window_of_pawns(&all.departures[game]).is_empty());
        games
    }

    /// Returns the range of plies outside which the pattern cannot hold.
    #[inline]
    pub fn window(&self, summary: ChessPrefilterRow<'_>) -> Range<usize> {
        let ChessPrefilterRow { all, game } = summary;
        let by_pawns = self.window_of_pawns(&all.departures[game]);
        if by_pawns.is_empty()
            || !self.visits.iter().all(|&visit_index| all.visitors[visit_index].has(game))
        {
            return 0..0;
        }
        if self.material == ChessMaterialBounds::ANY || by_pawns.end <= MAX_CHEAP_REPLAY {
            return by_pawns;
        }
        if !self.material.allows_fewest(all.fewest[game]) {
            return 0..0;
        }
        let by_material = self.window_of_material(all.stages.get(game));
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
    fn window_of_material(&self, stages: &[ConstantMaterialSpan]) -> Range<usize> {
        let fits = |stage: &ConstantMaterialSpan| self.material.contains(stage.material());
        let Some(first) = stages.iter().position(fits) else { return 0..0 };
        let last = stages.iter().rposition(fits).unwrap_or(first);
        let end = stages
            .get(last + 1)
            .map(|stage| stage.ply())
            .filter(|&ply| ply < ConstantMaterialSpan::LATE);
        stages[first].ply()..end.unwrap_or(END)
    }
}
