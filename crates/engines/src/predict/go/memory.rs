//! What is kept from move to move, so that a position need not be looked at afresh.

use moveweave_network::{GoCatalogue, Node, Pattern};
use moveweave_rules::go::{self, Board, Cell, GRID, PASS, PointSet};
use moveweave_rules::{Color, Move, Position};

use super::board_of;
use super::chains::Chains;
use super::geometry::{self, Points, at, step};
use super::rings::{Mark, Marks};
use super::surroundings::Surroundings;
use crate::predict::features::{Class, up_to};

/// The tactics of a point where a stone would be suicide.
pub const ILLEGAL: u16 = u16::MAX;
/// The number of a move long before the first.
const LONG_AGO: u16 = 1 << 15;
/// The points whose diamond has the middle one, and that one.
#[rustfmt::skip]
const DIAMOND: [(i16, i16); 13] = [
                       (0, -2),
             (-1, -1), (0, -1), (1, -1),
    (-2, 0), (-1,  0), (0,  0), (1,  0), (2, 0),
             (-1,  1), (0,  1), (1,  1),
                       (0,  2),
];

/// An empty point as one side sees it.
#[derive(Clone, Copy, Default)]
pub struct Look {
    pub diamond: Node,
    /// Its node of the pattern `atari`.
    pub square: u16,
    pub tactics: u16,
}

/// A move as the source of links.
#[derive(Clone, Copy)]
pub struct Source {
    pub point: Move,
    pub number: u16,
    pub diamond: Node,
    pub square: u16,
}

/// A few points, each once.
struct PointList {
    points: [Move; GRID],
    count: usize,
    set: Points,
}

