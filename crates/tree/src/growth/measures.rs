//! What is counted while a tree grows. The counts of several trees add up.

use foldhash::HashMap;
use moveweave_numerics::{Histogram, log_spaced};
use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;

use super::walk::{ENDS, Novelty, Walk};
use crate::{RatioHistogram, Token};

/// The preference is measured only for steps this deep, into children this popular.
const PREFERENCE_DEPTH: usize = 5;
const PREFERENCE_GAMES: u32 = 100;

/// The first so many games.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Survival {
    pub games: usize,
    /// The depths at which they branched, for those that did.
    pub branching: Histogram,
    /// Simulated games that had not branched at the depth limit.
    pub unbranched: u64,
    /// Their lengths. Simulated games have none.
    pub lengths: Histogram,
}

impl Survival {
    fn of(games: usize, branchings: &[u32], lengths: Option<&[u32]>) -> Self {
        let branched = branchings[..games].iter().filter(|&&depth| depth != u32::MAX);
        let branching: Histogram = branched.map(|&depth| depth.into()).collect();
        let unbranched = if lengths.is_none() { games as u64 - branching.total() } else { 0 };

        let lengths = lengths.unwrap_or_default().iter().take(games);
        let lengths = lengths.map(|&length| length.into()).collect();
        Self { games, branching, unbranched, lengths }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Measures {
    pub depth: usize,
    pub trees: u64,
    /// In each tree.
    pub games: usize,
    /// For each depth from 1: numbers of games that reached it, and the vertices there by then.
    pub heaps: Vec<Vec<(u64, u64)>>,
    pub survival: Vec<Survival>,
    /// The ratios of the steps into popular children, at the moment of the step.
    pub ratios: RatioHistogram,
    /// The same into any known child. In a small tree no popular child has a small ratio.
    pub ratios_of_all: RatioHistogram,
    /// For steps from a vertex seen [`Self::PARENT_GAMES`] times: how often the child had been.
    pub children_taken: Histogram,
    vertex_sizes: Histogram,
    /// By how often the vertex had been seen.
    endings: Histogram,
    openings: Histogram,
}

impl Measures {
    pub const PARENT_GAMES: u32 = 100;

    pub(super) fn new(depth: usize, games: usize) -> Self {
        Self {
            depth,
            trees: 1,
            games,
            heaps: Vec::new(),
            survival: Vec::new(),
            ratios: RatioHistogram::default(),
            ratios_of_all: RatioHistogram::default(),
            children_taken: Histogram::default(),
            vertex_sizes: Histogram::default(),
            endings: Histogram::default(),
            openings: Histogram::default(),
        }
    }

    /// Adds games in their order. Returns also each one's novelty, if it has one.
    pub fn of_games<T: Token>(
        games: &[&[T]],
        depth: usize,
        progress: &Progress,
    ) -> Result<(Self, Vec<Option<Novelty>>), Cancelled> {
        let depth = depth.min(games.iter().map(|game| game.len()).max().unwrap_or(0));
        let mut measures = Self::new(depth, games.len());
        let mut novelties = vec![None; games.len()];
        let mut numbers = HashMap::default();
        let mut tokens = Vec::new();
        let split = |depth: usize, arrivals: &[u32], choices: &mut [u32]| {
            // Clearing costs as much as the table is large, and most vertices are small.
            if numbers.capacity() > 4 * arrivals.len() + 16 {
                numbers = HashMap::default();
            }
            numbers.clear();
            // In a loop of their own, the reads from all over memory overlap.
            tokens.clear();
            tokens.extend(arrivals.iter().map(|&game| games[game as usize].get(depth).copied()));
            for (token, choice) in tokens.iter().zip(choices) {
                let next = numbers.len() as u32;
                *choice = token.map_or(ENDS, |token| *numbers.entry(token).or_insert(next));
            }
            numbers.len()
        };
        let note = |game: u32, novelty| _ = novelties[game as usize].get_or_insert(novelty);
        let walk = Walk { games: games.len(), first_measured: 0, deepest: usize::MAX };
        walk.run(split, note, &mut measures, progress)?;

        let lengths: Vec<u32> = games.iter().map(|game| game.len() as u32).collect();
        let branchings: Vec<u32> = novelties
            .iter()
            .map(|novelty| novelty.map_or(u32::MAX, |novelty| novelty.depth))
            .collect();
        measures.note_games(&branchings, Some(&lengths));
        Ok((measures, novelties))
    }

    #[inline]
    pub(super) fn note_vertex(&mut self, depth: usize, arrivals: usize) {
        self.vertex_sizes.add(arrivals as u64, u64::from(depth < self.depth));
    }

    pub(super) fn note_ending(&mut self, depth: usize, seen: u32) {
        self.endings.add(seen.into(), u64::from(depth < self.depth));
    }

    /// A step from a vertex at `depth` that had been seen `seen` times, into a child seen `child`
    /// times.
    #[inline]
    pub(super) fn note_step(&mut self, depth: usize, seen: u32, child: u32) {
        if depth >= self.depth {
        } else if child == 0 {
            self.openings.add(seen.into(), 1);
        } else if depth + 1 >= PREFERENCE_DEPTH && seen >= PREFERENCE_GAMES {
            self.ratios.add(child.into(), seen.into(), u64::from(child >= PREFERENCE_GAMES));
            self.ratios_of_all.add(child.into(), seen.into(), 1);
            if seen == Self::PARENT_GAMES {
                self.children_taken.add(child.into(), 1);
            }
        }
    }

    /// Takes each game's branching depth, `u32::MAX` for none, and its length if games end.
    pub(super) fn note_games(&mut self, branchings: &[u32], lengths: Option<&[u32]>) {
        self.heaps = (1..=self.depth as u32)
            .into_par_iter()
            .map(|depth| heaps_curve_of_reaching(branchings, lengths, depth))
            .collect();

        let counts = std::iter::successors(Some(branchings.len()), |games| {
            Some(games / 10).filter(|&games| games >= 100)
        });
        self.survival =
            counts.take(4).map(|games| Survival::of(games, branchings, lengths)).collect();
    }

    /// Adds a tree of the same size.
    #[must_use]
    pub(super) fn merged(mut self, other: Self) -> Self {
        self.trees += other.trees;
        self.heaps
            .iter_mut()
            .flatten()
            .zip(other.heaps.iter().flatten())
            .for_each(|(point, more)| point.1 += more.1);
        for (survival, more) in self.survival.iter_mut().zip(&other.survival) {
            survival.branching.merge(&more.branching);
            survival.unbranched += more.unbranched;
        }
        self.ratios.merge(&other.ratios);
        self.ratios_of_all.merge(&other.ratios_of_all);
        self.children_taken.merge(&other.children_taken);
        self.vertex_sizes.merge(&other.vertex_sizes);
        self.endings.merge(&other.endings);
        self.openings.merge(&other.openings);
        self
    }

    /// For each n from 1: the games that went on from a vertex seen n times, and those that opened
    /// a branch.
    pub fn innovation(&self) -> Vec<(u64, u64, u64)> {
        let mut rows: Vec<_> =
            (0..self.vertex_sizes.max().unwrap_or(0)).map(|seen| (seen, 0, 0)).collect();
        self.vertex_sizes
            .iter()
            .filter(|&(size, _)| size > 0)
            .for_each(|(size, vertices)| rows[size as usize - 1].1 = vertices);
        (1..rows.len()).rev().for_each(|seen| rows[seen - 1].1 += rows[seen].1);
        self.endings.iter().for_each(|(seen, games)| rows[seen as usize].1 -= games);
        self.openings.iter().for_each(|(seen, games)| rows[seen as usize].2 = games);
        rows.retain(|&(seen, games, _)| seen > 0 && games > 0);
        rows
    }
}

/// The eleven numbers of games, over the last decade, to which Heaps' law is fitted.
pub(super) fn fitted_times(games: u64) -> impl Iterator<Item = u64> {
    (0..=10).map(move |i| (games as f64 * 10f64.powf(-f64::from(i) / 10.0)).round() as u64)
}

/// The curve of only those games that are long enough to reach `depth`.
fn heaps_curve_of_reaching(
    branchings: &[u32],
    lengths: Option<&[u32]>,
    depth: u32,
) -> Vec<(u64, u64)> {
    let Some(lengths) = lengths else { return heaps_curve(branchings, depth) };
    let reaching: Vec<u32> = branchings
        .iter()
        .zip(lengths)
        .filter(|&(_, &length)| length >= depth)
        .map(|(&branching, _)| branching)
        .collect();
    heaps_curve(&reaching, depth)
}

/// A game adds a vertex at every depth below the one at which it branched.
fn heaps_curve(branchings: &[u32], depth: u32) -> Vec<(u64, u64)> {
    let drawn = log_spaced(branchings.len(), 50).into_iter().map(|time| time as u64);
    let mut times: Vec<u64> =
        drawn.chain(fitted_times(branchings.len() as u64)).filter(|&time| time > 0).collect();
    times.sort_unstable();
    times.dedup();
    let mut counted = 0;
    let mut vertices = 0;
    let mut curve = Vec::with_capacity(times.len());
    for time in times {
        let arrivals = &branchings[counted..time as usize];
        let added: u32 = arrivals.iter().map(|&branching| u32::from(branching < depth)).sum();
        vertices += u64::from(added);
        counted = time as usize;
        curve.push((time, vertices));
    }
    curve
}
