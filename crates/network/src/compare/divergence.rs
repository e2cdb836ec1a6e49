//! The divergence between two groups of games, for 64 ways of splitting the games at once.
//!
//! A permutation test needs it for a thousand splits. Each game has one bit for each split, so one
//! pass over the links counts 64 splits, and all arithmetic on them is vectorised.

use std::array::from_fn;
use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};
use std::ops::Range;

use super::table::GameLinkTable;

pub const SPLITS: usize = SplitBits::BITS as usize;

/// A bit for each split, which is set if the split puts a row of the link table in group A.
pub type SplitBits = u64;
type PerSplit<T> = [T; SPLITS];

/// The rows of a [`GameLinkTable`] in which each link occurs.
pub struct RowsByLink {
    /// The rows of all links, with a row once for each time that it has the link.
    rows: Vec<u32>,
    /// For each compared node, the range in `rows` of each link. The first range has all links that
    /// occur once, and the others are sorted by their length.
    nodes: Vec<Vec<Range<usize>>>,
}

impl RowsByLink {
    pub fn new(table: &GameLinkTable) -> Self {
        let mut next = vec![0; table.total.len()];
        let mut end = 0;
        let nodes = Vec::from_iter(table.links_by_node().map(|links| {
            let mut links = Vec::from_iter(links);
            links[1..].sort_by_key(|&link| table.total[link]);
            Vec::from_iter(links.into_iter().map(|link| {
                next[link] = end;
                end += table.total[link] as usize;
                next[link]..end
            }))
        }));

        let mut rows = vec![0; end];
        for (row, links) in (0..).zip(&table.rows) {
            for &link in links {
                rows[next[link as usize]] = row;
                next[link as usize] += 1;
            }
        }
        Self { rows, nodes }
    }

    /// Returns each split's Jensen-Shannon divergence in bits, averaged over the nodes with links
    /// in both groups. The result is NaN if there is no such node. `splits` has each row's bits.
    pub fn divergences(&self, splits: &[SplitBits]) -> PerSplit<f64> {
        pulp::Arch::new().dispatch(DivergenceTask { links: self, splits })
    }
}

/// The work of [`RowsByLink::divergences`], which is compiled for each SIMD instruction set.
struct DivergenceTask<'a> {
    links: &'a RowsByLink,
    splits: &'a [SplitBits],
}

impl pulp::WithSimd for DivergenceTask<'_> {
    type Output = PerSplit<f64>;

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) -> PerSplit<f64> {
        let (mut sums, mut weights) = ([0.0; SPLITS], [0.0; SPLITS]);
        let mut counts = Vec::new();
        for links in &self.links.nodes {
            counts.clear();
            for link in links {
                counts.push(count_in_group_a(&self.links.rows[link.clone()], self.splits));
            }
            let node = NodeSplitCounts::new(links, &counts);
            let overlaps = node.overlaps();
            for split in 0..SPLITS {
                if node.in_a[split] > 0.0 && node.in_a[split] < node.total {
                    sums[split] += node.total * (1.0 - overlaps[split] / 2.0);
                    weights[split] += node.total;
                }
            }
        }
        from_fn(|split| sums[split] / weights[split])
    }
}

/// Counts the `rows` that each split puts in group A.
#[inline(always)]
fn count_in_group_a(rows: &[u32], splits: &[SplitBits]) -> PerSplit<u32> {
    const LOWEST_BITS: u64 = u64::from_le_bytes([1; 8]);
    let mut counts = [0; SPLITS];
    for rows in rows.chunks(u8::MAX.into()) {
        // Each byte counts one bit. `bit_of` places the bits so that byte k belongs to split k.
        let mut words = [0u64; 8];
        for &row in rows {
            let bits = splits[row as usize];
            for (shift, word) in words.iter_mut().enumerate() {
                *word += bits >> shift & LOWEST_BITS;
            }
        }
        let mut bytes = [[0; 8]; 8];
        for (bytes, word) in bytes.iter_mut().zip(words) {
            *bytes = word.to_le_bytes();
        }
        for (count, &byte) in counts.iter_mut().zip(bytes.as_flattened()) {
            *count += u32::from(byte);
        }
    }
    counts
}

/// Returns the bit that stands for a split.
pub fn bit_of(split: usize) -> SplitBits {
    1 << (split % 8 * 8 + split / 8)
}

/// The counts of one node's links in group A of each split.
struct NodeSplitCounts<'a> {
    links: &'a [Range<usize>],
    counts: &'a [PerSplit<u32>],
    /// The number of the node's links in group A, and in both groups together.
    in_a: PerSplit<f64>,
    total: f64,
}

impl<'a> NodeSplitCounts<'a> {
    #[inline(always)]
    fn new(links: &'a [Range<usize>], counts: &'a [PerSplit<u32>]) -> Self {
        let mut in_a = [0; SPLITS];
        for counts in counts {
            for split in 0..SPLITS {
                in_a[split] += counts[split];
            }
        }
        let total = links[links.len() - 1].end - links[0].start;
        Self { links, counts, in_a: in_a.map(f64::from), total: total as f64 }
    }

