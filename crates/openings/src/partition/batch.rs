//! Lines without their names and dates, fit to be kept in a file or sent to another machine.

use moveweave_rules::Move;
use moveweave_store::scores::Pairing;
use serde::{Deserialize, Serialize};

use super::Trunk;
use crate::workers::{Message, MessageHandle, WorkerError, encode, take};

#[derive(Debug, Clone, Default)]
pub struct Batch {
    /// All lines, end to end.
    moves: Vec<Move>,
    pub(super) lines: Vec<Line>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Line {
    /// Its place among all lines of the input, once its share has been split.
    pub number: u64,
    length: u16,
    /// The game by the sides of the line.
    pub pairing: Pairing,
    /// Whether it is a whole game that the other side than usual began.
    pub is_swapped: bool,
}

impl Batch {
    /// The lines of several messages, in their order.
    pub fn open(parcels: &[MessageHandle]) -> Result<Self, WorkerError> {
        let mut batch = Self::default();
        for parcel in parcels {
            batch.append_message(&parcel.open()?)?;
        }
        Ok(batch)
    }

    pub fn append_message(&mut self, mut message: &[u8]) -> Result<(), WorkerError> {
        self.lines.extend(take::<Vec<Line>>(&mut message)?);
        self.moves.extend(message.as_chunks().0.iter().map(|&pair| Move(u16::from_le_bytes(pair))));
        Ok(())
    }

    /// The moves follow as they are, which is ten times as fast as encoding each.
    pub fn encode(&self) -> Message {
        let mut message = encode(&self.lines);
        message.reserve_exact(2 * self.moves.len());
        message.extend(self.moves.iter().flat_map(|mv| mv.0.to_le_bytes()));
        message
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn move_count(&self) -> usize {
        self.moves.len()
    }

    pub fn has_swaps(&self) -> bool {
        self.lines.iter().any(|line| line.is_swapped)
    }

    pub fn add(&mut self, moves: impl Iterator<Item = Move>, pairing: Pairing, is_swapped: bool) {
        let start = self.moves.len();
        self.moves.extend(moves);
        self.lines.push(Line {
            number: 0,
            length: (self.moves.len() - start) as u16,
            pairing,
            is_swapped,
        });
    }

    pub fn append(&mut self, other: &Self) {
        self.moves.extend_from_slice(&other.moves);
        self.lines.extend_from_slice(&other.lines);
    }

    /// At most so many of its lines, evenly spaced.
    #[must_use]
    pub fn sample(&self, most: usize) -> Self {
        let mut sample = Self::default();
        for (line, moves) in self.iter().step_by(self.len().div_ceil(most.max(1)).max(1)) {
            sample.push(line, moves);
        }
        sample
    }

    /// The lines of each part, numbered from `first`.
    pub fn split(&self, trunk: &Trunk, first: u64) -> Vec<Self> {
        let mut parts = vec![Self::default(); trunk.parts()];
        for (number, (line, moves)) in (first..).zip(self.iter()) {
            parts[trunk.part_of(moves)].push(Line { number, ..line }, moves);
        }
        parts
    }

    fn push(&mut self, line: Line, moves: &[Move]) {
        self.lines.push(line);
        self.moves.extend_from_slice(moves);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Line, &[Move])> {
        let mut rest = self.moves.as_slice();
        self.lines
            .iter()
            .map_while(move |&line| Some((line, rest.split_off(..line.length.into())?)))
    }

    pub fn sequences(&self) -> Vec<&[Move]> {
        self.iter().map(|(_, moves)| moves).collect()
    }
}
