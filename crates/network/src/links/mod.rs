//! The links of a network, as a sparse matrix of counts.

mod hash_index;
mod pairs;
mod sum;

use std::ops::Range;

pub(crate) use hash_index::LinkHashIndex;

use crate::Node;

/// A link of a network: one pattern followed by another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The node id of the earlier pattern.
    pub source: Node,
    /// The node id of the later pattern.
    pub target: Node,
    /// The number of times that the target followed the source.
    pub count: u64,
}

/// The counts of all links of a network, sorted by source and then by target.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct LinkCounts {
    /// The offset of each source's links in `targets` and `counts`, followed by the total length.
    starts: Vec<usize>,
    targets: Vec<Node>,
    counts: Vec<u64>,
}

impl LinkCounts {
    pub fn empty(nodes: usize) -> Self {
        Self { starts: vec![0; nodes + 1], targets: Vec::new(), counts: Vec::new() }
    }

    /// Builds the links from `(source, target, count)` in any order, and adds up duplicates.
    pub fn from_counts(nodes: usize, mut counts: Vec<(Node, Node, u64)>) -> Self {
        counts.sort_unstable();

        let mut links = Self::empty(nodes);
        links.targets.reserve(counts.len());
        links.counts.reserve(counts.len());
        for repeats in counts.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (source, target, _) = repeats[0];
            links.targets.push(target);
            links.counts.push(repeats.iter().map(|&(_, _, count)| count).sum());
            links.starts[source as usize + 1] += 1;
        }

        // A prefix sum turns the lengths of the rows into their offsets.
        for node in 0..nodes {
            links.starts[node + 1] += links.starts[node];
        }
        links
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn distinct(&self) -> usize {
        self.targets.len()
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// Returns the number of links into each node, with repeats.
    pub fn in_links(&self) -> Vec<u64> {
        let mut sums = vec![0; self.nodes()];
        for (&target, count) in self.targets.iter().zip(&self.counts) {
            sums[target as usize] += count;
        }
        sums
    }

    /// Returns the number of links out of each node, with repeats.
    pub fn out_links(&self) -> Vec<u64> {
        (0..self.nodes() as Node).map(|source| self.counts[self.row(source)].iter().sum()).collect()
    }

    /// Returns the number of distinct links into each node.
    pub fn in_degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.nodes()];
        for &target in &self.targets {
            degrees[target as usize] += 1;
        }
        degrees
    }

    /// Returns the range of a node's outgoing links in `targets` and `counts`.
    #[inline]
    pub(crate) fn row(&self, source: Node) -> Range<usize> {
        self.starts[source as usize]..self.starts[source as usize + 1]
    }

    /// Returns the targets of a node's links, with their counts.
    #[inline]
    pub fn from(&self, source: Node) -> impl ExactSizeIterator<Item = (Node, u64)> + Clone {
        let row = self.row(source);
        self.targets[row.clone()].iter().copied().zip(self.counts[row].iter().copied())
    }

    pub fn iter(&self) -> impl Iterator<Item = Link> {
        (0..self.nodes() as Node).flat_map(|source| {
            self.from(source).map(move |(target, count)| Link { source, target, count })
        })
    }

    pub fn count(&self, source: Node, target: Node) -> u64 {
        let row = self.row(source);
        let found = self.targets[row.clone()].binary_search(&target);
        found.map_or(0, |index| self.counts[row.start + index])
    }
}
