//! The links of a network, as a sparse matrix of counts.

mod bitmap;
mod pairs;
mod sum;

use std::hint::select_unpredictable;
use std::ops::Range;

pub(crate) use bitmap::LinkBitmap;

use crate::Node;

/// How often one node links to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Link {
    pub source: Node,
    pub target: Node,
    pub count: u64,
}

/// How often each node links to each other one, sorted by source and then target.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Links {
    /// Where each source's links start in the other two lists, and then where the last one's end.
    starts: Vec<usize>,
    targets: Vec<Node>,
    counts: Vec<u64>,
}

impl Links {
    pub fn empty(nodes: usize) -> Self {
        Self { starts: vec![0; nodes + 1], targets: Vec::new(), counts: Vec::new() }
    }

    /// Takes each link's source, target and count, in any order, and adds up those given twice.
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

        // So far these are the lengths of the rows.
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

    /// For each node, the links into it, with their repeats.
    pub fn in_links(&self) -> Vec<u64> {
        let mut sums = vec![0; self.nodes()];
        for (&target, count) in self.targets.iter().zip(&self.counts) {
            sums[target as usize] += count;
        }
        sums
    }

    /// For each node, the links out of it, with their repeats.
    pub fn out_links(&self) -> Vec<u64> {
        (0..self.nodes() as Node).map(|source| self.counts[self.row(source)].iter().sum()).collect()
    }

    /// For each node, the distinct links into it.
    pub fn in_degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.nodes()];
        for &target in &self.targets {
            degrees[target as usize] += 1;
        }
        degrees
    }

    /// The places of a node's links.
    #[inline]
    fn row(&self, source: Node) -> Range<usize> {
        self.starts[source as usize]..self.starts[source as usize + 1]
    }

    /// The targets of a node's links, with their counts.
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

    /// A link's place among all of them, in the order of [`Self::iter`].
    pub fn place(&self, source: Node, target: Node) -> Option<usize> {
        let row = self.row(source);
        let place_in_row = self.targets[row.clone()].binary_search(&target).ok()?;
        Some(row.start + place_in_row)
    }

    pub fn count(&self, source: Node, target: Node) -> u64 {
        self.place(source, target).map_or(0, |place| self.counts[place])
    }

    /// The counts of many links, each a source and a target.
    ///
    /// Their binary searches take turns, so that they wait for memory together.
    pub fn count_each(&self, links: &[(Node, Node)]) -> Vec<u64> {
        let mut searches: Vec<_> =
            links.iter().map(|&(source, _)| Search::over(self.row(source))).collect();

        let mut open: Vec<_> = (0..links.len()).filter(|&link| searches[link].length > 1).collect();
        while !open.is_empty() {
            for &link in &open {
                let (_, target) = links[link];
                let Search { start, length } = searches[link];
                let half = length / 2;
                let is_later = self.targets[start + half] <= target;
                let start = select_unpredictable(is_later, start + half, start);
                searches[link] = Search { start, length: length - half };
            }
            open.retain(|&link| searches[link].length > 1);
        }

        let counts = searches.into_iter().zip(links).map(|(search, &(_, target))| {
            let is_found = search.length == 1 && self.targets[search.start] == target;
            if is_found { self.counts[search.start] } else { 0 }
        });
        counts.collect()
    }
}

/// The places that a binary search has not ruled out yet.
#[derive(Clone, Copy)]
struct Search {
    start: usize,
    length: usize,
}

impl Search {
    fn over(places: Range<usize>) -> Self {
        Self { start: places.start, length: places.end - places.start }
    }
}
