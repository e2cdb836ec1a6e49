//! The Go features that are updated move by move, so that no position is analysed from scratch.

use moveweave_network::{GoPatternCatalogue, Node, Pattern};
use moveweave_rules::go::{self, Board, GRID, GoPointSet, GoPointState, PASS};
use moveweave_rules::{Color, Move, Position};

use super::chains::ChainTable;
use super::geometry::{self, PointBitSet, at, step};
use super::rings::{ContentGrid, PointContent};
use super::surroundings::InfluenceAndRecencyMaps;
use crate::predict::features::{FeatureCategory, up_to};

/// The tactics code of a point where a stone would be suicide.
pub const ILLEGAL: u16 = u16::MAX;
/// A move number that stands for a time long before the first move.
const LONG_AGO: u16 = 1 << 15;
/// The offsets of the points whose diamond pattern includes the centre, and of the centre itself.
#[rustfmt::skip]
const DIAMOND: [(i16, i16); 13] = [
                       (0, -2),
             (-1, -1), (0, -1), (1, -1),
    (-2, 0), (-1,  0), (0,  0), (1,  0), (2, 0),
             (-1,  1), (0,  1), (1,  1),
                       (0,  2),
];

/// The pattern nodes and the tactics code of an empty point, as one side sees it.
#[derive(Clone, Copy, Default)]
pub struct PointPatterns {
    pub diamond: Node,
    /// The point's node in the catalogue of the pattern `atari`.
    pub square: u16,
    pub tactics: u16,
}

/// An earlier move, with the patterns that it had, from which a link of the network can start.
#[derive(Clone, Copy)]
pub struct LinkSourceMove {
    pub point: Move,
    pub number: u16,
    pub diamond: Node,
    pub square: u16,
}

/// A list of points without duplicates.
struct PointList {
    points: [Move; GRID],
    count: usize,
    set: PointBitSet,
}

impl PointList {
    fn new() -> Self {
        Self { points: [Move(0); GRID], count: 0, set: PointBitSet::default() }
    }

    #[inline(always)]
    fn add_if(&mut self, point: Move, applies: bool) {
        self.points[self.count % GRID] = point;
        self.count += usize::from(self.set.insert_if(point, applies));
    }

    fn as_slice(&self) -> &[Move] {
        &self.points[..self.count]
    }
}

#[derive(Clone, Copy)]
pub struct GoFeatureCache {
    /// The number of the last move. Only differences between numbers matter, so it may wrap around.
    pub moves: u16,
    /// The last four moves, the latest first.
    pub recent: [Move; 4],
    /// A feature for the number of stones that the last move captured, and for its liberties.
    pub last_effect: FeatureCategory,
    pub chains: ChainTable,
    pub surroundings: InfluenceAndRecencyMaps,
    /// The patterns of each empty point for each side, indexed by [`Color`].
    pub patterns: [[PointPatterns; GRID]; 2],
    pub contents: [ContentGrid; 2],
    pub places: [u8; GRID],
    /// The number of the move that last captured a stone at each point.
    pub emptied: [u16; GRID],
    /// The last move that was played at each point.
    sources: [LinkSourceMove; GRID],
    pub empty: GoPointSet,
    diamonds: &'static GoPatternCatalogue,
    squares: &'static GoPatternCatalogue,
}

impl GoFeatureCache {
    pub fn new(board: &Board) -> Box<Self> {
        let mut cache = Box::new(Self {
            moves: 0,
            recent: [PASS; 4],
            last_effect: effect(0, 0),
            chains: ChainTable::new(LONG_AGO),
            surroundings: InfluenceAndRecencyMaps::new(LONG_AGO),
            patterns: [[PointPatterns::default(); GRID]; 2],
            contents: [ContentGrid::filled(PointContent::OFF); 2],
            places: [0; GRID],
            emptied: [LONG_AGO; GRID],
            sources: [LinkSourceMove { point: PASS, number: LONG_AGO, diamond: 0, square: 0 };
                GRID],
            empty: GoPointSet::default(),
            diamonds: Pattern::Diamond.catalogue().go(),
            squares: Pattern::Atari.catalogue().go(),
        });

        let mut stale = PointList::new();
        for point in go::points(board.size()) {
            cache.places[at(point)] = geometry::place(point, board.size());
            match board.cell(point) {
                GoPointState::Black => cache.surroundings.add_stone(Color::Black, point),
                GoPointState::White => cache.surroundings.add_stone(Color::White, point),
                GoPointState::Empty | GoPointState::Off => {
                    cache.add_empty(point);
                    stale.add_if(point, true);
                    continue;
                }
            }
            cache.recount(board, point, LONG_AGO, &mut stale);
        }
        cache.update_patterns(board, stale.as_slice());
        cache
    }

