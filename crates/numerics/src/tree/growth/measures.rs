//! The counts that are collected while a tree grows. The counts of several trees can be added.

use std::ops::Range;

use rayon::prelude::*;

use crate::tree::BranchRatioHistogram;
use crate::{Histogram, log_spaced};

/// Preferential attachment is measured only from this depth and this number of games on.
const PREFERENCE_DEPTH: usize = 5;
const PREFERENCE_GAMES: u32 = 100;

/// The depths at which the first `games` games left the known tree, and the lengths of those games.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TreeExitDepths {
    pub games: usize,
    /// The depth at which each game added its first vertex, for the games that added one.
    pub branching: Histogram,
    /// The number of simulated games that had not branched at the depth limit.
    pub unbranched: u64,
    /// The lengths of the games. The histogram is empty for simulated games.
    pub lengths: Histogram,
}

impl TreeExitDepths {
    fn of(games: usize, branchings: &[u32], lengths: Option<&[u32]>) -> Self {
        let branched = branchings[..games].iter().filter(|&&depth| depth != u32::MAX);
        let branching: Histogram = branched.map(|&depth| depth.into()).collect();
        let unbranched = if lengths.is_none() { games as u64 - branching.total() } else { 0 };

        let lengths = lengths.unwrap_or_default().iter().take(games);
        let lengths = lengths.map(|&length| length.into()).collect();
        Self { games, branching, unbranched, lengths }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TreeGrowthMeasures {
    pub depth: usize,
    /// The number of levels of the tree that were not chosen. All depths count from below them.
    pub(super) start_depth: usize,
    pub trees: u64,
    /// The number of games in each tree.
    pub games: usize,
    /// The Heaps curve of each depth from 1: pairs of games that reached it and vertices by then.
    pub heaps: Vec<Vec<(u64, u64)>>,
    pub survival: Vec<TreeExitDepths>,
    /// The ratios of child games to parent games at the moment of each step into a popular child.
    pub ratios: BranchRatioHistogram,
    /// The ratios for steps into any known child. A small tree has no popular child of small ratio.
    pub ratios_of_all: BranchRatioHistogram,
    /// The earlier games of the child taken, for steps from a vertex with [`Self::PARENT_GAMES`].
    pub children_taken: Histogram,
    vertex_sizes: Histogram,
    /// The games that ended at a vertex, by its earlier games. `new_branches` is indexed likewise.
    endings: Histogram,
    new_branches: Histogram,
}

impl TreeGrowthMeasures {
    pub const PARENT_GAMES: u32 = 100;

    pub(super) fn new(depth: usize, games: usize) -> Self {
        Self { depth, trees: 1, games, ..Self::default() }
    }

    /// Returns the depth that is measured at a level of the tree. It is beyond every limit for a
    /// level above the start.
    #[inline]
    pub(super) fn depth_at(&self, level: usize) -> usize {
        level.wrapping_sub(self.start_depth)
    }

    #[inline]
    pub(super) fn note_vertex(&mut self, depth: usize, arrivals: usize) {
        self.vertex_sizes.add(arrivals as u64, u64::from(depth < self.depth));
    }

    pub(super) fn note_ending(&mut self, depth: usize, seen: u32) {
        self.endings.add(seen.into(), u64::from(depth < self.depth));
    }

    /// Records a step from a vertex at `depth` with `seen` earlier games to a child with `child`.
    #[inline]
    pub(super) fn note_step(&mut self, depth: usize, seen: u32, child: u32) {
        if depth >= self.depth {
        } else if child == 0 {
            self.new_branches.add(seen.into(), 1);
        } else if depth + 1 >= PREFERENCE_DEPTH && seen >= PREFERENCE_GAMES {
            self.ratios.add(child.into(), seen.into(), u64::from(child >= PREFERENCE_GAMES));
            self.ratios_of_all.add(child.into(), seen.into(), 1);
            if seen == Self::PARENT_GAMES {
                self.children_taken.add(child.into(), 1);
            }
        }
    }

    /// Records each game's branching depth, or `u32::MAX` for none, and its length if games end.
    pub(super) fn note_games(&mut self, branchings: &[u32], lengths: Option<&[u32]>) {
        self.heaps = (1..=self.depth as u32)
            .into_par_iter()
            .map(|depth| heaps_curve_of_reaching(branchings, lengths, depth))
            .collect();

        let counts = std::iter::successors(Some(branchings.len()), |games| {
            Some(games / 10).filter(|&games| games >= 100)
        });
        self.survival =
            counts.take(4).map(|games| TreeExitDepths::of(games, branchings, lengths)).collect();
    }

    /// Adds the counts of another tree with the same number of games.
    #[must_use]
    pub(super) fn merged(mut self, other: Self) -> Self {
        self.trees += other.trees;
        for (point, more) in self.heaps.iter_mut().flatten().zip(other.heaps.iter().flatten()) {
            point.1 += more.1;
        }
        for (survival, more) in self.survival.iter_mut().zip(&other.survival) {
            survival.branching.merge(&more.branching);
            survival.unbranched += more.unbranched;
        }
        self.ratios.merge(&other.ratios);
        self.ratios_of_all.merge(&other.ratios_of_all);
        self.children_taken.merge(&other.children_taken);
        self.vertex_sizes.merge(&other.vertex_sizes);
        self.endings.merge(&other.endings);
        self.new_branches.merge(&other.new_branches);
        self
    }

    /// Returns rows of n from 1, the games that continued from a vertex with n earlier games, and
    /// how many of those opened a new branch. There may be nearly as many rows as games.
    pub fn innovation(&self) -> impl Iterator<Item = (u64, u64, u64)> + Clone {
        let [mut sizes, mut endings, mut new_branches] =
            [&self.vertex_sizes, &self.endings, &self.new_branches]
                .map(|counts| counts.iter().peekable());
        let mut larger_vertices = self.vertex_sizes.total();
        let rows = (0..self.vertex_sizes.max().unwrap_or(0)).map(move |seen| {
            let [vertices, ended, opened] = [&mut sizes, &mut endings, &mut new_branches]
                .map(|counts| counts.next_if(|&(value, _)| value == seen).map_or(0, |(_, n)| n));
            larger_vertices -= vertices;
            (seen, larger_vertices - ended, opened)
        });
        rows.filter(|&(seen, games, _)| seen > 0 && games > 0)
    }
}

/// Returns the eleven game counts, over the last factor of ten, at which Heaps' law is fitted.
pub(super) fn fitted_times(games: u64) -> impl Iterator<Item = u64> {
    (0..=10).map(move |i| (games as f64 * 10f64.powf(-f64::from(i) / 10.0)).round() as u64)
}

/// Returns the Heaps curve at `depth`, counting only the games that are long enough to reach it.
fn heaps_curve_of_reaching(
    branchings: &[u32],
    lengths: Option<&[u32]>,
    depth: u32,
) -> Vec<(u64, u64)> {
    // A game adds a vertex at every depth below the one at which it branched.
    let adds_vertex = |&branching: &u32| u32::from(branching < depth);
    let Some(lengths) = lengths else {
        return heaps_curve(branchings.len(), |games| {
            branchings[games].iter().map(adds_vertex).sum()
        });
    };
    let reaching = branchings.iter().zip(lengths).filter(|&(_, &length)| length >= depth);
    let mut added = reaching.clone().map(|(branching, _)| adds_vertex(branching));
    heaps_curve(reaching.count(), |games| added.by_ref().take(games.len()).sum())
}

/// Returns pairs of games and vertices. `added_by` counts the new vertices of consecutive ranges.
fn heaps_curve(games: usize, mut added_by: impl FnMut(Range<usize>) -> u32) -> Vec<(u64, u64)> {
    let drawn = log_spaced(games, 50).into_iter().map(|time| time as u64);
    let mut times: Vec<u64> =
        drawn.chain(fitted_times(games as u64)).filter(|&time| time > 0).collect();
    times.sort_unstable();
    times.dedup();
    let mut counted = 0;
    let mut vertices = 0;
    let mut curve = Vec::with_capacity(times.len());
    for time in times {
        vertices += u64::from(added_by(counted..time as usize));
        counted = time as usize;
        curve.push((time, vertices));
    }
    curve
}