    /// Returns the sum over links of `(p + q) log2 (p + q) - p log2 p - q log2 q`, where p and q
    /// are a link's shares in the two groups. The divergence is 1 minus half of this sum.
    #[inline(always)]
    fn overlaps(&self) -> PerSplit<f64> {
        let per_link_in_a = self.in_a.map(f64::recip);
        let per_link_in_b = self.in_a.map(|in_a| (self.total - in_a).recip());
        let mut overlaps = [0.0; SPLITS];
        let mut counts = &self.counts[1..];
        for links in self.links[1..].chunk_by(|a, b| a.len() == b.len()) {
            let (total, own) = (links[0].len() as u32, &counts[..links.len()]);
            counts = &counts[links.len()..];
            // Many rare links share the few ways in which they can be divided between the groups.
            let is_tallied = own.len() >= total as usize;
            for index in 0..own.len().min(total as usize - 1) {
                let (in_a, repeats) = match is_tallied {
                    true => ([index as u32 + 1; SPLITS], tally(own, index as u32 + 1)),
                    false => (own[index], [1; SPLITS]),
                };
                for split in 0..SPLITS {
                    let p = f64::from(in_a[split]) * per_link_in_a[split];
                    let q = f64::from(total - in_a[split]) * per_link_in_b[split];
                    let overlap = times_log2(p + q) - times_log2(p) - times_log2(q);
                    overlaps[split] += f64::from(repeats[split]) * overlap;
                }
            }
        }
        overlaps
    }
}

/// Counts in each split the links that have exactly this count.
#[inline(always)]
fn tally(links: &[PerSplit<u32>], count: u32) -> PerSplit<u32> {
    let mut tallies = [0; SPLITS];
    for counts in links {
        for split in 0..SPLITS {
            tallies[split] += u32::from(counts[split] == count);
        }
    }
    tallies
}

/// Returns `x log2 x`, or 0 for 0. Unlike `f64::log2`, this has no branch or call, and vectorises.
#[inline(always)]
fn times_log2(x: f64) -> f64 {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    // Here `x` is `mantissa * 2^exponent`, with a mantissa within a factor of sqrt(2) from 1.
    let shifted = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits());
    let exponent = (shifted >> 32) as i32 >> (FRACTION_BITS - 32);
    let mantissa = f64::from_bits(shifted % (1 << FRACTION_BITS) + FRAC_1_SQRT_2.to_bits());

    // The logarithm is twice the inverse hyperbolic tangent of this ratio, whose series is short.
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let mut series = 0.0;
    for power in [19.0, 17.0, 15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * (ratio * ratio) + 2.0 * LOG2_E / power;
    }
    x * (f64::from(exponent) + ratio * series)
}

#[cfg(test)]
mod tests {
    use moveweave_numerics::random::generator;
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_logarithm_is_that_of_the_standard_library() {
        assert_eq!([times_log2(0.0), times_log2(1.0), times_log2(2.0)], [0.0, 0.0, 2.0]);
        for x in (0..20_000).map(|step| 2.0 * 0.9987f64.powi(step)) {
            assert!((times_log2(x) / x - x.log2()).abs() <= 1e-15 * x.log2().abs(), "{x}");
        }
    }

    #[test]
    fn every_split_has_the_divergence_of_the_textbook() {
        let mut rng = generator(0, 0);
        let mut link = || (rng.random_range(0..3), (rng.random::<f64>().powi(6) * 900.0) as u32);
        let mut games = Vec::from_iter((0..400).map(|_| Vec::from_iter((0..9).map(|_| link()))));
        // The last node has links in only one group in half of the splits.
        games[0].push((3, 0));
        games[1].push((3, 0));
        let splits = Vec::from_iter(games.iter().map(|_| rng.random()));
        let found = RowsByLink::new(&GameLinkTable::of_links(4, &games)).divergences(&splits);

        for (split, found) in found.into_iter().enumerate() {
            let mut counts = [[[0.0f64; 900]; 2]; 4];
            for (links, bits) in games.iter().zip(&splits) {
                for &(source, target) in links {
                    let group = usize::from(bits & bit_of(split) == 0);
                    counts[source as usize][group][target as usize] += 1.0;
                }
            }
            let (mut sum, mut weight) = (0.0, 0.0);
            for [a, b] in counts {
                let [in_a, in_b] = [a, b].map(|counts| counts.iter().sum::<f64>());
                if in_a > 0.0 && in_b > 0.0 {
                    let term =
                        |p: f64, q: f64| if p > 0.0 { p * (2.0 * p / (p + q)).log2() } else { 0.0 };
                    let shares = a.iter().zip(b).map(|(a, b)| (a / in_a, b / in_b));
                    let both: f64 = shares.map(|(p, q)| term(p, q) + term(q, p)).sum();
                    sum += (in_a + in_b) * both / 2.0;
                    weight += in_a + in_b;
                }
            }
            assert!((found - sum / weight).abs() < 1e-13, "split {split}");
        }
    }
}
