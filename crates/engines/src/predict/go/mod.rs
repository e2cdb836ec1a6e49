//! The features of a Go move. They depend only on the board and the earlier moves, and are the same
//! in every orientation.

/// Builds a lookup table for a function of a byte, for places where the arithmetic would be slow.
macro_rules! table {
    (|$index:ident| $value:expr) => {{
        let mut table = [0; 256];
        let mut $index = 0;
        while $index < table.len() {
            table[$index] = $value;
            $index += 1;
        }
        table
    }};
}

mod cache;
mod chains;
mod geometry;
mod ladder;
mod padded_grid;
mod rings;
mod sectors;
mod surroundings;
mod tactics;
#[cfg(test)]
mod tests;

use moveweave_rules::go::{Board, PASS};
use moveweave_rules::{Color, Move, Position};

use self::cache::{ILLEGAL, LinkSourceMove, PointPatterns};
use self::geometry::{OFFSET_CLASSES, PointOffsetClassLookup, at, closeness};
use self::rings::RingPatternHashes;
use self::sectors::SectorsAroundPoint;
use self::tactics::StoneTactics;
use crate::predict::features::{
    FeatureCategory, FirstStageChance, MoveFeatureExtractor, MoveFeatureSink, SCREEN_FEATURES,
    class, flag, log_bin, nested, up_to,
};

pub use self::cache::GoFeatureCache;

const DIAMONDS: u32 = 193_995;
const SQUARES: u32 = 2051;
/// The screen's bins for the moves since play came near a point, and for a side's influence there.
const QUIET: [u8; 256] = table!(|moves| if moves > 64 { 7 } else { log_bin(moves as u32) as u8 });
const PRESENCE: [u8; 256] =
    table!(|influence| if influence < 96 { influence as u8 / 8 } else { 11 });

/// A Go position as the side to move sees it.
pub struct GoFeatureExtractor<'a> {
    board: &'a Board,
    cache: &'a GoFeatureCache,
    mover: Color,
    /// The offset classes from each of the last four moves, the latest first.
    offsets: [PointOffsetClassLookup; 4],
    stage: FeatureCategory,
}

impl<'a> GoFeatureExtractor<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, cache: &'a GoFeatureCache) -> Self {
        let board = position.go_board();
        // The stage of the game is the square root of the move number, scaled to a 19x19 board.
        let on_full_board = position.ply() * 361 / usize::from(board.size()).pow(2);
        Self {
            board,
            cache,
            mover: position.to_move(),
            offsets: cache.recent.map(PointOffsetClassLookup::from),
            stage: up_to(on_full_board.isqrt() as u32, 18),
        }
    }

    #[inline(always)]
    fn patterns(&self, point: Move) -> PointPatterns {
        self.cache.patterns[self.mover as usize][at(point)]
    }

    /// Returns the offset class of `point` from the move that came `back` moves before the last.
    #[inline(always)]
    fn offset(&self, back: usize, point: Move) -> FeatureCategory {
        class(self.offsets[back].to(point), OFFSET_CLASSES)
    }

    #[inline(always)]
    fn place(&self, point: Move) -> FeatureCategory {
        class(self.cache.places[at(point)], geometry::PLACES)
    }

    #[inline(always)]
    fn influence(&self, side: Color, point: Move) -> u8 {
        self.cache.surroundings.influence[side as usize][point]
    }

    /// Returns a feature for how long ago move `number` was played, and by which side.
    #[inline(always)]
    fn age(&self, number: u16, cases: u32) -> FeatureCategory {
        let age = self.cache.moves.wrapping_sub(number);
        up_to(log_bin((age / 2).into()), cases).and(flag(age % 2 == 1))
    }

    /// Returns a feature for an earlier move's offset and side, and whether it is in the last two.
    #[inline(always)]
    fn relation(&self, source: &LinkSourceMove, point: Move) -> FeatureCategory {
        let offset = class(PointOffsetClassLookup::from(source.point).to(point), OFFSET_CLASSES);
        offset.and(self.age(source.number, 2))
    }
}

