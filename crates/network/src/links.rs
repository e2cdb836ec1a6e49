use std::ops::Range;

use rayon::prelude::*;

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
    starts: Vec<usize>,
    targets: Vec<Node>,
    counts: Vec<u64>,
}

impl Links {
    pub fn empty(nodes: usize) -> Self {
        Self { starts: vec![0; nodes + 1], targets: Vec::new(), counts: Vec::new() }
    }

    /// Counts pairs by partitioning them: two passes of a radix sort, with no hashing.
    pub fn from_pairs(nodes: usize, pairs: &[(Node, Node)]) -> Self {
        let (mut next_by_source, mut next_by_target) = (vec![0u32; nodes], vec![0u32; nodes]);
        for &(source, target) in pairs {
            next_by_source[source as usize] += 1;
            next_by_target[target as usize] += 1;
        }
        let [source_starts, target_starts] =
            [&mut next_by_source, &mut next_by_target].map(|sizes| into_starts(sizes));
        let (mut sources, mut targets) = (vec![0; pairs.len()], vec![0; pairs.len()]);
        for &(source, target) in pairs {
            put(&mut sources, &mut next_by_target[target as usize], source);
        }
        for (target, range) in (0..).zip(target_starts.windows(2)) {
            for &source in &sources[range[0] as usize..range[1] as usize] {
                put(&mut targets, &mut next_by_source[source as usize], target);
            }
        }
        drop(sources);
        // Equal targets are now neighbours. They are added up in place, without a branch.
        let (mut starts, mut counts, mut distinct) = (vec![0], vec![0; pairs.len()], 0);
        for range in source_starts.windows(2) {
            let (mut last, mut count) = (Node::MAX, 0);
            for place in range[0] as usize..range[1] as usize {
                let is_new = targets[place] != last;
                (last, count) = (targets[place], count * u64::from(!is_new) + 1);
                distinct += usize::from(is_new);
                (targets[distinct - 1], counts[distinct - 1]) = (last, count);
            }
            starts.push(distinct);
        }
        targets.truncate(distinct);
        counts.truncate(distinct);
        Self { starts, targets, counts }
    }

