//! Telling from a game's summary, without a replay, when a pattern could hold in it.

use std::ops::Range;

use moveweave_rules::chess::{BitBoard, Board, Piece};

use super::ColoredPiece;
use super::material::MaterialRange;
use super::summary::{HOME_SQUARES, LATE, OPENING_PAWNS, Stage, Summaries, Summary, homes, visit};
use crate::search::game_set::GameSet;

/// Plies that no game reaches.
const END: usize = usize::MAX;
/// So many take less time to replay than a game's material takes to come from memory.
const PLIES_SOONER_REPLAYED: usize = 24;

/// What a pattern asks of a [`Summary`].
#[derive(Debug, Clone)]
pub(crate) struct Screen {
    /// For each home square, all ones if its pawn must have left.
    gone: [u8; HOME_SQUARES],
    /// For each, 0 if its pawn must be there, and else all ones.
    may_leave: [u8; HOME_SQUARES],
    /// Each man on a square that it must stand on, by [`visit`]. Its starting squares are left out.
    visits: Vec<usize>,
    material: MaterialRange,
}

impl Screen {
    pub const OPEN: Self = Self {
        gone: [0; HOME_SQUARES],
        may_leave: [u8::MAX; HOME_SQUARES],
        visits: Vec::new(),
        material: MaterialRange::ANY,
    };

    pub fn require_material(&mut self, range: MaterialRange) {
        self.material = self.material.and(range);
    }

    /// This man must stand on these squares, and if `is_exact` on no other.
    pub fn require_squares(&mut self, man: ColoredPiece, squares: BitBoard, is_exact: bool) {
        self.material = self.material.with_squares(man, squares, is_exact);

        let moved_to = squares - man.squares(&Board::START);
        self.visits.extend(moved_to.into_iter().map(|square| visit(man, square)));

        if man.piece == Piece::Pawn {
            let staying = homes(man.color, squares);
            let gone = if is_exact { homes(man.color, !squares) } else { 0 };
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

    /// The games that a glance does not rule out. It takes a column at a time, the smallest first.
    pub fn possible_games(&self, all: &Summaries) -> GameSet {
        let mut games = GameSet::first(all.departures.len());
        let staying = self.may_leave.iter().filter(|&&may_leave| may_leave == 0).count();
        let visitors = if staying >= OPENING_PAWNS { &all.early_visitors } else { &all.visitors };
        self.visits.iter().for_each(|&visit| games.intersect(&visitors[visit]));
        if self.material != MaterialRange::ANY && self.visits.is_empty() {
            games.retain(|game| self.material.allows_fewest(all.fewest[game]));
        }
        games.retain(|game| !self.window_of_pawns(&all.departures[game]).is_empty());
        games
    }

    /// The plies outside which the pattern cannot hold.
    #[inline]
    pub fn window(&self, summary: Summary<'_>) -> Range<usize> {
        let Summary { all, game } = summary;
        let by_pawns = self.window_of_pawns(&all.departures[game]);
        if by_pawns.is_empty() || !self.visits.iter().all(|&visit| all.visitors[visit].has(game)) {
            return 0..0;
        }
        if self.material == MaterialRange::ANY || by_pawns.end <= PLIES_SOONER_REPLAYED {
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
    fn window_of_material(&self, stages: &[Stage]) -> Range<usize> {
        let fits = |stage: &Stage| self.material.contains(stage.material());
        let Some(first) = stages.iter().position(fits) else { return 0..0 };
        let last = stages.iter().rposition(fits).unwrap_or(first);
        let end = stages.get(last + 1).map(|stage| stage.ply()).filter(|&ply| ply < Stage::LATE);
        stages[first].ply()..end.unwrap_or(END)
    }
}
