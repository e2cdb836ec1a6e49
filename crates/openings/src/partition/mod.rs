//! A tree in parts, none of which holds much of it, whose statistics add up exactly.
//!
//! A sample shows the trunk: the few vertices with so many games that no one part should have
//! them. Every subtree that grows from the trunk goes whole to one part, which measures it alone.
//! The trunk's own vertices are counted by all parts, and measured at the end.

mod measures;
mod trunk;

pub use measures::PartMeasures;
use moveweave_numerics::random::mix;
use moveweave_rules::{Move, Winner};
use serde::{Deserialize, Serialize};
pub use trunk::Trunk;

use crate::Lines;

/// Lines without their headers, fit to be sent to another machine.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Batch {
    /// All lines, end to end.
    moves: Vec<Move>,
    lines: Vec<Line>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Line {
    /// Its place among all lines of the input.
    number: u64,
    length: u16,
    winner: Option<Winner>,
}

impl Batch {
    /// The lines are numbered from 0.
    pub fn of(lines: &Lines) -> Self {
        let mut batch = Self::default();
        for number in lines.numbers() {
            let moves = lines.moves(number);
            let line = Line {
                number: number.into(),
                length: moves.len() as u16,
                winner: lines.facts(number).winner,
            };
            batch.push(line, moves);
        }
        batch
    }

    pub fn games(&self) -> usize {
        self.lines.len()
    }

    pub fn append(&mut self, other: Self) {
        self.moves.extend(other.moves);
        self.lines.extend(other.lines);
    }

    /// About one line in `stride`.
    #[must_use]
    pub fn sample(&self, stride: u64) -> Self {
        let mut sample = Self::default();
        for (line, moves) in self.iter() {
            if mix(line.number + 1).is_multiple_of(stride) {
                sample.push(line, moves);
            }
        }
        sample
    }

    /// The lines of each part, numbered from `first`.
    pub fn split(&self, trunk: &Trunk, first: u64) -> Vec<Self> {
        let mut parts = vec![Self::default(); trunk.parts()];
        for (line, moves) in self.iter() {
            let number = first + line.number;
            parts[trunk.part_of(moves, number)].push(Line { number, ..line }, moves);
        }
        parts
    }

    fn push(&mut self, line: Line, moves: &[Move]) {
        self.lines.push(line);
        self.moves.extend_from_slice(moves);
    }

    fn iter(&self) -> impl Iterator<Item = (Line, &[Move])> {
        let mut rest = self.moves.as_slice();
        self.lines
            .iter()
            .map_while(move |&line| Some((line, rest.split_off(..line.length.into())?)))
    }

    fn sequences(&self) -> Vec<&[Move]> {
        self.iter().map(|(_, moves)| moves).collect()
    }
}