impl PointList {
    fn new() -> Self {
        Self { points: [Move(0); GRID], count: 0, set: Points::default() }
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
pub struct Memory {
    /// The number of the last move. Only differences matter, so it may wrap around.
    pub moves: u16,
    /// The last four moves, the latest first.
    pub recent: [Move; 4],
    /// What the last move captured, and how many liberties it has.
    pub last_effect: Class,
    pub chains: Chains,
    pub surroundings: Surroundings,
    /// By [`Color`].
    pub looks: [[Look; GRID]; 2],
    pub marks: [Marks; 2],
    pub places: [u8; GRID],
    /// The number of the move that last took a stone from each point.
    pub emptied: [u16; GRID],
    /// The last move at each point.
    sources: [Source; GRID],
    pub empty: PointSet,
    diamonds: &'static GoCatalogue,
    squares: &'static GoCatalogue,
}

impl Memory {
    pub fn new(board: &Board) -> Box<Self> {
        let mut memory = Box::new(Self {
            moves: 0,
            recent: [PASS; 4],
            last_effect: effect(0, 0),
            chains: Chains::new(LONG_AGO),
            surroundings: Surroundings::new(LONG_AGO),
            looks: [[Look::default(); GRID]; 2],
            marks: [Marks::filled(Mark::OFF); 2],
            places: [0; GRID],
            emptied: [LONG_AGO; GRID],
            sources: [Source { point: PASS, number: LONG_AGO, diamond: 0, square: 0 }; GRID],
            empty: PointSet::default(),
            diamonds: Pattern::Diamond.catalogue().go(),
            squares: Pattern::Atari.catalogue().go(),
        });

        let mut stale = PointList::new();
        for point in go::points(board.size()) {
            memory.places[at(point)] = geometry::place(point, board.size());
            match board.cell(point) {
                Cell::Black => memory.surroundings.add_stone(Color::Black, point),
                Cell::White => memory.surroundings.add_stone(Color::White, point),
                Cell::Empty | Cell::Off => {
                    memory.add_empty(point);
                    stale.add_if(point, true);
                    continue;
                }
            }
            memory.recount(board, point, LONG_AGO, &mut stale);
        }
        memory.look_again(board, stale.as_slice());
        memory
    }

    /// The latest move within the network's distance of a point, and the one before it.
    #[inline(always)]
    pub fn links_to(&self, point: Move) -> [&Source; 2] {
        let Surroundings { latest, earlier, .. } = &self.surroundings;
        [&self.sources[at(latest[point])], &self.sources[at(earlier[point])]]
    }

    /// Plays a legal move in the position that this is the memory of.
    pub fn play(&mut self, position: &mut Position, mv: Move) {
        self.moves = self.moves.wrapping_add(1);
        self.recent = [mv, self.recent[0], self.recent[1], self.recent[2]];
        if mv == PASS {
            self.last_effect = effect(0, 0);
            position.play(mv);
            return;
        }

        let mover = position.to_move();
        let Look { diamond, square, .. } = self.looks[mover as usize][at(mv)];
        self.sources[at(mv)] = Source { point: mv, number: self.moves, diamond, square };
        self.surroundings.note_move(mv, self.moves);
        self.surroundings.add_stone(mover, mv);
        self.empty.remove(mv);

        let first_emptied = self.empty.as_slice().len();
        board_of(position).for_each_captive(mover, mv, |stone| {
            self.add_empty(stone);
            self.emptied[at(stone)] = self.moves;
            self.surroundings.remove_stone(!mover, stone);
        });
        let captured = position.play(mv);

        let board = board_of(position);
        let mut stale = PointList::new();
        let mut recounted = Points::default();
        self.note_change(board, mv, &mut stale, &mut recounted);
        for place in first_emptied..self.empty.as_slice().len() {
            self.note_change(board, self.empty.as_slice()[place], &mut stale, &mut recounted);
        }
        self.look_again(board, stale.as_slice());
        self.last_effect = effect(captured, self.chains.of(board, mv).liberties);
    }

    /// A point has been filled or emptied.
    #[inline(always)]
    fn note_change(
        &mut self,
        board: &Board,
        point: Move,
        stale: &mut PointList,
        recounted: &mut Points,
    ) {
        for (dx, dy) in DIAMOND {
            let near = step(point, dx, dy);
            stale.add_if(near, board.cell(near) == Cell::Empty);
        }
        let [up, left, right, down] = Board::neighbours(point);
        for stone in [point, up, left, right, down] {
            let chain = board.chain(stone).0;
            if recounted.insert_if(Move(chain as u16), chain != 0) {
                self.recount(board, stone, self.moves, stale);
            }
        }
    }

    /// A chain's liberties have its strength in their looks, and its stones in their marks.
    fn recount(&mut self, board: &Board, stone: Move, number: u16, stale: &mut PointList) {
        let liberties = self.chains.recount(board, stone, number).liberties;
        let marks = [Color::Black, Color::White]
            .map(|side| Mark::stone(board.cell(stone) == side.into(), liberties));
        for stone in board.stones_of_chain(stone) {
            self.marks[0][stone] = marks[0];
            self.marks[1][stone] = marks[1];
            for near in Board::neighbours(stone) {
                stale.add_if(near, board.cell(near) == Cell::Empty);
            }
        }
    }

    fn look_again(&mut self, board: &Board, points: &[Move]) {
        for &point in points {
            let around = board.neighbourhood(point);
            let ataris = board.neighbours_in_atari(point);
            let tactics = self.chains.tactics(board, point);
            for side in [Color::Black, Color::White] {
                let seen = around.seen_by(side);
                let (tactics, is_legal) = tactics[side as usize];
                self.looks[side as usize][at(point)] = Look {
                    diamond: self.diamonds.node_in(self.diamonds.slot(seen, 0)),
                    square: self.squares.node_in(self.squares.slot(seen, ataris)) as u16,
                    tactics: if is_legal { tactics } else { ILLEGAL },
                };
            }
        }
    }

    fn add_empty(&mut self, point: Move) {
        self.empty.add(point);
        self.marks[0][point] = Mark::EMPTY;
        self.marks[1][point] = Mark::EMPTY;
    }
}

fn effect(captured: u16, liberties: u16) -> Class {
    up_to(captured, 3).and(up_to(liberties, 5))
}
