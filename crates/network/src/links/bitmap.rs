//! Finds the links of a small catalogue without searching their rows.

use super::LinkCounts;
use crate::Node;

/// The most nodes of a bitmap, which then takes 16 MB. The 7,544 moves of chess fit.
const MOST_NODES: usize = 8192;
const TARGETS_A_BLOCK: usize = u64::BITS as usize;

/// An index of links, with a bit for each pair of nodes that says whether they are linked.
pub struct LinkBitmap<'a> {
    links: &'a LinkCounts,
    blocks_a_source: usize,
    blocks: Vec<LinkBitmapBlock>,
}

/// The links from one source to 64 consecutive targets.
#[derive(Clone, Copy, Default)]
struct LinkBitmapBlock {
    bits: u64,
    /// The index of the block's first link among all links.
    start: usize,
}

impl<'a> LinkBitmap<'a> {
    /// Builds the bitmap, or returns `None` if the catalogue is too large.
    pub fn of(links: &'a LinkCounts) -> Option<Self> {
        let nodes = Some(links.nodes()).filter(|&nodes| nodes <= MOST_NODES)?;
        let blocks_a_source = nodes.div_ceil(TARGETS_A_BLOCK);
        let blocks = vec![LinkBitmapBlock::default(); nodes * blocks_a_source];
        let mut bitmap = Self { links, blocks_a_source, blocks };
        for (index, link) in links.iter().enumerate() {
            let (block, bit) = bitmap.locate(link.source, link.target);
            let block = &mut bitmap.blocks[block];
            if block.bits == 0 {
                block.start = index;
            }
            block.bits |= bit;
        }
        Some(bitmap)
    }

    /// Returns the count of each link, like [`LinkCounts::count_each`].
    pub fn count_each(&self, links: &[(Node, Node)]) -> Vec<u64> {
        let indices = Vec::from_iter(links.iter().map(|&(source, target)| {
            let (block, bit) = self.locate(source, target);
            let LinkBitmapBlock { bits, start } = self.blocks[block];
            (bits & bit != 0).then_some(start + (bits & (bit - 1)).count_ones() as usize)
        }));
        // Reading the counts in a separate loop lets the cache misses overlap.
        indices.into_iter().map(|index| index.map_or(0, |index| self.links.counts[index])).collect()
    }

    fn locate(&self, source: Node, target: Node) -> (usize, u64) {
        let [source, target] = [source, target].map(|node| node as usize);
        (source * self.blocks_a_source + target / TARGETS_A_BLOCK, 1 << (target % TARGETS_A_BLOCK))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bitmap_counts_as_a_search_does() {
        let pairs = Vec::from_iter((0..130).flat_map(|from| (0..130).map(move |to| (from, to))));
        let linked = pairs.iter().filter(|(from, to)| (from * 31 + to * to) % 7 < 2);
        let counts = (1..).zip(linked).map(|(count, &(from, to))| (from, to, count));
        let links = LinkCounts::from_counts(130, counts.collect());
        assert_eq!(LinkBitmap::of(&links).unwrap().count_each(&pairs), links.count_each(&pairs));
    }
}
