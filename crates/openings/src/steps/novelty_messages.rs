//! The messages between the shards and the buckets of the novelty search.
//!
//! Queries and visits fill most of the temporary files of `growth`, so their encoding is tight. A
//! visit takes about nine bytes, because it names its line, whose time the bucket looks up.

use crate::PositionVisitCounts;
use crate::message::WorkerMessage;

/// A line's rank in time, and the first minute in which its game can have been played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineTime {
    pub rank: u32,
    pub first_minute: u32,
}

/// A line's first visit to a position. A query is the visit of the line that asks.
#[derive(Clone, Copy)]
pub struct DatedPositionVisit {
    /// The position's key, mixed so that its bits are uniform.
    pub position: u64,
    pub time: LineTime,
}

/// Encodes the times of all lines of a shard.
pub fn write_times(times: impl Iterator<Item = LineTime>) -> WorkerMessage {
    let words = times.map(|time| [time.rank, time.first_minute].map(u32::to_le_bytes));
    Vec::from_iter(words).into_flattened().into_flattened()
}

/// A writer of the visits that one shard sends to one bucket.
#[derive(Clone, Default)]
pub struct VisitWriter {
    pub message: WorkerMessage,
    last_line: u32,
}

impl VisitWriter {
    /// Adds a visit. `line` is the line's index in its shard, and must not decrease.
    #[inline]
    pub fn push(&mut self, position: u64, line: u32) {
        self.message.extend_from_slice(&position.to_le_bytes());
        write_number(line - std::mem::replace(&mut self.last_line, line), &mut self.message);
    }
}

/// Decodes the message of a [`VisitWriter`] as positions and lines.
pub fn read_positions(mut message: &[u8]) -> impl Iterator<Item = (u64, u32)> {
    let mut line = 0;
    std::iter::from_fn(move || {
        let position;
        (position, message) = message.split_first_chunk()?;
        line += read_number(&mut message)?;
        Some((u64::from_le_bytes(*position), line))
    })
}

/// Decodes the message of a [`VisitWriter`], given the encoded times of its shard.
pub fn read_visits(message: &[u8], times: &[u8]) -> Vec<DatedPositionVisit> {
    let times: &[[[u8; 4]; 2]] = times.as_chunks().0.as_chunks().0;
    // Reading the times in a loop of their own lets the cache misses overlap.
    let mut positions = Vec::with_capacity(message.len() / (size_of::<u64>() + 1));
    positions.extend(read_positions(message));
    Vec::from_iter(positions.into_iter().map(|(position, line)| {
        let [rank, first_minute] = times[line as usize].map(u32::from_le_bytes);
        DatedPositionVisit { position, time: LineTime { rank, first_minute } }
    }))
}

/// Encodes the answers to some queries. A position with an earlier visit is no novelty, so only
/// the number of those visits is kept of it.
pub fn write_answers(answers: impl Iterator<Item = PositionVisitCounts>) -> WorkerMessage {
    let mut message = WorkerMessage::new();
    for PositionVisitCounts { earlier, later, first_minute } in answers {
        write_number(earlier, &mut message);
        if earlier == 0 {
            write_number(later, &mut message);
            // The usual value is the largest, which becomes 0 and so takes one byte.
            write_number(first_minute.wrapping_add(1), &mut message);
        }
    }
    message
}

pub fn read_answers(mut message: &[u8]) -> impl Iterator<Item = PositionVisitCounts> {
    std::iter::from_fn(move || {
        let mut next = || read_number(&mut message);
        Some(match next()? {
            0 => PositionVisitCounts {
                earlier: 0,
                later: next()?,
                first_minute: next()?.wrapping_sub(1),
            },
            earlier => PositionVisitCounts { earlier, ..PositionVisitCounts::NONE },
        })
    })
}

/// Appends a number at seven bits a byte. The high bit says that another byte follows.
#[inline]
fn write_number(mut number: u32, message: &mut WorkerMessage) {
    while number >= 0x80 {
        message.push(number as u8 | 0x80);
        number >>= 7;
    }
    message.push(number as u8);
}

#[inline]
fn read_number(message: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in (0..u32::BITS).step_by(7) {
        let byte = *message.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    Some(number)
}
