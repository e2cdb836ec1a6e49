//! What is counted while a tree grows. The counts of several trees add up.

use std::ops::Range;

use moveweave_progress::{Cancelled, Progress};
use rayon::prelude::*;

use super::walk::{ENDS, FirstNewVertex, Walk};
use crate::tree::{RatioHistogram, Tree};
use crate::{Histogram, log_spaced};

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
pub struct GrowthMeasures {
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

impl GrowthMeasures {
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

    /// Adds all games of a tree in the order of `arrivals`, and tells `note` of each novelty. The
    /// tree's order says where games part, so their tokens are not needed.
    pub fn of_tree(
        tree: &Tree,
        arrivals: &[u32],
        depth: usize,
        note: &mut dyn FnMut(u32, FirstNewVertex),
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut measures = Self::new(depth.min(tree.height()), arrivals.len());
        let mut branchings = vec![u32::MAX; arrivals.len()];
        let note_first = |place: u32, novelty: FirstNewVertex| {
            if branchings[place as usize] == u32::MAX {
                branchings[place as usize] = novelty.depth;
                note(tree.order[place as usize], novelty);
            }
        };

        // The walk knows a game by its place, so that a subtree's games lie together.
        let mut children = Vec::new();
        let split =
            move |depth: usize, places: Range<usize>, games: &[u32], choices: &mut [u32]| {
                children.clear();
                let numbered = tree.numbered_vertices(places.clone(), depth + 1);
                children.extend(numbered.map(|child| child.unwrap_or(ENDS)));
                for (choice, &place) in choices.iter_mut().zip(games) {
                    *choice = children[place as usize - places.start];
                }
                children.last().filter(|&&last| last != ENDS).map_or(0, |&last| last as usize + 1)
            };
        let walk =
            Walk { games: places_of(tree, arrivals), first_measured: 0, deepest: usize::MAX };
        walk.run(split, note_first, &mut measures, progress)?;

        let places = places_of(tree, arrivals).into_iter();
        let (branchings, lengths): (Vec<_>, Vec<_>) =
            places.map(|place| (branchings[place as usize], tree.length_at(place))).unzip();
        measures.note_games(&branchings, Some(&lengths));
        Ok(measures)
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
    /// a branch. There may be nearly as many rows as games.
    pub fn innovation(&self) -> impl Iterator<Item = (u64, u64, u64)> + Clone {
        let [mut sizes, mut endings, mut openings] =
            [&self.vertex_sizes, &self.endings, &self.openings]
                .map(|counts| counts.iter().peekable());
        let mut larger_vertices = self.vertex_sizes.total();
        let rows = (0..self.vertex_sizes.max().unwrap_or(0)).map(move |seen| {
            let [vertices, ended, opened] = [&mut sizes, &mut endings, &mut openings]
                .map(|counts| counts.next_if(|&(value, _)| value == seen).map_or(0, |(_, n)| n));
            larger_vertices -= vertices;
            (seen, larger_vertices - ended, opened)
        });
        rows.filter(|&(seen, games, _)| seen > 0 && games > 0)
    }
}

fn places_of(tree: &Tree, games: &[u32]) -> Vec<u32> {
    let mut places = vec![0; games.iter().max().map_or(0, |&last| last as usize + 1)];
    (0..).zip(&tree.order).for_each(|(place, &game)| places[game as usize] = place);
    games.iter().map(|&game| places[game as usize]).collect()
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

/// `added_by` is given one run of the games after another, and says how many vertices they add.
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
