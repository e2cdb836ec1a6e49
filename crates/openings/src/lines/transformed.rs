//! Storage for lines that differ from the store's moves: Go lines that were rotated or reflected,
//! and lines of Chess960, which begin with their start.

use moveweave_rules::Move;
use moveweave_rules::go::BoardSymmetry;

#[derive(Debug, Clone)]
pub(super) struct TransformedOpeningLines {
    /// The moves of all lines, concatenated.
    moves: Vec<Move>,
    /// The offset of each line in `moves`, followed by the total length.
    starts: Vec<usize>,
}

impl Default for TransformedOpeningLines {
    fn default() -> Self {
        Self { moves: Vec::new(), starts: vec![0] }
    }
}

impl TransformedOpeningLines {
    pub fn push(&mut self, line: impl Iterator<Item = Move>) {
        self.moves.extend(line);
        self.starts.push(self.moves.len());
    }

    /// Adds a line in the canonical orientation that it shares with its mirror images.
    pub fn push_folded(&mut self, line: &[Move], size: u8) {
        let symmetry = BoardSymmetry::fold(line, size);
        self.push(line.iter().map(|&mv| symmetry.apply(mv, size)));
    }

    pub fn get(&self, index: usize) -> &[Move] {
        &self.moves[self.starts[index]..self.starts[index + 1]]
    }
}
