//! Counts pairs of nodes with two passes of a radix sort, and no hashing.
//!
//! Counting a network spends much of its time in these loops.

use super::LinkCounts;
use crate::Node;

impl LinkCounts {
    /// Counts how often each `(source, target)` occurs in `pairs`.
    pub fn from_pairs(nodes: usize, pairs: &[(Node, Node)]) -> Self {
        let mut next_by_source = vec![0u32; nodes];
        let mut next_by_target = vec![0u32; nodes];
        for &(source, target) in pairs {
            next_by_source[source as usize] += 1;
            next_by_target[target as usize] += 1;
        }
        let source_starts = into_starts(&mut next_by_source);
        let target_starts = into_starts(&mut next_by_target);

        // The first pass groups the sources by their target.
        let mut sources = vec![0; pairs.len()];
        let mut targets = vec![0; pairs.len()];
        for &(source, target) in pairs {
            put(&mut sources, &mut next_by_target[target as usize], source);
        }

        // The second pass groups the targets by their source, in rising order within each group.
        for (target, range) in (0..).zip(target_starts.windows(2)) {
            for &source in &sources[range[0] as usize..range[1] as usize] {
                put(&mut targets, &mut next_by_source[source as usize], target);
            }
        }
        drop(sources);

        Self::from_sorted_targets(&source_starts, targets)
    }

    /// Counts the runs of equal targets of each source, in place and without a branch.
    fn from_sorted_targets(source_starts: &[u32], mut targets: Vec<Node>) -> Self {
        let mut starts = vec![0];
        let mut counts = vec![0; targets.len()];
        let mut distinct = 0;
        for range in source_starts.windows(2) {
            let mut last = Node::MAX;
            let mut count = 0;
            for index in range[0] as usize..range[1] as usize {
                let is_new = targets[index] != last;
                last = targets[index];
                count = count * u64::from(!is_new) + 1;
                distinct += usize::from(is_new);
                targets[distinct - 1] = last;
                counts[distinct - 1] = count;
            }
            starts.push(distinct);
        }

        targets.truncate(distinct);
        counts.truncate(distinct);
        Self { starts, targets, counts }
    }
}

/// Replaces the sizes of groups by their offsets, and returns the offsets followed by the total.
fn into_starts(sizes: &mut [u32]) -> Vec<u32> {
    let mut end = 0;
    for size in sizes.iter_mut() {
        let start = end;
        end += *size;
        *size = start;
    }
    sizes.iter().copied().chain([end]).collect()
}

#[inline]
fn put(values: &mut [Node], next: &mut u32, value: Node) {
    values[*next as usize] = value;
    *next += 1;
}