impl MoveFeatureExtractor for GoFeatureExtractor<'_> {
    #[inline(always)]
    fn screen_features(&self, mut visit: impl FnMut(Move, [FeatureCategory; SCREEN_FEATURES])) {
        let ko = self.board.ko().unwrap_or(PASS);
        let surroundings = &self.cache.surroundings;
        for &point in self.cache.empty.as_slice() {
            let PointPatterns { diamond, square, tactics } = self.patterns(point);
            if (tactics == ILLEGAL) | (point == ko) {
                continue;
            }
            let last = self.offset(0, point);
            let near = class(closeness(last.case() as u8), 4);
            let quiet = self.cache.moves.wrapping_sub(surroundings.disturbed[point]);
            let quiet = class(QUIET[usize::from(quiet.min(255))], 8);
            let ours = class(PRESENCE[usize::from(self.influence(self.mover, point))], 12);
            let theirs = class(PRESENCE[usize::from(self.influence(!self.mover, point))], 12);
            visit(
                point,
                [
                    class(diamond, DIAMONDS),
                    class(square, SQUARES).and(near),
                    class(tactics, chains::TACTICS).and(near),
                    last.and(self.offset(1, point)),
                    self.stage.and(self.place(point)),
                    quiet.and(ours).and(theirs),
                ],
            );
        }
    }

    #[inline(always)]
    fn ranker_features(
        &self,
        point: Move,
        screened: FirstStageChance,
        out: &mut impl MoveFeatureSink,
    ) {
        let Self { board, cache, mover, .. } = *self;
        let patterns = self.patterns(point);
        let ours = StoneTactics::at(point, mover, board, cache);
        let theirs = StoneTactics::at(point, !mover, board, cache);
        let rings = RingPatternHashes::around(point, &cache.contents[mover as usize], cache.recent);
        let our_influence = self.influence(mover, point);
        let their_influence = self.influence(!mover, point);
        let sectors = SectorsAroundPoint::around(point, mover, cache);
        let horizons = sectors.horizons();

        let classes = [
            sectors.quarter(1, 1).like_next(),
            sectors.quarter(1, -1).like_next(),
            sectors.quarter(-1, 1).like_next(),
            sectors.quarter(-1, -1),
            sectors.ray(1, 0).like_next(),
            sectors.ray(-1, 0).like_next(),
            sectors.ray(0, 1).like_next(),
            sectors.ray(0, -1),
            horizons[0].like_next(),
            horizons[1].like_next(),
            horizons[2].like_next(),
            horizons[3],
            class(patterns.square, SQUARES),
            screened.own_class(),
            screened.best_class(),
            self.stage.and(flag(mover == Color::Black)),
            self.place(point),
            self.offset(0, point),
            self.offset(1, point),
            self.offset(2, point),
            self.offset(3, point),
            self.age(cache.surroundings.disturbed[point], 8),
            self.age(cache.emptied[at(point)], 5),
            up_to(our_influence / 6, 20),
            up_to(their_influence / 6, 20),
            cache.last_effect.and(flag(board.ko().is_some())),
            ours.outcome(),
            theirs.outcome(),
            ours.weakest.class(),
            theirs.weakest.class(),
            ours.next_weakest.class(),
            theirs.next_weakest.class(),
            ours.weakest_enemy.class(),
            theirs.weakest_enemy.class(),
            self.age(ours.changed, 4),
            self.age(theirs.changed, 4),
            ours.attack.and(theirs.attack),
            ours.diagonal.and(theirs.diagonal),
        ];
        out.describe(classes, [rings.stones, rings.replies]);
    }

    #[inline(always)]
    fn network_features(&self, point: Move, communities: &[u8], out: &mut impl MoveFeatureSink) {
        let patterns = self.patterns(point);
        let [latest, earlier] = self.cache.links_to(point);
        let to_latest = self.relation(latest, point);
        let to_earlier = self.relation(earlier, point);
        let community = |diamond: u32| class(communities[diamond as usize], 64);

        let classes = [
            class(patterns.square, SQUARES),
            class(latest.square, SQUARES),
            class(earlier.square, SQUARES),
            to_latest,
            to_earlier,
            self.age(latest.number, 8),
            community(patterns.diamond),
            community(latest.diamond),
        ];
        let link = |source: &LinkSourceMove, relation: FeatureCategory| {
            u64::from(relation.case()) << 32
                | u64::from(source.square) << 16
                | u64::from(patterns.square)
        };
        let latest_link = link(latest, to_latest);
        let earlier_link = link(earlier, to_earlier);
        let [diamond, latest_diamond, earlier_diamond] =
            [patterns.diamond, latest.diamond, earlier.diamond].map(u64::from);
        let from_latest = [latest_link, diamond, latest_diamond, earlier_link, earlier_diamond];
        let from_earlier = [earlier_link, latest_link, diamond, earlier_diamond, latest_diamond];
        out.describe(classes, [nested(1, from_latest), nested(2, from_earlier)]);
    }
}
