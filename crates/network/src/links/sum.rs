//! Adding up links, by merging their sorted rows.

use std::ops::Range;

use rayon::prelude::*;

use super::Links;
use crate::Node;

/// One thread's part of a sum: some sources, and room for the links that both sides have from them.
struct Piece<'a> {
    sources: Range<usize>,
    targets: &'a mut [Node],
    counts: &'a mut [u64],
}

impl Links {
    /// Adds on this thread alone, and so may be called under a lock.
    pub fn add(&mut self, other: Self) {
        self.add_in_pieces(other, 1);
    }

    /// Adds with the threads of the current pool.
    pub fn par_add(&mut self, other: Self) {
        self.add_in_pieces(other, rayon::current_num_threads());
    }

    fn add_in_pieces(&mut self, other: Self, piece_count: usize) {
        if self.distinct() == 0 {
            *self = other;
            return;
        }

        // Where each node's links would start if the two sides had none in common.
        let room: Vec<_> = self.starts.iter().zip(&other.starts).map(|(a, b)| a + b).collect();
        let most = room[self.nodes()];
        let bounds: Vec<_> = (0..piece_count)
            .map(|piece| room.partition_point(|&start| start * piece_count < most * piece))
            .chain([self.nodes()])
            .collect();

        let mut targets = vec![0; most];
        let mut counts = vec![0; most];
        let pieces = cut_into_pieces(&bounds, &room, &mut targets, &mut counts);
        let merge =
            |piece: Piece<'_>| self.merge_rows(&other, piece.sources, piece.targets, piece.counts);
        let ends_by_piece: Vec<_> = if piece_count == 1 {
            pieces.into_iter().map(merge).collect()
        } else {
            pieces.into_par_iter().map(merge).collect()
        };

        // The links in common have left a gap after each piece, which is closed now.
        let mut starts = vec![0];
        let mut filled = 0;
        for (ends, &node) in ends_by_piece.iter().zip(&bounds) {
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

    /// Writes the sum of both sides' links from some sources, and returns where each one's end.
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
                // Which list is ahead cannot be predicted, so this has no branch on it.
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

/// `bounds` has each piece's first source, and then the end of the last.
fn cut_into_pieces<'a>(
    bounds: &[usize],
    room: &[usize],
    mut free_targets: &'a mut [Node],
    mut free_counts: &'a mut [u64],
) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    for bound in bounds.windows(2) {
        let sources = bound[0]..bound[1];
        let length = room[sources.end] - room[sources.start];
        let (targets, later_targets) = free_targets.split_at_mut(length);
        let (counts, later_counts) = free_counts.split_at_mut(length);
        pieces.push(Piece { sources, targets, counts });
        free_targets = later_targets;
        free_counts = later_counts;
    }
    pieces
}

#[cfg(test)]
mod tests {
    use moveweave_numerics::random::generator;
    use rand::RngExt;

    use super::*;

    /// The early sources have more links, so that the pieces are uneven.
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
    fn a_sum_is_the_same_in_any_number_of_pieces() {
        let mut rng = generator(0, 0);
        for _ in 0..300 {
            let nodes = rng.random_range(1..12);
            let a = random_counts(&mut rng, nodes);
            let b = random_counts(&mut rng, nodes);
            let expected = Links::from_counts(nodes as usize, [a.clone(), b.clone()].concat());

            let mut sum = Links::from_counts(nodes as usize, a);
            sum.add_in_pieces(Links::from_counts(nodes as usize, b), rng.random_range(1..20));

            assert_eq!(sum, expected);
        }
    }
}