    /// Takes links in any order, and adds up those that are given twice.
    pub fn from_counts(nodes: usize, mut counts: Vec<(Node, Node, u64)>) -> Self {
        counts.sort_unstable();
        let mut links = Self::empty(nodes);
        links.targets.reserve(counts.len());
        links.counts.reserve(counts.len());
        for run in counts.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            links.targets.push(run[0].1);
            links.counts.push(run.iter().map(|link| link.2).sum());
            links.starts[run[0].0 as usize + 1] += 1;
        }
        (0..nodes).for_each(|node| links.starts[node + 1] += links.starts[node]);
        links
    }

    /// Adds on this thread alone, and so may be called under a lock.
    pub fn add(&mut self, other: Self) {
        self.add_in_pieces(other, 1);
    }

    /// Adds with the threads of the current pool.
    pub fn par_add(&mut self, other: Self) {
        self.add_in_pieces(other, rayon::current_num_threads());
    }

    fn add_in_pieces(&mut self, other: Self, pieces: usize) {
        if self.distinct() == 0 {
            *self = other;
            return;
        }
        // Each piece has room for the links of both sides, and the gaps are closed afterwards.
        let room: Vec<_> = self.starts.iter().zip(&other.starts).map(|(a, b)| a + b).collect();
        let most = room[self.nodes()];
        let first_node = |piece| room.partition_point(|&start| start * pieces < most * piece);
        let bounds: Vec<_> = (0..pieces).map(first_node).chain([self.nodes()]).collect();
        let (mut targets, mut counts) = (vec![0; most], vec![0; most]);
        let (mut free_targets, mut free_counts) = (targets.as_mut_slice(), counts.as_mut_slice());
        let piece = |nodes: &[usize]| {
            let length = ..room[nodes[1]] - room[nodes[0]];
            let slices = (free_targets.split_off_mut(length)?, free_counts.split_off_mut(length)?);
            Some((nodes[0]..nodes[1], slices))
        };
        let tasks: Vec<_> = bounds.windows(2).map_while(piece).collect();
        let merge = |(nodes, (targets, counts))| self.merge_rows(&other, nodes, targets, counts);
        let all_ends: Vec<_> = if pieces == 1 {
            tasks.into_iter().map(merge).collect()
        } else {
            tasks.into_par_iter().map(merge).collect()
        };
        let (mut starts, mut filled) = (vec![0], 0);
        for (ends, &node) in all_ends.iter().zip(&bounds) {
            let written = room[node]..room[node] + ends.last().unwrap_or(&0);
            if written.start > filled {
                targets.copy_within(written.clone(), filled);
                counts.copy_within(written.clone(), filled);
            }
            starts.extend(ends.iter().map(|end| filled + end));
            filled += written.len();
        }
        targets.truncate(filled);
        counts.truncate(filled);
        *self = Self { starts, targets, counts };
    }

    /// Writes the sum of both sides' links from some nodes, and returns where each node's end.
    fn merge_rows(
        &self,
        other: &Self,
        nodes: Range<usize>,
        targets: &mut [Node],
        counts: &mut [u64],
    ) -> Vec<usize> {
        let mut end = 0;
        let merge_row = |node: usize| {
            let (mut i, mut j) = (self.starts[node], other.starts[node]);
            let (i_end, j_end) = (self.starts[node + 1], other.starts[node + 1]);
            while i < i_end && j < j_end {
                // Which list is ahead cannot be predicted, so this has no branch on it.
                let (ours, theirs) =
                    (self.targets[i] <= other.targets[j], other.targets[j] <= self.targets[i]);
                targets[end] = self.targets[i].min(other.targets[j]);
                counts[end] =
                    self.counts[i] * u64::from(ours) + other.counts[j] * u64::from(theirs);
                (i, j, end) = (i + usize::from(ours), j + usize::from(theirs), end + 1);
            }
            let (links, rest) = if i < i_end { (self, i..i_end) } else { (other, j..j_end) };
            targets[end..][..rest.len()].copy_from_slice(&links.targets[rest.clone()]);
            counts[end..][..rest.len()].copy_from_slice(&links.counts[rest.clone()]);
            end += rest.len();
            end
        };
        nodes.map(merge_row).collect()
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

    pub fn in_links(&self) -> Vec<u64> {
        let mut sums = vec![0; self.nodes()];
        self.targets
            .iter()
            .zip(&self.counts)
            .for_each(|(&target, count)| sums[target as usize] += count);
        sums
    }

    pub fn in_degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.nodes()];
        self.targets.iter().for_each(|&target| degrees[target as usize] += 1);
        degrees
    }

    /// The targets of a node's links, with their counts.
    pub fn from(&self, source: Node) -> impl ExactSizeIterator<Item = (Node, u64)> + Clone {
        let range = self.starts[source as usize]..self.starts[source as usize + 1];
        self.targets[range.clone()].iter().copied().zip(self.counts[range].iter().copied())
    }

    pub fn iter(&self) -> impl Iterator<Item = Link> {
        (0..self.nodes() as Node).flat_map(|source| {
            self.from(source).map(move |(target, count)| Link { source, target, count })
        })
    }

    /// A link's place among all of them, in the order of [`Self::iter`].
    pub fn place(&self, source: Node, target: Node) -> Option<usize> {
        let start = self.starts[source as usize];
        self.targets[start..self.starts[source as usize + 1]]
            .binary_search(&target)
            .ok()
            .map(|at| start + at)
    }

    pub fn count(&self, source: Node, target: Node) -> u64 {
        self.place(source, target).map_or(0, |place| self.counts[place])
    }

    /// The counts of many links. Their searches take turns, so that they wait for memory together.
    pub fn count_each(&self, links: &[(Node, Node)]) -> Vec<u64> {
        let row = |&(source, _): &(Node, Node)| {
            let start = self.starts[source as usize];
            (start, self.starts[source as usize + 1] - start)
        };
        let mut ranges: Vec<_> = links.iter().map(row).collect();
        let mut open: Vec<_> = (0..links.len()).filter(|&link| ranges[link].1 > 1).collect();
        while !open.is_empty() {
            for &link in &open {
                let ((start, length), half) = (ranges[link], ranges[link].1 / 2);
                let is_later = self.targets[start + half] <= links[link].1;
                let start = std::hint::select_unpredictable(is_later, start + half, start);
                ranges[link] = (start, length - half);
            }
            open.retain(|&link| ranges[link].1 > 1);
        }
        let count = |((place, length), link): ((usize, usize), &(Node, Node))| {
            if length == 1 && self.targets[place] == link.1 { self.counts[place] } else { 0 }
        };
        ranges.into_iter().zip(links).map(count).collect()
    }
}

/// Turns the sizes of some groups into their starts. Returns those too, with the end of the last.
fn into_starts(sizes: &mut [u32]) -> Vec<u32> {
    let mut end = 0;
    sizes.iter_mut().for_each(|size| end += std::mem::replace(size, end));
    sizes.iter().copied().chain([end]).collect()
}

#[inline]
fn put(values: &mut [Node], next: &mut u32, value: Node) {
    values[*next as usize] = value;
    *next += 1;
}

#[cfg(test)]
mod tests {
    use moveweave_numerics::random::generator;
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_sum_is_the_same_in_any_number_of_pieces() {
        let mut rng = generator(0, 0);
        for _ in 0..300 {
            let nodes = rng.random_range(1..12);
            let [a, b] = [(); 2].map(|()| {
                let length = rng.random_range(0..40);
                let mut node = || rng.random_range(0..nodes);
                (0..length).map(|_| (node().min(node()), node(), 3)).collect::<Vec<_>>()
            });
            let links = |counts| Links::from_counts(nodes as usize, counts);
            let mut sum = links(a.clone());
            sum.add_in_pieces(links(b.clone()), rng.random_range(1..20));
            assert_eq!(sum, links([a, b].concat()));
        }
    }
}
