//! Which games reach a position, by any order of moves and at any depth.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::PositionKey;
use moveweave_rules::go::Symmetry;
use rayon::prelude::*;

use crate::{LinePly, Lines};

/// Few enough that a block is sorted in the cache, and numbers its plays in two bytes.
const PLAYS_A_BLOCK: usize = 4096;
/// The low bits of a key make room for a symmetry.
const SYMMETRY_BITS: u32 = 3;

/// Every position of some plays, in twelve bytes a move.
pub struct PositionIndex {
    /// Each is sorted.
    blocks: Vec<Vec<Entry>>,
}

/// Where a play first reaches a position.
#[derive(Debug, Clone, Copy)]
pub struct PositionVisit {
    pub place: LinePly,
    /// It turns the play's board into the one that all its mirror images share.
    pub to_common: Symmetry,
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    key_and_symmetry: u64,
    play_in_block: u16,
    ply: u16,
}

impl PositionIndex {
    pub fn new(plays: &Lines, progress: &Progress) -> Result<Self, Cancelled> {
        let all = plays.numbers().end;
        let done = AtomicU64::new(0);
        let starts = plays.numbers().into_par_iter().step_by(PLAYS_A_BLOCK);
        let blocks = starts.map(|start| {
            progress.step("indexing positions", done.load(Ordering::Relaxed), Some(all.into()))?;
            let numbers = start..all.min(start + PLAYS_A_BLOCK as u32);
            let block = sorted_block(plays, numbers.clone());
            done.fetch_add(numbers.len() as u64, Ordering::Relaxed);
            Ok(block)
        });
        Ok(Self { blocks: blocks.collect::<Result<_, _>>()? })
    }

    /// At the position that has this key, in the order of the plays.
    pub fn arrivals(&self, key: PositionKey) -> impl Iterator<Item = PositionVisit> {
        let wanted = key.0 >> SYMMETRY_BITS;
        let starts = (0..).step_by(PLAYS_A_BLOCK);
        self.blocks.iter().zip(starts).flat_map(move |(block, start)| {
            let from_first = &block[block.partition_point(|entry| entry.key() < wanted)..];
            let equal = from_first.iter().take_while(move |entry| entry.key() == wanted);
            equal.map(move |entry| entry.arrival(start))
        })
    }
}

fn sorted_block(plays: &Lines, numbers: Range<u32>) -> Vec<Entry> {
    let positions = numbers.clone().map(|play| 1 + plays.as_played(play).moves.len());
    let mut block = Vec::with_capacity(positions.sum());
    for (play_in_block, play) in (0..).zip(numbers) {
        for (position, ply) in plays.replay(play).zip(0..=u16::MAX) {
            let symmetry = u64::from(position.to_common.first().number());
            let key_and_symmetry = position.key.0 >> SYMMETRY_BITS << SYMMETRY_BITS | symmetry;
            block.push(Entry { key_and_symmetry, play_in_block, ply });
        }
    }

    // The sort is stable, so a play that repeats a position keeps its first arrival.
    block.sort_by_key(|entry| entry.key());
    block.dedup_by_key(|entry| (entry.key(), entry.play_in_block));
    block
}

impl Entry {
    fn key(self) -> u64 {
        self.key_and_symmetry >> SYMMETRY_BITS
    }

    fn arrival(self, start_of_block: u32) -> PositionVisit {
        let play = start_of_block + u32::from(self.play_in_block);
        let to_common = Symmetry::ALL[self.key_and_symmetry as usize % Symmetry::ALL.len()];
        PositionVisit { place: LinePly { line: play, ply: self.ply }, to_common }
    }
}
