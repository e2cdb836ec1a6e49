//! What a predictor knows of each legal point. It sees the board and the earlier moves, no more.

use std::ops::Range;

use moveweave_rules::go::{self, Board, GRID, PASS};
use moveweave_rules::{Color, Move, Play};

use super::chains::Chains;
use crate::{Node, Pattern};

/// The number of features that need no network. They come first.
pub const WITHOUT_NETWORK: usize = 7;
pub const ALL: usize = 12;

/// For one point, the place of its weight in each feature.
pub type Places = [u32; ALL];

/// The number of weights of each feature. The links are hashed into their tables.
const SIZES: [u32; ALL] = [
    1 << 18, // The diamond.
    1 << 13, // The square, by closeness to the last move.
    1 << 13, // The chains beside the point, likewise.
    1 << 10, // The offsets from the last two moves.
    1 << 12, // The offsets from the two before those, by closeness to the last.
    1 << 12, // The offset from the last move, by stage.
    1 << 10, // The lines from the edges, by stage.
    1 << 22, // The link of squares from the latest move nearby.
    1 << 23, // The link of diamonds from it.
    1 << 22, // The link of squares from the move nearby before that.
    1 << 22, // The link from the latest one's square to the diamond.
    1 << 13, // The communities of its diamond and of this one.
];
/// Where each feature's weights start, and where the last one's end.
const STARTS: [u32; ALL + 1] = {
    let mut starts = [0; ALL + 1];
    let mut feature = 0;
    while feature < ALL {
        starts[feature + 1] = starts[feature] + SIZES[feature];
        feature += 1;
    }
    starts
};
/// The class of the offset from a pass, or from before the game.
const NO_OFFSET: u32 = 31;
/// The distance within which a move counts as nearby, as in the network.
const NEAR: u8 = 4;

/// The number of weights that the first `features` features have.
pub fn weights(features: usize) -> usize {
    STARTS[features] as usize
}

/// A stone as the source of links.
#[derive(Clone, Copy, Default)]
struct Source {
    /// Its move number, or 0 for none.
    number: u16,
    x: u8,
    y: u8,
    diamond: Node,
    square: Node,
}

impl Source {
    /// Whose move it was, how long before the one at `index`, and where it lies from a point.
    #[inline]
    fn relation(self, index: usize, x: u8, y: u8) -> u32 {
        let age = index as u32 + 1 - u32::from(self.number);
        if self.number == 0 {
            0
        } else {
            let offset = offset_class(x.abs_diff(self.x), y.abs_diff(self.y));
            1 + age % 2 + 2 * u32::from(age > 2) + 4 * offset
        }
    }
}

/// The last two moves near a point.
#[derive(Clone, Copy, Default)]
struct Nearby {
    latest: Source,
    earlier: Source,
}

/// Follows one game, and describes the positions that it is asked about.
pub struct Describer<'a> {
    /// For each diamond node, a number below 64.
    communities: &'a [u8],
    /// For each point of the board.
    nearby: Box<[Nearby; GRID]>,
    /// The legal points of the position last described, rising.
    pub points: Vec<Move>,
    /// For each of `points`.
    pub features: Vec<Places>,
}

impl<'a> Describer<'a> {
    pub fn new(communities: &'a [u8]) -> Self {
        Self {
            communities,
            nearby: Box::new([Nearby::default(); GRID]),
            points: Vec::new(),
            features: Vec::new(),
        }
    }

    /// Takes note of the move at `index`, which is about to be played.
    pub fn note(&mut self, board: &Board, play: Play<'_>, index: usize) {
        let mv = play.moves[index];
        let Some((x, y)) = go::coordinates(mv) else { return };
        let mover = play.mover(index);
        let source = Source {
            number: index as u16 + 1,
            x,
            y,
            diamond: node_at(Pattern::Diamond, board, mover, mv),
            square: node_at(Pattern::Atari, board, mover, mv),
        };

        for row in lines_near(y, board.size()) {
            for column in lines_near(x, board.size()) {
                let nearby = &mut self.nearby[usize::from(go::point(column, row).0)];
                *nearby = Nearby { latest: source, earlier: nearby.latest };
            }
        }
    }

