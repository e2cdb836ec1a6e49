//! The positions of each depth, for a study that merges transpositions.

use moveweave_numerics::Histogram;
use moveweave_rules::{GameMoves, KeyedReplay, PositionKey};
use rayon::prelude::*;

use crate::Lines;

/// The lines at one depth, grouped by the position they have reached.
pub(crate) struct Positions {
    lines: Vec<u32>,
    /// Whether each line's position is the same as that of the one before.
    is_same: Vec<bool>,
}

/// A line and the key of its position. They sort by the key first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    key: PositionKey,
    line: u32,
}

impl Positions {
    /// Depths 1 to `depth`.
    pub fn by_depth(lines: &Lines, depth: usize) -> Vec<Self> {
        let keys_by_line: Vec<_> = lines
            .sequences()
            .into_par_iter()
            .map(|moves| &moves[..moves.len().min(depth)])
            .map(|opening| GameMoves::from_start(lines.kind(), opening))
            .map(|play| KeyedReplay::new(play, lines.is_folded()).skip(1).map(|at| at.board_key))
            .map(Vec::from_iter)
            .collect();
        (0..depth).into_par_iter().map(|ply| Self::after_ply(&keys_by_line, ply)).collect()
    }

    /// `ply` counts from 0.
    fn after_ply(keys_by_line: &[Vec<PositionKey>], ply: usize) -> Self {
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
