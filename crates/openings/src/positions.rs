//! Positions in place of sequences, so that transpositions count as one.

use moveweave_numerics::Histogram;
use moveweave_numerics::random::mix;
use moveweave_rules::chess::Position;
use moveweave_rules::go::{self, Board, Cell, PASS, Symmetry};
use moveweave_rules::{Kind, Move, Play};
use rayon::prelude::*;

use crate::Lines;

/// A hash of the position after each move. With `fold`, Go positions that mirror each other share one.
pub fn position_keys(kind: Kind, moves: &[Move], fold: bool) -> Vec<u64> {
    let Kind::Go { size } = kind else {
        let mut position = Position::START;
        let after = |&mv: &Move| {
            position.replay(mv);
            position.key()
        };
        return moves.iter().map(after).collect();
    };
    let (play, mut board, mut keys) = (Play::from_start(kind, moves), Board::new(size), [0; 8]);
    let toggle = |keys: &mut [u64; 8], point: Move, cell: Cell| {
        keys.iter_mut().zip(Symmetry::ALL).for_each(|(key, symmetry)| {
            *key ^= mix(u64::from(symmetry.apply(point, size).0) << 2 | cell as u64)
        });
    };
    let after = |(index, &mv): (usize, &Move)| {
        if board.replay(play.mover(index), mv) > 0 {
            keys = [0; 8];
            go::points(size)
                .filter(|&point| board.cell(point) != Cell::Empty)
                .for_each(|point| toggle(&mut keys, point, board.cell(point)));
        } else if mv != PASS {
            toggle(&mut keys, mv, board.cell(mv));
        }
        if fold { keys.into_iter().fold(u64::MAX, u64::min) } else { keys[0] }
    };
    moves.iter().enumerate().map(after).collect()
}

/// The lines at one depth, grouped by the position they have reached.
pub struct Positions {
    lines: Vec<u32>,
    /// Whether each line's position is the same as that of the one before.
    is_same: Vec<bool>,
}

impl Positions {
    /// Depths 1 to `depth`.
    pub fn by_depth(lines: &Lines, depth: usize) -> Vec<Self> {
        let keys = |moves: &[Move]| {
            position_keys(lines.kind(), &moves[..moves.len().min(depth)], lines.is_folded())
        };
        let keys: Vec<_> = lines.sequences().into_par_iter().map(keys).collect();
        let level = |index: usize| {
            let mut reached: Vec<(u64, u32)> = keys
                .iter()
                .zip(0..)
                .filter_map(|(keys, line)| Some((*keys.get(index)?, line)))
                .collect();
            reached.sort_unstable();
            let is_same = (0..reached.len())
                .map(|place| place > 0 && reached[place - 1].0 == reached[place].0)
                .collect();
            Self { lines: reached.iter().map(|entry| entry.1).collect(), is_same }
        };
        (0..depth).into_par_iter().map(level).collect()
    }

    pub fn groups(&self) -> impl Iterator<Item = &[u32]> {
        let mut rest = &self.lines[..];
        self.is_same
            .chunk_by(|_, &is_same| is_same)
            .filter_map(move |run| rest.split_off(..run.len()))
    }

    pub fn popularity(&self, keep: impl Fn(u32) -> bool) -> Histogram {
        self.groups()
            .map(|group| group.iter().filter(|&&line| keep(line)).count() as u64)
            .filter(|&games| games > 0)
            .collect()
    }
}
