//! Adds up two sets of links by merging their sorted rows.

use std::ops::Range;

use rayon::prelude::*;

use super::LinkCounts;
use crate::Node;

impl LinkCounts {
    /// Adds `other` without using the thread pool, which makes it safe to call under a lock.
    pub fn add(&mut self, other: Self) {
        self.add_in_chunks(other, 1);
    }

    /// Adds `other` with the threads of the current pool.
    pub fn par_add(&mut self, other: Self) {
        self.add_in_chunks(other, rayon::current_num_threads());
    }

    fn add_in_chunks(&mut self, other: Self, chunk_count: usize) {
        if self.distinct() == 0 {
            *self = other;
            return;
        }

        // `room` has the offset that each node's links would have if no link were in both sets.
        let room: Vec<_> = self.starts.iter().zip(&other.starts).map(|(a, b)| a + b).collect();
        let most = room[self.nodes()];
        // `bounds` has the first source of each chunk, and then the end of the last chunk.
        let bounds: Vec<_> = (0..chunk_count)
            .map(|chunk| room.partition_point(|&start| start * chunk_count < most * chunk))
            .chain([self.nodes()])
            .collect();

        let mut targets = vec![0; most];
        let mut counts = vec![0; most];
        let mut free_targets = targets.as_mut_slice();
        let mut free_counts = counts.as_mut_slice();
        // Each chunk is one thread's range of sources, with the output space for their links.
        let chunks = Vec::from_iter(bounds.windows(2).map_while(|bound| {
            let length = room[bound[1]] - room[bound[0]];
            let targets = free_targets.split_off_mut(..length)?;
            let counts = free_counts.split_off_mut(..length)?;
            Some((bound[0]..bound[1], targets, counts))
        }));
        let merge = |(sources, targets, counts)| self.merge_rows(&other, sources, targets, counts);
        let ends_by_chunk: Vec<_> = if chunk_count == 1 {
            chunks.into_iter().map(merge).collect()
        } else {
            chunks.into_par_iter().map(merge).collect()
        };

        // Links that were in both sets have left a gap after each chunk. This loop closes the gaps.
        let mut starts = vec![0];
        let mut filled = 0;
        for (ends, &node) in ends_by_chunk.iter().zip(&bounds) {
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

    /// Writes the summed links of some sources, and returns the end offset of each source's row.
    fn merge_rows(
        &self,
        other: &Self,
        sources: Range<usize>,
        targets: &mut [Node],
        counts: &mut [u64],
    ) -> Vec<usize> {
        let mut ends = Vec::with_capacity(sources.len());
        let mut end = 0;
        for source in sources {
            let Range { start: mut i, end: i_end } = self.row(source as Node);
            let Range { start: mut j, end: j_end } = other.row(source as Node);
            while i < i_end && j < j_end {
                // The loop does not branch on which list is ahead, which cannot be predicted.
                let takes_ours = self.targets[i] <= other.targets[j];
                let takes_theirs = other.targets[j] <= self.targets[i];
                targets[end] = self.targets[i].min(other.targets[j]);
                counts[end] = self.counts[i] * u64::from(takes_ours)
                    + other.counts[j] * u64::from(takes_theirs);
                i += usize::from(takes_ours);
                j += usize::from(takes_theirs);
                end += 1;
            }

            let (longer, rest) = if i < i_end { (self, i..i_end) } else { (other, j..j_end) };
            targets[end..][..rest.len()].copy_from_slice(&longer.targets[rest.clone()]);
            counts[end..][..rest.len()].copy_from_slice(&longer.counts[rest.clone()]);
            end += rest.len();
            ends.push(end);
        }
        ends
    }
}

#[cfg(test)]
mod tests {
    use moveweave_numerics::random::generator;
    use rand::RngExt;

    use super::*;

    /// Returns random links, more of them from low sources, so that the chunks are uneven.
    fn random_counts(rng: &mut impl RngExt, nodes: Node) -> Vec<(Node, Node, u64)> {
        let mut counts = Vec::new();
        for _ in 0..rng.random_range(0..40) {
            let source = rng.random_range(0..nodes).min(rng.random_range(0..nodes));
            let target = rng.random_range(0..nodes);
            counts.push((source, target, 3));
        }
        counts
    }

    #[test]
    fn a_sum_is_the_same_in_any_number_of_chunks() {
        let mut rng = generator(0, 0);
        for _ in 0..300 {
            let nodes = rng.random_range(1..12);
            let a = random_counts(&mut rng, nodes);
            let b = random_counts(&mut rng, nodes);
            let expected = LinkCounts::from_counts(nodes as usize, [a.clone(), b.clone()].concat());

            let mut sum = LinkCounts::from_counts(nodes as usize, a);
            sum.add_in_chunks(LinkCounts::from_counts(nodes as usize, b), rng.random_range(1..20));

            assert_eq!(sum, expected);
        }
    }
}
