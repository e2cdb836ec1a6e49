//! Groups the lines at each depth by position, for statistics that merge transpositions.

use moveweave_numerics::Histogram;
use moveweave_rules::{GameMoves, PositionKey, PositionKeyIter};
use rayon::prelude::*;

use crate::{LineId, Lines};

/// The lines at one depth, grouped by the position they have reached.
pub(crate) struct OpeningLinesByPosition {
    lines: Vec<LineId>,
    /// Whether each line has the same position as the line before it.
    is_same: Vec<bool>,
}

impl OpeningLinesByPosition {
    /// Returns the groups at each depth from 1 to `depth`.
    pub fn by_depth(lines: &Lines, depth: usize) -> Vec<Self> {
        let keys = |moves| {
            let play = GameMoves::from_start(lines.kind(), moves).until(depth);
            PositionKeyIter::new(play, lines.is_folded()).skip(1).map(|at| at.board_key).collect()
        };
        let keys_by_line: Vec<_> = lines.sequences().into_par_iter().map(keys).collect();
        (0..depth).into_par_iter().map(|index| Self::after_move(&keys_by_line, index)).collect()
    }

    /// Groups the lines by their position after the move at `index`, counted from 0.
    fn after_move(keys_by_line: &[Vec<PositionKey>], index: usize) -> Self {
        let keys = keys_by_line.iter().zip(0..);
        let mut visits: Vec<_> =
            keys.filter_map(|(keys, line)| Some((*keys.get(index)?, line))).collect();
        visits.sort_unstable();

        let lines = visits.iter().map(|&(_, line)| line).collect();
        let is_same = (0..visits.len()).map(|i| i > 0 && visits[i - 1].0 == visits[i].0).collect();
        Self { lines, is_same }
    }

    /// Returns the lines of each position.
    pub fn groups(&self) -> impl Iterator<Item = &[LineId]> {
        let mut rest = &self.lines[..];
        self.is_same
            .chunk_by(|_, &is_same| is_same)
            .filter_map(move |run| rest.split_off(..run.len()))
    }

    /// Returns how many positions have each number of lines, among the lines that `keep` accepts.
    pub fn popularity(&self, keep: impl Fn(LineId) -> bool) -> Histogram {
        self.groups()
            .map(|group| group.iter().filter(|&&line| keep(line)).count() as u64)
            .filter(|&games| games > 0)
            .collect()
    }
}
