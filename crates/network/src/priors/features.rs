//! What a predictor knows of each legal point. It sees the board and the earlier moves, no more.

use moveweave_rules::go::{self, Board, Cell, GRID, PASS};
use moveweave_rules::{Color, Move, Play};

use crate::{Node, Pattern};

/// Features that need no network, and all of them.
pub const PLAIN: usize = 7;
pub const ALL: usize = 12;

/// Where each feature's weights start. The three kinds of links are hashed into their tables.
const SIZES: [u32; ALL] = [
    1 << 18,
    1 << 13,
    1 << 13,
    1 << 10,
    1 << 12,
    1 << 12,
    1 << 10,
    1 << 22,
    1 << 23,
    1 << 22,
    1 << 22,
    1 << 13,
];
const STARTS: [u32; ALL + 1] = {
    let (mut starts, mut i) = ([0; ALL + 1], 0);
    while i < ALL {
        starts[i + 1] = starts[i] + SIZES[i];
        i += 1;
    }
    starts
};
/// The distance within which a move counts as nearby, as in the network.
const NEAR: usize = 4;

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

/// Follows one game, and describes the positions that it is asked about.
pub struct Describer<'a> {
    /// For each diamond node, a number below 64.
    communities: &'a [u8],
    /// For each point, the latest move near it and the one before.
    nearby: Box<[[Source; 2]; GRID]>,
    pub points: Vec<Move>,
    /// For each of `points`, the place of its weight in each feature.
    pub features: Vec<[u32; ALL]>,
}

fn hashed(feature: usize, parts: [u32; 3]) -> u32 {
    let key = u64::from(parts[0]) << 40 | u64::from(parts[1]) << 16 | u64::from(parts[2]);
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SIZES[feature].ilog2())) as u32
}

/// An offset up to symmetry, as one of 32 classes: exact when near, and by distance when far.
fn offset_class(dx: u8, dy: u8) -> u32 {
    let (far, near) = (u32::from(dx.max(dy)), u32::from(dx.min(dy)));
    std::hint::select_unpredictable(far <= 5, far * (far + 1) / 2 + near, 15 + far.min(15))
}

fn nodes_at(board: &Board, mover: Color, point: Move) -> [Node; 2] {
    [Pattern::Diamond, Pattern::Atari]
        .map(|pattern| pattern.catalogue().go())
        .map(|catalogue| catalogue.node_in(catalogue.slot_on(board, mover, point)))
}

impl<'a> Describer<'a> {
    pub fn new(communities: &'a [u8]) -> Self {
        Self {
            communities,
            nearby: Box::new([[Source::default(); 2]; GRID]),
            points: Vec::new(),
            features: Vec::new(),
        }
    }

    /// Takes note of the move at `index`, which is about to be played.
    pub fn note(&mut self, board: &Board, play: Play<'_>, index: usize) {
        let Some((x, y)) = go::coordinates(play.moves[index]) else { return };
        let [diamond, square] = nodes_at(board, play.mover(index), play.moves[index]);
        let around =
            |line: u8| line.saturating_sub(NEAR as u8)..(line + NEAR as u8 + 1).min(board.size());
        for point in around(y).flat_map(|row| around(x).map(move |column| go::point(column, row))) {
            let latest = &mut self.nearby[usize::from(point.0)];
            *latest = [Source { number: index as u16 + 1, x, y, diamond, square }, latest[0]];
        }
    }

