//! An index of which lines reach each position, by any order of moves and at any depth.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::PositionKey;
use moveweave_rules::go::BoardSymmetry;
use rayon::prelude::*;

use crate::{LineAndPly, LineId, Lines};

/// The number of lines in a block, which is then sorted in the cache and numbered in two bytes.
const LINES_A_BLOCK: usize = 4096;
/// The number of low bits of a key that are replaced by a symmetry.
const SYMMETRY_BITS: u32 = 3;

/// An index from each position to the lines that reach it, which takes twelve bytes per move.
pub struct PositionIndex {
    /// The visits of each block of consecutive lines, sorted by key.
    blocks: Vec<Vec<PackedPositionVisit>>,
}

#[derive(Debug, Clone, Copy)]
pub struct FirstVisitToPosition {
    pub place: LineAndPly,
    /// The symmetry that maps the line's board to the canonical one of its mirror images.
    pub to_common: BoardSymmetry,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct PackedPositionVisit {
    key_and_symmetry: u64,
    line_in_block: u16,
    ply: u16,
}

impl PositionIndex {
    pub fn new(lines: &Lines, progress: &Progress) -> Result<Self, Cancelled> {
        let all = lines.numbers().end;
        let done = AtomicU64::new(0);
        let starts = lines.numbers().into_par_iter().step_by(LINES_A_BLOCK);
        let blocks = starts.map(|start| {
            progress.step("indexing positions", done.load(Ordering::Relaxed), Some(all.into()))?;
            let numbers = start..all.min(start + LINES_A_BLOCK as LineId);
            let block = sorted_block(lines, numbers.clone());
            done.fetch_add(numbers.len() as u64, Ordering::Relaxed);
            Ok(block)
        });
        Ok(Self { blocks: blocks.collect::<Result<_, _>>()? })
    }

    /// Returns each line's first visit to the position with this key, in the order of the lines.
    pub fn arrivals(&self, key: PositionKey) -> impl Iterator<Item = FirstVisitToPosition> {
        let wanted = key.0 >> SYMMETRY_BITS;
        let starts = (0..).step_by(LINES_A_BLOCK);
        self.blocks.iter().zip(starts).flat_map(move |(block, start)| {
            let from_first = &block[block.partition_point(|entry| entry.key() < wanted)..];
            let equal = from_first.iter().take_while(move |entry| entry.key() == wanted);
            equal.map(move |entry| entry.unpack(start))
        })
    }
}

fn sorted_block(lines: &Lines, numbers: Range<LineId>) -> Vec<PackedPositionVisit> {
    let positions = numbers.clone().map(|line| 1 + lines.as_played(line).moves.len());
    let mut block = Vec::with_capacity(positions.sum());
    for (line_in_block, line) in (0..).zip(numbers) {
        for (position, ply) in lines.replay(line).zip(0..=u16::MAX) {
            let symmetry = u64::from(position.to_common.first().number());
            let key_and_symmetry = position.key.0 >> SYMMETRY_BITS << SYMMETRY_BITS | symmetry;
            block.push(PackedPositionVisit { key_and_symmetry, line_in_block, ply });
        }
    }

    // The sort is stable, so a line that repeats a position keeps its first visit.
    block.sort_by_key(|entry| entry.key());
    block.dedup_by_key(|entry| (entry.key(), entry.line_in_block));
    block
}

impl PackedPositionVisit {
    fn key(self) -> u64 {
        self.key_and_symmetry >> SYMMETRY_BITS
    }

    fn unpack(self, start_of_block: LineId) -> FirstVisitToPosition {
        let line = start_of_block + LineId::from(self.line_in_block);
        let to_common =
            BoardSymmetry::ALL[self.key_and_symmetry as usize % BoardSymmetry::ALL.len()];
        FirstVisitToPosition { place: LineAndPly { line, ply: self.ply }, to_common }
    }
}
