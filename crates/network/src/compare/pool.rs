//! The games' links as small numbers, traced once, so that any split of them is only additions.

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use rayon::prelude::*;

use super::GameGroup;
use crate::{GameTrace, Node};

/// A game as one group sees it: its links from compared nodes, as places in [`Pool::targets`].
type Unit = Vec<u32>;

pub struct Pool {
    /// The games of one group after those of the other.
    pub units: Vec<Unit>,
    /// Of the links, grouped by compared node. A node's first is `None`, and stands for all its
    /// links that occur once, which are most. They can share a place because, whatever the split,
    /// each is in one group only.
    targets: Vec<Option<Node>>,
    /// Where each compared node's links start, and where the last one's end.
    starts: Vec<usize>,
    /// Each link's count in all the units.
    total: Vec<u32>,
}

/// The count of each of a pool's links in two groups.
pub struct Counts {
    pub a: Vec<u32>,
    pub b: Vec<u32>,
}

/// Each compared node's r, if it has links in group A.
pub type RByNode = Vec<Option<f64>>;

impl Pool {
    /// `top` has the compared nodes.
    pub fn new(
        selection: &Selection,
        groups: &[GameGroup],
        top: &[Node],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let games = trace_games(selection, groups, top, progress)?;

        let mut pool = Self::without_units(top, &games);
        pool.units = games.into_par_iter().map(|game| pool.unit_of(game)).collect();
        pool.total = pool.count(&Vec::from_iter(0..pool.units.len()));
        Ok(pool)
    }

    /// Gives each link of these games its place.
    fn without_units(top: &[Node], games: &[TracedGame]) -> Self {
        let mut all: Vec<_> = games.iter().flatten().copied().collect();
        all.par_sort_unstable();
        let runs = all.chunk_by(|a, b| a == b);
        let mut repeated = runs.filter(|run| run.len() > 1).map(|run| run[0]).peekable();

        let mut targets = Vec::new();
        let mut starts = vec![0];
        for rank in 0..top.len() as u32 {
            targets.push(None);
            while let Some(link) = repeated.next_if(|link| link.source_rank == rank) {
                targets.push(Some(link.target));
            }
            starts.push(targets.len());
        }
        Self { units: Vec::new(), targets, starts, total: Vec::new() }
    }

    fn unit_of(&self, game: TracedGame) -> Unit {
        game.into_iter().map(|link| self.place_of(link)).collect()
    }

    fn place_of(&self, link: RankedLink) -> u32 {
        let rank = link.source_rank as usize;
        let start = self.starts[rank];
        let of_source = &self.targets[start..self.starts[rank + 1]];

        let found = of_source.binary_search(&Some(link.target));
        (start + found.unwrap_or(0)) as u32
    }

    /// Each link's count in these units.
    pub fn count(&self, units: &[usize]) -> Vec<u32> {
        let mut counts = vec![0; self.targets.len()];
        for &unit in units {
            for &link in &self.units[unit] {
                counts[link as usize] += 1;
            }
        }
        counts
    }

    /// The counts with these units as group A, and all the others as group B.
    pub fn split(&self, group_a: &[usize]) -> Counts {
        let a = self.count(group_a);
        let b = self.total.iter().zip(&a).map(|(total, in_a)| total - in_a).collect();
        Counts { a, b }
    }

    fn by_node<'a>(&'a self, counts: &'a Counts) -> impl Iterator<Item = NodeCounts<'a>> {
        let ranges = self.starts.iter().zip(&self.starts[1..]);
        ranges
            .map(|(&start, &end)| NodeCounts { a: &counts.a[start..end], b: &counts.b[start..end] })
    }

    pub fn r(&self, counts: &Counts) -> RByNode {
        self.by_node(counts).map(|node| node.r()).collect()
    }

    /// The Jensen-Shannon divergence in bits, averaged over the nodes with links in both groups.
    /// It is NaN if there are none.
    pub fn divergence(&self, counts: &Counts) -> f64 {
        let mut sum = 0.0;
        let mut weight = 0.0;
        for node in self.by_node(counts) {
            let in_a = sum_of(node.a);
            let in_b = sum_of(node.b);
            if in_a > 0.0 && in_b > 0.0 {
                sum += (in_a + in_b) * node.divergence(in_a, in_b);
                weight += in_a + in_b;
            }
        }
        sum / weight
    }
}

/// The part of [`Counts`] that belongs to one compared node.
struct NodeCounts<'a> {
    a: &'a [u32],
    b: &'a [u32],
}

impl NodeCounts<'_> {
    /// The two counts of each link that occurs more than once.
    fn repeated(&self) -> impl Iterator<Item = (u32, u32)> {
        self.a[1..].iter().zip(&self.b[1..]).map(|(&a, &b)| (a, b))
    }

    fn r(&self) -> Option<f64> {
        let in_a = sum_of(self.a);
        let single = self.a[0] + self.b[0];
        let unmatched: u32 = self.repeated().map(|(a, b)| a.abs_diff(b)).sum();
        (in_a > 0.0).then(|| f64::from(single + unmatched) / in_a)
    }

    /// It is 1 bit for groups with nothing in common, and each shared link takes some off.
    fn divergence(&self, in_a: f64, in_b: f64) -> f64 {
        let mut overlap = 0.0;
        for (a, b) in self.repeated() {
            if a > 0 && b > 0 {
                let p = f64::from(a) / in_a;
                let q = f64::from(b) / in_b;
                overlap += p * (1.0 + q / p).log2() + q * (1.0 + p / q).log2();
            }
        }
        1.0 - overlap / 2.0
    }
}

fn sum_of(counts: &[u32]) -> f64 {
    f64::from(counts.iter().sum::<u32>())
}

/// A [`Unit`] whose links have no places yet.
type TracedGame = Vec<RankedLink>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedLink {
    /// Among the compared nodes.
    source_rank: u32,
    target: Node,
}

fn trace_games(
    selection: &Selection,
    groups: &[GameGroup],
    top: &[Node],
    progress: &Progress,
) -> Result<Vec<TracedGame>, Cancelled> {
    let mut ranks = vec![None; groups[0].definition.pattern.catalogue().size()];
    for (rank, &node) in (0..).zip(top) {
        ranks[node as usize] = Some(rank);
    }

    let mut games = Vec::new();
    for group in groups {
        games.extend(group.games.iter().map(|&game| (&group.definition, game)));
    }

    let traced = games.into_par_iter().map_init(GameTrace::default, |trace, (definition, game)| {
        progress.check()?;
        trace.follow_stored(definition, selection, game);
        let links = trace.node_links().filter_map(|(source, target)| {
            Some(RankedLink { source_rank: ranks[source as usize]?, target })
        });
        Ok(links.collect())
    });
    traced.collect()
}
