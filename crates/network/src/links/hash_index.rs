//! Finds the counts of many links with about one cache miss each, where a search takes a dozen.

use moveweave_numerics::prefetch;
use rayon::prelude::*;

use super::LinkCounts;
use crate::Node;

/// A small hash table for the links of each source, with twice as many slots as links.
pub struct LinkHashIndex<'a> {
    links: &'a LinkCounts,
    slots: Vec<LinkSlot>,
}

/// A link's target and count. An empty slot has the count 0. The count `u32::MAX` means that the
/// true count must be looked up in the links.
#[derive(Clone, Copy, Default)]
struct LinkSlot {
    target: Node,
    count: u32,
}

impl<'a> LinkHashIndex<'a> {
    pub fn of(links: &'a LinkCounts) -> Self {
        let mut slots = vec![LinkSlot::default(); 2 * links.distinct()];
        let mut rest = slots.as_mut_slice();
        let tables = (0..links.nodes() as Node)
            .map_while(|source| Some((source, rest.split_off_mut(..2 * links.row(source).len())?)));
        Vec::from_iter(tables).into_par_iter().for_each(|(source, table)| {
            for (target, count) in links.from(source).filter(|&(_, count)| count > 0) {
                let count = count.try_into().unwrap_or(u32::MAX);
                table[slot_of(table, target)] = LinkSlot { target, count };
            }
        });
        Self { links, slots }
    }

    /// Returns the count of each `(source, target)`.
    pub fn count_each(&self, links: &[(Node, Node)]) -> Vec<u64> {
        let tables = Vec::from_iter(links.iter().map(|&(source, target)| {
            let row = self.links.row(source);
            let table = &self.slots[2 * row.start..2 * row.end];
            prefetch(table.as_ptr().wrapping_add(first_slot(table, target)));
            table
        }));
        let count = |(table, &(source, target)): (&[LinkSlot], &(Node, Node))| match table {
            [] => 0,
            _ => match table[slot_of(table, target)].count {
                u32::MAX => self.links.count(source, target),
                count => count.into(),
            },
        };
        tables.into_iter().zip(links).map(count).collect()
    }
}

#[inline]
fn first_slot(table: &[LinkSlot], target: Node) -> usize {
    ((u64::from(target.wrapping_mul(0x9e37_79b9)) * table.len() as u64) >> 32) as usize
}

/// Returns the slot that has this target, or else the empty slot where it belongs.
#[inline]
fn slot_of(table: &[LinkSlot], target: Node) -> usize {
    let mut slot = first_slot(table, target);
    while table[slot].count > 0 && table[slot].target != target {
        slot = if slot + 1 == table.len() { 0 } else { slot + 1 };
    }
    slot
}

#[test]
fn the_index_counts_as_a_search_does() {
    let pairs = Vec::from_iter((0..130).flat_map(|from| (0..130).map(move |to| (from, to))));
    let linked = pairs.iter().filter(|&&(from, to)| from != 5 && (from * 31 + to * to) % 7 < 2);
    let counts = (1..).zip(linked).map(|(count, &(from, to))| (from, to, count * count * count));
    let links = LinkCounts::from_counts(130, counts.collect());
    let searched = Vec::from_iter(pairs.iter().map(|&(from, to)| links.count(from, to)));
    assert!(searched.iter().any(|&count| count > u32::MAX.into()));
    assert_eq!(LinkHashIndex::of(&links).count_each(&pairs), searched);
}