    /// Returns the last two moves within the network's link distance of a point, the latest first.
    #[inline(always)]
    pub fn links_to(&self, point: Move) -> [&LinkSourceMove; 2] {
        let InfluenceAndRecencyMaps { latest, earlier, .. } = &self.surroundings;
        [&self.sources[at(latest[point])], &self.sources[at(earlier[point])]]
    }

    /// Plays a legal move in `position`, which this cache must belong to, and updates the cache.
    pub fn play(&mut self, position: &mut Position, mv: Move) {
        self.moves = self.moves.wrapping_add(1);
        self.recent = [mv, self.recent[0], self.recent[1], self.recent[2]];
        if mv == PASS {
            self.last_effect = effect(0, 0);
            position.play(mv);
            return;
        }

        let mover = position.to_move();
        let PointPatterns { diamond, square, .. } = self.patterns[mover as usize][at(mv)];
        self.sources[at(mv)] = LinkSourceMove { point: mv, number: self.moves, diamond, square };
        self.surroundings.record_move(mv, self.moves);
        self.surroundings.add_stone(mover, mv);
        self.empty.remove(mv);

        let first_emptied = self.empty.as_slice().len();
        position.go_board().for_each_captured(mover, mv, |stone| {
            self.add_empty(stone);
            self.emptied[at(stone)] = self.moves;
            self.surroundings.remove_stone(!mover, stone);
        });
        let captured = position.play(mv);

        let board = position.go_board();
        let mut stale = PointList::new();
        let mut recounted = PointBitSet::default();
        self.record_change(board, mv, &mut stale, &mut recounted);
        for place in first_emptied..self.empty.as_slice().len() {
            self.record_change(board, self.empty.as_slice()[place], &mut stale, &mut recounted);
        }
        self.update_patterns(board, stale.as_slice());
        self.last_effect = effect(captured, self.chains.of(board, mv).liberties);
    }

    /// Recounts the chains at a point that was filled or emptied, and marks nearby points stale.
    #[inline(always)]
    fn record_change(
        &mut self,
        board: &Board,
        point: Move,
        stale: &mut PointList,
        recounted: &mut PointBitSet,
    ) {
        for (dx, dy) in DIAMOND {
            let near = step(point, dx, dy);
            stale.add_if(near, board.cell(near) == GoPointState::Empty);
        }
        let [up, left, right, down] = Board::neighbours(point);
        for stone in [point, up, left, right, down] {
            let chain = board.chain(stone).0;
            if recounted.insert_if(Move(chain as u16), chain != 0) {
                self.recount(board, stone, self.moves, stale);
            }
        }
    }

    /// Recounts a chain's liberties, updates its stones' contents, and marks its liberties stale.
    fn recount(&mut self, board: &Board, stone: Move, number: u16, stale: &mut PointList) {
        let liberties = self.chains.recount(board, stone, number).liberties;
        let contents = [Color::Black, Color::White]
            .map(|side| PointContent::stone(board.cell(stone) == side.into(), liberties));
        for stone in board.stones_of_chain(stone) {
            self.contents[0][stone] = contents[0];
            self.contents[1][stone] = contents[1];
            for near in Board::neighbours(stone) {
                stale.add_if(near, board.cell(near) == GoPointState::Empty);
            }
        }
    }

    fn update_patterns(&mut self, board: &Board, points: &[Move]) {
        for &point in points {
            let around = board.neighbourhood(point);
            let ataris = board.neighbours_in_atari(point);
            let tactics = self.chains.tactics(board, point);
            for side in [Color::Black, Color::White] {
                let seen = around.seen_by(side);
                let (tactics, is_legal) = tactics[side as usize];
                self.patterns[side as usize][at(point)] = PointPatterns {
                    diamond: self.diamonds.node_in(self.diamonds.slot(seen, 0)),
                    square: self.squares.node_in(self.squares.slot(seen, ataris)) as u16,
                    tactics: if is_legal { tactics } else { ILLEGAL },
                };
            }
        }
    }

    fn add_empty(&mut self, point: Move) {
        self.empty.add(point);
        self.contents[0][point] = PointContent::EMPTY;
        self.contents[1][point] = PointContent::EMPTY;
    }
}

fn effect(captured: u16, liberties: u16) -> FeatureCategory {
    up_to(captured, 3).and(up_to(liberties, 5))
}
