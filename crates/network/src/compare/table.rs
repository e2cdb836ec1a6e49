//! Traces each game's links once, so that counting any split of the games takes only additions.

use std::ops::Range;

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use rayon::prelude::*;

use super::ComparedGameGroup;
use crate::{GameNodesAndLinks, Node};

/// A game's links from compared nodes, as indices into [`GameLinkTable::targets`].
type GameLinks = Vec<u32>;

/// The links of each compared game, numbered so that any subset of the games is quick to count.
pub struct GameLinkTable {
    /// The games of one group after those of the other. A game in both groups has two rows.
    pub rows: Vec<GameLinks>,
    /// The targets of the links, grouped by source. Each source's first entry is `None`, and stands
    /// for all its links that occur once, which are most links. Those links can share an entry
    /// because each of them is in only one group, whatever the split.
    targets: Vec<Option<Node>>,
    /// The offset of each compared node's links in `targets`, followed by the total length.
    starts: Vec<usize>,
    /// The count of each link in all rows.
    pub total: Vec<u32>,
}

/// The count of each link of a [`GameLinkTable`] in each of two groups.
pub struct TwoGroupLinkCounts {
    pub a: Vec<u32>,
    pub b: Vec<u32>,
}

/// The statistic r of each compared node, or `None` for a node without links in group A.
pub type NodeDistances = Vec<Option<f64>>;

impl GameLinkTable {
    /// Traces the games of the groups, and keeps their links from the compared nodes in `top`.
    pub fn new(
        selection: &Selection,
        groups: &[ComparedGameGroup],
        top: &[Node],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Ok(Self::of_traced_games(top.len(), trace_games(selection, groups, top, progress)?))
    }

    /// Returns the table of games that are given as the source's rank and the target of each link.
    #[cfg(test)]
    pub fn of_links(nodes: usize, games: &[Vec<(u32, Node)>]) -> Self {
        let link = |&(source_rank, target): &_| LinkFromComparedNode { source_rank, target };
        Self::of_traced_games(nodes, games.iter().map(|it| it.iter().map(link).collect()).collect())
    }

    fn of_traced_games(nodes: usize, games: Vec<TracedGame>) -> Self {
        let mut table = Self::without_rows(nodes, &games);
        let to_row = |game: TracedGame| game.into_iter().map(|link| table.index_of(link)).collect();
        table.rows = games.into_par_iter().map(to_row).collect();
        table.total = table.count(&Vec::from_iter(0..table.rows.len()));
        table
    }

    /// Returns a table that has an index for each link of these games, but no rows yet.
    fn without_rows(nodes: usize, games: &[TracedGame]) -> Self {
        let mut all: Vec<_> = games.iter().flatten().copied().collect();
        all.par_sort_unstable_by_key(|it| u64::from(it.source_rank) << 32 | u64::from(it.target));
        let runs = all.chunk_by(|a, b| a == b);
        let mut repeated = runs.filter(|run| run.len() > 1).map(|run| run[0]).peekable();

        let mut targets = Vec::new();
        let mut starts = vec![0];
        for rank in 0..nodes as u32 {
            targets.push(None);
            while let Some(link) = repeated.next_if(|link| link.source_rank == rank) {
                targets.push(Some(link.target));
            }
            starts.push(targets.len());
        }
        Self { rows: Vec::new(), targets, starts, total: Vec::new() }
    }

    fn index_of(&self, link: LinkFromComparedNode) -> u32 {
        let rank = link.source_rank as usize;
        let start = self.starts[rank];
        let of_source = &self.targets[start..self.starts[rank + 1]];

        let found = of_source.binary_search(&Some(link.target));
        (start + found.unwrap_or(0)) as u32
    }

    /// Returns the count of each link in these rows.
    pub fn count(&self, rows: &[usize]) -> Vec<u32> {
        let mut counts = vec![0; self.targets.len()];
        for &row in rows {
            for &link in &self.rows[row] {
                counts[link as usize] += 1;
            }
        }
        counts
    }

    /// Returns the counts with these rows as group A, and all other rows as group B.
    pub fn split(&self, group_a: &[usize]) -> TwoGroupLinkCounts {
        let a = self.count(group_a);
        let b = self.total.iter().zip(&a).map(|(total, in_a)| total - in_a).collect();
        TwoGroupLinkCounts { a, b }
    }

    fn by_node<'a>(
        &'a self,
        counts: &'a TwoGroupLinkCounts,
    ) -> impl Iterator<Item = TwoGroupOutLinkCounts<'a>> {
        self.links_by_node()
            .map(|links| TwoGroupOutLinkCounts { a: &counts.a[links.clone()], b: &counts.b[links] })
    }

    /// Returns the indices of each compared node's links. The first is for those that occur once.
    pub fn links_by_node(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.iter().zip(&self.starts[1..]).map(|(&start, &end)| start..end)
    }

    pub fn r(&self, counts: &TwoGroupLinkCounts) -> NodeDistances {
        self.by_node(counts).map(|node| node.r()).collect()
    }
}

/// The part of [`TwoGroupLinkCounts`] that belongs to one compared node.
struct TwoGroupOutLinkCounts<'a> {
    a: &'a [u32],
    b: &'a [u32],
}

impl TwoGroupOutLinkCounts<'_> {
    /// Returns both groups' counts of each link that occurs more than once.
    fn repeated(&self) -> impl Iterator<Item = (u32, u32)> {
        self.a[1..].iter().zip(&self.b[1..]).map(|(&a, &b)| (a, b))
    }

    fn r(&self) -> Option<f64> {
        let in_a = sum_of(self.a);
        let single = self.a[0] + self.b[0];
        let unmatched: u32 = self.repeated().map(|(a, b)| a.abs_diff(b)).sum();
        (in_a > 0.0).then(|| f64::from(single + unmatched) / in_a)
    }
}

fn sum_of(counts: &[u32]) -> f64 {
    f64::from(counts.iter().sum::<u32>())
}

/// A game's links from compared nodes, before they have been numbered.
type TracedGame = Vec<LinkFromComparedNode>;

#[derive(Clone, Copy, PartialEq, Eq)]
struct LinkFromComparedNode {
    /// The index of the source among the compared nodes.
    source_rank: u32,
    target: Node,
}

fn trace_games(
    selection: &Selection,
    groups: &[ComparedGameGroup],
    top: &[Node],
    progress: &Progress,
) -> Result<Vec<TracedGame>, Cancelled> {
    let mut ranks = vec![None; groups[0].definition.catalogue().size()];
    for (rank, &node) in (0..).zip(top) {
        ranks[node as usize] = Some(rank);
    }

    let mut games = Vec::new();
    for group in groups {
        games.extend(group.games.iter().map(|&game| (&group.definition, game)));
    }

    let traced =
        games.into_par_iter().map_init(GameNodesAndLinks::default, |trace, (definition, game)| {
            progress.check()?;
            trace.trace_stored(definition, selection, game);
            let links = trace.node_links().filter_map(|(source, target)| {
                Some(LinkFromComparedNode { source_rank: ranks[source as usize]?, target })
            });
            Ok(links.collect())
        });
    traced.collect()
}
