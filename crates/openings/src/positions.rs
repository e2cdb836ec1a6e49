//! Positions in place of sequences, so that transpositions count as one.

use std::sync::OnceLock;

use moveweave_numerics::Histogram;
use moveweave_numerics::random::mix;
use moveweave_rules::go::{self, Cell, PASS, Symmetry};
use moveweave_rules::{Board, Kind, Move, Position};
use rayon::prelude::*;

use crate::Lines;

/// A hash of the position after each move. With `fold`, Go positions that mirror each other share
/// one.
pub fn position_keys(kind: Kind, moves: &[Move], fold: bool) -> Vec<u64> {
    let mut position = Position::start(kind);
    let mut stones = Stones::default();
    let mut keys = Vec::with_capacity(moves.len());
    for &mv in moves {
        let is_placed = places_a_stone(&position, mv);
        let stones_taken = position.play(mv);
        let key = match position.board() {
            Board::Chess(board) => board.key(),
            Board::Go(board) => {
                if stones_taken > 0 {
                    stones.drop_captured(board);
                }
                if is_placed && board.cell(mv) != Cell::Empty {
                    stones.add(board, mv);
                }
                if fold { stones.keys.least() } else { stones.keys.as_played() }
            }
        };
        keys.push(key);
    }
    keys
}

/// A corner's line is replayed without the rest of its board, so a point may still hold a stone
/// that was captured from outside. A move there changes nothing.
fn places_a_stone(position: &Position, mv: Move) -> bool {
    matches!(position.board(), Board::Go(board) if mv != PASS && board.cell(mv) == Cell::Empty)
}

/// The stones on a Go board. An opening has few, so looking them over costs less than the board.
#[derive(Default)]
struct Stones {
    placed: Vec<(Move, Cell)>,
    keys: StoneKeys,
}

impl Stones {
    fn add(&mut self, board: &go::Board, point: Move) {
        self.placed.push((point, board.cell(point)));
        self.keys.toggle(board.size(), point, board.cell(point));
    }

    fn drop_captured(&mut self, board: &go::Board) {
        for (point, cell) in self.placed.extract_if(.., |(point, cell)| board.cell(*point) != *cell)
        {
            self.keys.toggle(board.size(), point, cell);
        }
    }
}

/// A hash of some stones under each symmetry.
#[derive(Clone, Copy, Default)]
struct StoneKeys([u64; 8]);

impl StoneKeys {
    fn toggle(&mut self, size: u8, point: Move, cell: Cell) {
        let of_point = &Self::of_each_stone(size)[usize::from(point.0)];
        let of_stone = of_point[usize::from(cell == Cell::White)];
        self.0.iter_mut().zip(of_stone.0).for_each(|(key, part)| *key ^= part);
    }

    /// By point, for a black stone and a white one.
    fn of_each_stone(size: u8) -> &'static [[Self; 2]] {
        static BY_SIZE: [OnceLock<Vec<[StoneKeys; 2]>>; go::MAX_SIZE as usize + 1] =
            [const { OnceLock::new() }; _];

        BY_SIZE[usize::from(size)].get_or_init(|| {
            let last = go::point(size - 1, size - 1);
            let mut stones = vec![[Self::default(); 2]; usize::from(last.0) + 1];
            for point in go::points(size) {
                let images = Symmetry::ALL.map(|symmetry| u64::from(symmetry.apply(point, size).0));
                stones[usize::from(point.0)] = [Cell::Black, Cell::White]
                    .map(|cell| Self(images.map(|image| mix(image << 2 | cell as u64))));
            }
            stones
        })
    }

    fn as_played(&self) -> u64 {
        self.0[0]
    }

    fn least(&self) -> u64 {
        self.0.into_iter().fold(u64::MAX, u64::min)
    }
}

/// The lines at one depth, grouped by the position they have reached.
pub(crate) struct Positions {
    lines: Vec<u32>,
    /// Whether each line's position is the same as that of the one before.
    is_same: Vec<bool>,
}

/// A line and the key of its position. They sort by the key first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    key: u64,
    line: u32,
}

impl Positions {
    /// Depths 1 to `depth`.
    pub fn by_depth(lines: &Lines, depth: usize) -> Vec<Self> {
        let keys_by_line: Vec<_> = lines
            .sequences()
            .into_par_iter()
            .map(|moves| &moves[..moves.len().min(depth)])
            .map(|opening| position_keys(lines.kind(), opening, lines.is_folded()))
            .collect();
        (0..depth).into_par_iter().map(|ply| Self::after_ply(&keys_by_line, ply)).collect()
    }

    /// `ply` counts from 0.
    fn after_ply(keys_by_line: &[Vec<u64>], ply: usize) -> Self {
        let mut arrivals = Vec::new();
        for (line, keys) in (0..).zip(keys_by_line) {
            if let Some(&key) = keys.get(ply) {
                arrivals.push(Arrival { key, line });
            }
        }
        arrivals.sort_unstable();

        let lines = arrivals.iter().map(|arrival| arrival.line).collect();
        let is_same = (0..arrivals.len())
            .map(|place| place > 0 && arrivals[place - 1].key == arrivals[place].key)
            .collect();
        Self { lines, is_same }
    }

    /// The lines of each position.
    pub fn groups(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.lines[..];
        self.is_same
            .chunk_by(|_, &is_same| is_same)
            .filter_map(move |run| rest.split_off(..run.len()))
    }

    /// How many positions have each number of games, among the lines to `keep`.
    pub fn popularity(&self, keep: impl Fn(u32) -> bool) -> Histogram {
        self.groups()
            .map(|group| group.iter().filter(|&&line| keep(line)).count() as u64)
            .filter(|&games| games > 0)
            .collect()
    }
}