    /// Fills `points` and `features` for the position before the move at `index`.
    pub fn describe(&mut self, board: &Board, play: Play<'_>, index: usize) {
        let mover = play.mover(index);
        let size = board.size();
        board.legal_points(mover, &mut self.points);

        let chains = Chains::count(board);
        let recent = [1, 2, 3, 4].map(|back| {
            go::coordinates(index.checked_sub(back).map_or(PASS, |earlier| play.moves[earlier]))
        });
        let stage = stage(index, size);
        let diamonds = Pattern::Diamond.catalogue().go();
        let squares = Pattern::Atari.catalogue().go();

        // This runs for every legal point of every position, so it is one body that keeps the
        // values above at hand.
        let describe = |&point: &Move| {
            let (x, y) = go::coordinates(point).unwrap_or_default();
            let diamond = diamonds.node_in(diamonds.slot_on(board, mover, point));
            let square = squares.node_in(squares.slot_on(board, mover, point));

            let last = offset_from(recent[0], x, y);
            let second = offset_from(recent[1], x, y);
            let third = offset_from(recent[2], x, y);
            let fourth = offset_from(recent[3], x, y);
            let closeness = closeness(last);
            let column = line_from_edge(x, size);
            let row = line_from_edge(y, size);

            let Nearby { latest, earlier } = self.nearby[usize::from(point.0)];
            let to_latest = latest.relation(index, x, y);
            let to_earlier = earlier.relation(index, x, y);
            let community = u32::from(self.communities[diamond as usize]);
            let latest_community = u32::from(self.communities[latest.diamond as usize]);

            // In the order of `SIZES`.
            let places = [
                diamond,
                square << 2 | closeness,
                chains.tactics(board, mover, point) << 2 | closeness,
                last << 5 | second,
                (third << 5 | fourth) << 2 | closeness,
                last << 4 | stage,
                (column.min(row) << 3 | column.max(row)) << 4 | stage,
                hashed_link(7, latest.square, square, to_latest),
                hashed_link(8, latest.diamond, diamond, to_latest),
                hashed_link(9, earlier.square, square, to_earlier),
                hashed_link(10, latest.square, diamond, to_latest % 4),
                (latest_community << 6 | community) << 1 | to_latest & 1,
            ];
            std::array::from_fn(|feature| STARTS[feature] + places[feature])
        };
        self.features.clear();
        self.features.extend(self.points.iter().map(describe));
    }
}

fn node_at(pattern: Pattern, board: &Board, mover: Color, point: Move) -> Node {
    let catalogue = pattern.catalogue().go();
    catalogue.node_in(catalogue.slot_on(board, mover, point))
}

fn lines_near(line: u8, size: u8) -> Range<u8> {
    line.saturating_sub(NEAR)..(line + NEAR + 1).min(size)
}

/// One of 16, by the root of the move's index as it would be on the full board.
fn stage(index: usize, size: u8) -> u32 {
    let on_full_board = index * 361 / usize::from(size).pow(2);
    on_full_board.isqrt().min(15) as u32
}

/// From 0 on the edge to at most 7.
fn line_from_edge(line: u8, size: u8) -> u32 {
    u32::from(line.min(size - 1 - line).min(7))
}

#[inline]
fn offset_from(earlier: Option<(u8, u8)>, x: u8, y: u8) -> u32 {
    earlier.map_or(NO_OFFSET, |(u, v)| offset_class(x.abs_diff(u), y.abs_diff(v)))
}

/// An offset up to symmetry, as one of 32 classes: exact when near, and by distance when far.
fn offset_class(dx: u8, dy: u8) -> u32 {
    let far = u32::from(dx.max(dy));
    let near = u32::from(dx.min(dy));
    std::hint::select_unpredictable(far <= 5, far * (far + 1) / 2 + near, 15 + far.min(15))
}

/// An offset's class as one of four: within one line, within two, within four, or further.
fn closeness(class: u32) -> u32 {
    u32::from(class > 2) + u32::from(class > 5) + u32::from(class > 14)
}

/// A link's place in the table of this feature.
fn hashed_link(feature: usize, source: Node, target: Node, relation: u32) -> u32 {
    let key = u64::from(source) << 40 | u64::from(target) << 16 | u64::from(relation);
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SIZES[feature].ilog2())) as u32
}
