//! Go lines that lie otherwise than they were played.

use moveweave_rules::Move;
use moveweave_rules::go::Symmetry;

#[derive(Debug, Clone)]
pub(super) struct TurnedMoves {
    /// All lines, end to end.
    moves: Vec<Move>,
    /// Where each line starts, and then where the last one ends.
    starts: Vec<usize>,
}

impl Default for TurnedMoves {
    fn default() -> Self {
        Self { moves: Vec::new(), starts: vec![0] }
    }
}

impl TurnedMoves {
    pub fn push(&mut self, line: impl Iterator<Item = Move>) {
        self.moves.extend(line);
        self.starts.push(self.moves.len());
    }

    /// Adds the one form that a line shares with its mirror images.
    pub fn push_folded(&mut self, line: &[Move], size: u8) {
        let symmetry = Symmetry::fold(line, size);
        self.push(line.iter().map(|&mv| symmetry.apply(mv, size)));
    }

    pub fn of_line(&self, line: u32) -> &[Move] {
        let line = line as usize;
        &self.moves[self.starts[line]..self.starts[line + 1]]
    }
}
