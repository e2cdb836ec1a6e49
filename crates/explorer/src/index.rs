//! Which games reach a position.

use std::sync::{Arc, Mutex, PoisonError};

use moveweave_database::OpeningTree;
use moveweave_openings::{Lines, position_keys};
use moveweave_records::{Condition, Sieve};
use moveweave_rules::{Facts, Kind, Move};
use moveweave_tree::{Branch, Tree};
use rayon::prelude::*;

/// Chess transpositions are merged within this many plies.
const POSITION_PLIES: usize = 40;
/// The low bits of an indexed key hold the plies that led to the position.
const PLY_MASK: u64 = 63;

pub struct OpeningIndex {
    lines: Arc<Lines>,
    tree: Arc<Tree>,
    /// For chess: the positions of all lines, sorted.
    positions: Vec<IndexedPosition>,
    /// Remembered because most clicks leave the filter as it is.
    last_filter: Mutex<AppliedFilter>,
}

/// A line that reaches a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    pub line: u32,
    /// How many plies it took.
    pub plies: u32,
}

/// Whether other orders of the same chess moves count as reaching a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transpositions {
    Merged,
    Apart,
}

/// A position of a line. With the key in two halves it takes 12 bytes, and not 16.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct IndexedPosition {
    key_high: u32,
    key_low: u32,
    line: u32,
}

struct AppliedFilter {
    conditions: Vec<Condition>,
    /// For each line, whether its game meets them.
    kept: Arc<Vec<bool>>,
}

impl OpeningIndex {
    pub fn new(tree: &OpeningTree) -> Self {
        let lines = tree.lines().clone();
        let positions = match lines.kind() {
            Kind::Chess => sorted_positions(&lines),
            Kind::Go { .. } => Vec::new(),
        };
        let unfiltered =
            AppliedFilter { conditions: Vec::new(), kept: Arc::new(vec![true; lines.games.len()]) };
        Self { tree: tree.sorted(), positions, last_filter: Mutex::new(unfiltered), lines }
    }

    pub fn line_count(&self) -> usize {
        self.lines.games.len()
    }

    /// The line's game in the store.
    pub fn game(&self, line: u32) -> u32 {
        self.lines.games[line as usize]
    }

    pub fn facts(&self, line: u32) -> &Facts {
        self.lines.store.view(self.game(line)).facts()
    }

    /// The line's move after so many plies, unless it ends there.
    pub fn move_after(&self, line: u32, plies: usize) -> Option<Move> {
        self.lines.moves(line).get(plies).copied()
    }

    /// The lines that meet `conditions` and reach the end of `path`. In Go the path is folded.
    pub fn reaching(
        &self,
        path: &[Move],
        transpositions: Transpositions,
        conditions: &[Condition],
    ) -> Vec<Hit> {
        let kept = self.kept(conditions);
        let is_indexed = !self.positions.is_empty() && (1..=POSITION_PLIES).contains(&path.len());
        if transpositions == Transpositions::Merged && is_indexed {
            self.reaching_in_any_order(path, &kept)
        } else {
            self.starting_with(path, &kept)
        }
    }

    fn reaching_in_any_order(&self, path: &[Move], kept: &[bool]) -> Vec<Hit> {
        let key = position_keys(Kind::Chess, path, false)[path.len() - 1];
        let start = self.positions.partition_point(|known| known.key() < key & !PLY_MASK);
        let end = self.positions.partition_point(|known| known.key() < key | PLY_MASK);

        self.positions[start..end]
            .iter()
            .filter(|position| kept[position.line as usize])
            .map(|position| Hit { line: position.line, plies: position.plies() })
            .collect()
    }

    fn starting_with(&self, path: &[Move], kept: &[bool]) -> Vec<Hit> {
        let Some(branch) = self.branch_at(path) else { return Vec::new() };
        let all = self.tree.games_of(&branch);
        let mut lines: Vec<u32> = all.iter().copied().filter(|&line| kept[line as usize]).collect();

        // In the order of the store, the games' headers are read from the cache.
        lines.sort_unstable();
        lines.into_iter().map(|line| Hit { line, plies: path.len() as u32 }).collect()
    }

    fn branch_at(&self, path: &[Move]) -> Option<Branch> {
        let mut branch = self.tree.root();
        for &wanted in path {
            let (_, child) = self
                .tree
                .children(&branch, |line, plies| self.move_after(line, plies))
                .find(|&(mv, _)| mv == wanted)?;
            branch = child;
        }
        Some(branch)
    }

    fn kept(&self, conditions: &[Condition]) -> Arc<Vec<bool>> {
        let mut last = self.last_filter.lock().unwrap_or_else(PoisonError::into_inner);
        if last.conditions != conditions {
            let Lines { store, games, .. } = &*self.lines;
            let mut sieve = Sieve::new(conditions);
            let kept = games.iter().map(|&game| sieve.keeps(&store.view(game))).collect();
            *last = AppliedFilter { conditions: conditions.to_vec(), kept: Arc::new(kept) };
        }
        last.kept.clone()
    }
}

impl IndexedPosition {
    fn new(position_key: u64, plies: usize, line: u32) -> Self {
        let key = position_key & !PLY_MASK | plies as u64;
        Self { key_high: (key >> 32) as u32, key_low: key as u32, line }
    }

    fn key(self) -> u64 {
        u64::from(self.key_high) << 32 | u64::from(self.key_low)
    }

    fn plies(self) -> u32 {
        (self.key() & PLY_MASK) as u32
    }
}

fn sorted_positions(lines: &Lines) -> Vec<IndexedPosition> {
    let mut positions = Vec::new();
    for line in 0..lines.games.len() as u32 {
        let moves = lines.moves(line);
        let keys = position_keys(lines.kind(), &moves[..moves.len().min(POSITION_PLIES)], false);
        for (ply, &key) in keys.iter().enumerate() {
            // A game that repeats a position counts there once.
            if !keys[..ply].contains(&key) {
                positions.push(IndexedPosition::new(key, ply + 1, line));
            }
        }
    }

    positions.par_sort_unstable();
    positions
}