    pub fn describe(&mut self, board: &Board, play: Play<'_>, index: usize) {
        let (mover, size) = (play.mover(index), board.size());
        board.legal_points(mover, &mut self.points);
        let chains = Chains::count(board);
        let recent = [1, 2, 3, 4].map(|back| {
            go::coordinates(index.checked_sub(back).map_or(PASS, |earlier| play.moves[earlier]))
        });
        let stage = (index * 361 / usize::from(size).pow(2)).isqrt().min(15) as u32;
        let (diamonds, squares) =
            (Pattern::Diamond.catalogue().go(), Pattern::Atari.catalogue().go());
        let describe = |&point: &Move| {
            let (x, y) = go::coordinates(point).unwrap_or_default();
            let [diamond, square] = [
                diamonds.node_in(diamonds.slot_on(board, mover, point)),
                squares.node_in(squares.slot_on(board, mover, point)),
            ];
            let from = |back: usize| {
                recent[back].map_or(31, |(u, v)| offset_class(x.abs_diff(u), y.abs_diff(v)))
            };
            let (last, second, third, fourth) = (from(0), from(1), from(2), from(3));
            let [column, row] = [x, y].map(|line| u32::from(line.min(size - 1 - line).min(7)));
            let closeness =
                |class: u32| u32::from(class > 2) + u32::from(class > 5) + u32::from(class > 14);
            let [latest, earlier] = self.nearby[usize::from(point.0)];
            // Whose move a source was, how long ago, and where it lies from here.
            let relation = |source: Source| {
                let age = index as u32 + 1 - u32::from(source.number);
                if source.number == 0 {
                    0
                } else {
                    1 + age % 2
                        + 2 * u32::from(age > 2)
                        + 4 * offset_class(x.abs_diff(source.x), y.abs_diff(source.y))
                }
            };
            let (near, before) = (relation(latest), relation(earlier));
            let community = |node: Node| u32::from(self.communities[node as usize]);
            let places = [
                diamond,
                square << 2 | closeness(last),
                chains.tactics(board, mover, point) << 2 | closeness(last),
                last << 5 | second,
                (third << 5 | fourth) << 2 | closeness(last),
                last << 4 | stage,
                (column.min(row) << 3 | column.max(row)) << 4 | stage,
                hashed(7, [latest.square, square, near]),
                hashed(8, [latest.diamond, diamond, near]),
                hashed(9, [earlier.square, square, before]),
                hashed(10, [latest.square, diamond, near % 4]),
                (community(latest.diamond) << 6 | community(diamond)) << 1 | near & 1,
            ];
            std::array::from_fn(|feature| STARTS[feature] + places[feature])
        };
        self.features.clear();
        self.features.extend(self.points.iter().map(describe));
    }
}

/// The true number of liberties of each chain.
struct Chains([u8; GRID]);

impl Chains {
    fn count(board: &Board) -> Self {
        let mut liberties = [0u8; GRID];
        for point in go::points(board.size()).filter(|&point| board.cell(point) == Cell::Empty) {
            let chains = Board::neighbours(point).map(|near| board.chain(near).0);
            (0..4).for_each(|i| {
                liberties[chains[i]] =
                    liberties[chains[i]].saturating_add(u8::from(!chains[..i].contains(&chains[i])))
            });
        }
        Self(liberties)
    }

    /// In eleven bits: the fewest liberties of each side's chains next to a point, how large the
    /// weakest ones are, and roughly how many liberties a stone there would have.
    fn tactics(&self, board: &Board, mover: Color, point: Move) -> u32 {
        let (mut weakest, mut room) = ([(7, 0); 2], 0);
        let chains = Board::neighbours(point).map(|near| (board.cell(near), board.chain(near)));
        for (i, &(cell, (chain, stones))) in chains.iter().enumerate() {
            room += u32::from(cell == Cell::Empty);
            if chain != 0 && !chains[..i].contains(&chains[i]) {
                let (is_own, liberties) = (cell == mover.into(), u32::from(self.0[chain]));
                weakest[usize::from(is_own)] = weakest[usize::from(is_own)]
                    .min((liberties.min(5), u32::from(stones > 1) + u32::from(stones > 3)));
                room += if is_own { liberties - 1 } else { u32::from(liberties == 1) };
            }
        }
        let [theirs, ours] = weakest
            .map(|(liberties, size)| if liberties == 7 { 0 } else { 3 * liberties - 2 + size });
        (theirs << 4 | ours) << 3 | room.min(7)
    }
}
