//! The games' links as small numbers, traced once, so that any split of them is only additions.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameStore;
use rayon::prelude::*;

use super::Group;
use crate::{Node, Trace};

/// A game as one group sees it.
pub struct Unit {
    pub nodes: Vec<Node>,
    /// Its links from compared nodes, as places in [`Pool::links`].
    pub links: Vec<u32>,
}

pub struct Pool {
    pub units: Vec<Unit>,
    /// Source and target, grouped by compared node. The links that occur once, which are most, share
    /// their node's first place and have no target: whatever the split, each is in one group only.
    pub links: Vec<(Node, Option<Node>)>,
    /// Where each compared node's links start.
    starts: Vec<usize>,
    total: Vec<u32>,
}

impl Pool {
    pub fn new(
        store: &GameStore,
        groups: &[Group],
        top: &[Node],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut ranks = vec![None; groups[0].definition.pattern.catalogue().size()];
        top.iter().zip(0u32..).for_each(|(&node, rank)| ranks[node as usize] = Some(rank));
        let games: Vec<_> = groups
            .iter()
            .flat_map(|group| group.games.iter().map(move |&game| (group, game)))
            .collect();
        let follow = |trace: &mut Trace, (group, game): (&Group, u32)| {
            progress.check()?;
            trace.follow_stored(&group.definition, store, game);
            let links: Vec<(u32, Node)> = trace
                .node_links()
                .filter_map(|(source, target)| Some((ranks[source as usize]?, target)))
                .collect();
            Ok((trace.counted_nodes().collect::<Vec<_>>(), links))
        };
        let traced: Vec<_> = games
            .into_par_iter()
            .map_init(Trace::default, follow)
            .collect::<Result<_, Cancelled>>()?;
        let mut all: Vec<(u32, Node)> =
            traced.iter().flat_map(|unit| unit.1.iter().copied()).collect();
        all.par_sort_unstable();
        let repeated = all
            .chunk_by(|a, b| a == b)
            .filter(|run| run.len() > 1)
            .map(|run| (run[0].0, Some(run[0].1)));
        let mut keys: Vec<_> =
            (0..top.len() as u32).map(|rank| (rank, None)).chain(repeated).collect();
        keys.sort_unstable();
        let starts: Vec<usize> =
            (0..=top.len() as u32).map(|rank| keys.partition_point(|key| key.0 < rank)).collect();
        let place = |(rank, target): (u32, Node)| {
            let (start, end) = (starts[rank as usize], starts[rank as usize + 1]);
            (start + keys[start..end].binary_search(&(rank, Some(target))).unwrap_or(0)) as u32
        };
        let units = traced
            .into_par_iter()
            .map(|(nodes, links)| Unit { nodes, links: links.into_iter().map(place).collect() })
            .collect();
        let mut pool = Self {
            units,
            links: keys.iter().map(|&(rank, target)| (top[rank as usize], target)).collect(),
            starts,
            total: Vec::new(),
        };
        pool.total = pool.count(&(0..pool.units.len()).collect::<Vec<_>>());
        Ok(pool)
    }

    pub fn count(&self, units: &[usize]) -> Vec<u32> {
        let mut counts = vec![0; self.links.len()];
        units.iter().for_each(|&unit| {
            self.units[unit].links.iter().for_each(|&link| counts[link as usize] += 1)
        });
        counts
    }

    /// The counts of these units, and of all the others.
    pub fn split(&self, first: &[usize]) -> [Vec<u32>; 2] {
        let counts = self.count(first);
        let rest = self.total.iter().zip(&counts).map(|(total, count)| total - count).collect();
        [counts, rest]
    }

    fn by_node<'a>(
        &'a self,
        [a, b]: &'a [Vec<u32>; 2],
    ) -> impl Iterator<Item = (&'a [u32], &'a [u32])> {
        self.starts.windows(2).map(|range| (&a[range[0]..range[1]], &b[range[0]..range[1]]))
    }

    /// Each node's r, if it has links in the first group.
    pub fn r(&self, counts: &[Vec<u32>; 2]) -> Vec<Option<f64>> {
        let r = |(a, b): (&[u32], &[u32])| {
            let apart =
                a[0] + b[0] + a[1..].iter().zip(&b[1..]).map(|(a, b)| a.abs_diff(*b)).sum::<u32>();
            Some(f64::from(apart) / f64::from(a.iter().sum::<u32>())).filter(|r| r.is_finite())
        };
        self.by_node(counts).map(r).collect()
    }

    /// The Jensen-Shannon divergence in bits, averaged over the nodes with links in both groups.
    pub fn divergence(&self, counts: &[Vec<u32>; 2]) -> f64 {
        let (mut sum, mut weight) = (0.0, 0.0);
        for (a, b) in self.by_node(counts) {
            let [in_a, in_b] = [a, b].map(|counts| f64::from(counts.iter().sum::<u32>()));
            if in_a > 0.0 && in_b > 0.0 {
                // It is 1 bit for groups with nothing in common, and each shared link takes some off.
                let shared = a[1..]
                    .iter()
                    .zip(&b[1..])
                    .filter(|&(&a, &b)| a > 0 && b > 0)
                    .map(|(&a, &b)| (f64::from(a) / in_a, f64::from(b) / in_b));
                let overlap: f64 =
                    shared.map(|(p, q)| p * (1.0 + q / p).log2() + q * (1.0 + p / q).log2()).sum();
                sum += (in_a + in_b) * (1.0 - overlap / 2.0);
                weight += in_a + in_b;
            }
        }
        sum / weight
    }
}
