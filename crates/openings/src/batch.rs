//! A batch of lines without names or dates, which can be written to a file or sent to a worker.

use moveweave_rules::{Game, GameMoves, Move};
use moveweave_store::scores::GamePairingAndWinner;
use serde::{Deserialize, Serialize};

use crate::message::{MessageHandle, WorkerError, WorkerMessage, decode, encode, take};

#[derive(Debug, Clone, Default)]
pub struct PackedOpeningLines {
    /// The moves of all lines, concatenated.
    moves: Vec<Move>,
    pub lines: Vec<PackedOpeningLineHeader>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct PackedOpeningLineHeader {
    /// The line's index among all lines of the input, which is set when its shard is split.
    pub number: u64,
    length: u16,
    /// The players, ratings and result of the line's game, by the sides of the line.
    pub pairing: GamePairingAndWinner,
    /// Whether the line is a whole game that was started by the side that usually moves second.
    pub is_swapped: bool,
    /// The number of items before the moves that encode a start which was set up.
    start_length: u16,
}

impl PackedOpeningLineHeader {
    /// Returns the game with these `items`, if [`PackedOpeningLines::add_set_up`] added it.
    #[inline]
    pub fn set_up_game(&self, items: &[Move]) -> Option<Game> {
        let (start, moves) =
            (self.start_length > 0).then(|| items.split_at(self.start_length.into()))?;
        let start = decode(&Vec::from_iter(start.iter().map(|byte| byte.0 as u8))).ok()?;
        Some(Game { moves: moves.into(), ..start })
    }
}

impl PackedOpeningLines {
    /// Decodes and concatenates the batches of several messages.
    pub fn open(handles: &[MessageHandle]) -> Result<Self, WorkerError> {
        let mut batch = Self::default();
        for handle in handles {
            batch.append_message(&handle.open()?)?;
        }
        Ok(batch)
    }

    pub fn append_message(&mut self, mut message: &[u8]) -> Result<(), WorkerError> {
        self.lines.extend(take::<Vec<PackedOpeningLineHeader>>(&mut message)?);
        self.moves.extend(message.as_chunks().0.iter().map(|&pair| Move(u16::from_le_bytes(pair))));
        Ok(())
    }

    /// Encodes the batch. The moves are copied raw, which is ten times as fast as serializing each.
    pub fn encode(&self) -> WorkerMessage {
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

    pub fn add(
        &mut self,
        moves: impl Iterator<Item = Move>,
        pairing: GamePairingAndWinner,
        is_swapped: bool,
    ) {
        let start = self.moves.len();
        self.moves.extend(moves);
        let length = (self.moves.len() - start) as u16;
        self.lines.push(PackedOpeningLineHeader {
            number: 0,
            length,
            pairing,
            is_swapped,
            start_length: 0,
        });
    }

    /// Adds a game that was set up, and so is no line of a tree. Its `number` is that of the lines
    /// before it.
    pub fn add_set_up(&mut self, play: GameMoves<'_>, pairing: GamePairingAndWinner, number: u64) {
        let start = encode(&Game::of(play.until(0)));
        let items = start.iter().map(|&byte| Move(byte.into())).chain(play.moves.iter().copied());
        self.add(items.take(u16::MAX.into()), pairing, false);
        let added = self.lines.last_mut().expect("a line has been added");
        (added.number, added.start_length) = (number, start.len() as u16);
    }

    pub fn append(&mut self, other: &Self) {
        self.moves.extend_from_slice(&other.moves);
        self.lines.extend_from_slice(&other.lines);
    }

    /// Returns up to `most` evenly spaced lines of the batch.
    #[must_use]
    pub fn sample(&self, most: usize) -> Self {
        let mut sample = Self::default();
        for (line, moves) in self.iter().step_by(self.len().div_ceil(most.max(1)).max(1)) {
            sample.push(line, moves);
        }
        sample
    }

    pub fn push(&mut self, line: PackedOpeningLineHeader, moves: &[Move]) {
        self.lines.push(line);
        self.moves.extend_from_slice(moves);
    }

    pub fn iter(&self) -> impl Iterator<Item = (PackedOpeningLineHeader, &[Move])> {
        let mut rest = self.moves.as_slice();
        self.lines
            .iter()
            .map_while(move |&line| Some((line, rest.split_off(..line.length.into())?)))
    }

    pub fn sequences(&self) -> Vec<&[Move]> {
        self.iter().map(|(_, moves)| moves).collect()
    }
}
