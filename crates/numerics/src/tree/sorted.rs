//! A prefix tree stored as its games in sorted order, so memory grows with games and not vertices.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::index_set::IndexSet;
use crate::Histogram;

/// A vertex of a prefix tree: the range of sorted games that share their first `depth` tokens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PrefixTreeVertex {
    pub depth: usize,
    pub indices: Range<usize>,
}

impl PrefixTreeVertex {
    pub fn games(&self) -> usize {
        self.indices.len()
    }
}

/// A prefix tree, stored as the sorted order of its games without their tokens.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct PrefixTree {
    /// The ids of the games in sorted order. Equal games keep their original order.
    pub order: Vec<u32>,
    /// The number of leading tokens that each sorted game shares with the previous one.
    shared: Vec<u32>,
    pub(super) lengths: Vec<u32>,
    /// For a shard of a larger tree, the depth down to which each game's vertices count elsewhere.
    #[serde(skip)]
    excluded_depths: Option<Arc<[u32]>>,
}

impl PrefixTree {
    pub fn new<T: Ord + Sync>(games: &[&[T]]) -> Self {
        let mut sorted: Vec<(&[T], u32)> = games.iter().copied().zip(0..).collect();
        sorted.par_sort_unstable();
        let with_previous = |index: usize| {
            index.checked_sub(1).map_or(0, |previous| {
                sorted[previous].0.iter().zip(sorted[index].0).take_while(|(a, b)| a == b).count()
            })
        };
        let shared =
            (0..sorted.len()).into_par_iter().map(|index| with_previous(index) as u32).collect();
        let (order, lengths) =
            sorted.iter().map(|&(tokens, game)| (game, tokens.len() as u32)).unzip();
        Self { order, shared, lengths, excluded_depths: None }
    }

    pub fn with_capacity(games: usize) -> Self {
        let [order, shared, lengths] = [(); 3].map(|()| Vec::with_capacity(games));
        Self { order, shared, lengths, excluded_depths: None }
    }

    /// Appends games that sort after all of these. The two games at the join share `shared` tokens.
    pub fn append(&mut self, later: &Self, shared: usize) {
        self.order.extend_from_slice(&later.order);
        self.lengths.extend_from_slice(&later.lengths);
        self.shared.extend(later.shared.first().map(|_| shared as u32));
        self.shared.extend(later.shared.iter().skip(1));
    }

    /// Excludes each game's vertices down to its entry in `depths` from all statistics. Those
    /// vertices must be shared with other games, in this shard or in another.
    #[must_use]
    pub fn without_heavy_vertices(self, depths: Arc<[u32]>) -> Self {
        Self { excluded_depths: Some(depths), ..self }
    }

    fn excluded_depth(&self, index: usize) -> Option<usize> {
        Some(self.excluded_depths.as_ref()?[*self.order.get(index)? as usize] as usize)
    }

    /// Returns the tree of the games that `keep` accepts, without sorting again.
    pub fn subset(&self, keep: impl Fn(u32) -> bool) -> Self {
        self.subset_at(&IndexSet::of(self.order.iter().map(|&game| keep(game))))
    }

    /// Returns the tree of the games that have these indices in sorted order.
    pub(crate) fn subset_at(&self, indices: &IndexSet) -> Self {
        let mut subset = Self {
            excluded_depths: self.excluded_depths.clone(),
            ..Self::with_capacity(indices.len())
        };
        let mut shared = 0;
        for (index, &game) in self.order.iter().enumerate() {
            shared = shared.min(self.shared[index]);
            if indices.rank(index as u32).is_some() {
                subset.order.push(game);
                subset.lengths.push(self.lengths[index]);
                subset.shared.push(std::mem::replace(&mut shared, u32::MAX));
            }
        }
        subset
    }

    /// Returns the index in sorted order of each of `games`, which must be all games of the tree.
    pub(crate) fn sorted_indices(&self, games: &[u32]) -> Vec<u32> {
        let mut indices = vec![0; games.iter().max().map_or(0, |&last| last as usize + 1)];
        (0..).zip(&self.order).for_each(|(index, &game)| indices[game as usize] = index);
        games.iter().map(|&game| indices[game as usize]).collect()
    }

    pub fn root(&self) -> PrefixTreeVertex {
        PrefixTreeVertex { depth: 0, indices: 0..self.order.len() }
    }

    /// Returns the length of the longest game.
    pub fn height(&self) -> usize {
        self.lengths.iter().max().map_or(0, |&length| length as usize)
    }

    pub fn games_of(&self, vertex: &PrefixTreeVertex) -> &[u32] {
        &self.order[vertex.indices.clone()]
    }

    /// Returns the index from 0 of each game's vertex at `depth`, or `None` if the game is shorter.
    #[inline]
    pub(crate) fn numbered_vertices(
        &self,
        indices: Range<usize>,
        depth: usize,
    ) -> impl Iterator<Item = Option<u32>> {
        let mut vertices = 0;
        let games = self.shared[indices.clone()].iter().zip(&self.lengths[indices]);
        games.map(move |(&shared, &length)| {
            let reaches = length as usize >= depth;
            vertices += u32::from(reaches & ((vertices == 0) | ((shared as usize) < depth)));
            reaches.then(|| vertices - 1)
        })
    }

    /// Returns a vertex's children in token order. `token` returns a game's token at a depth.
    pub fn children<T: Copy + Eq>(
        &self,
        vertex: &PrefixTreeVertex,
        token: impl Fn(u32, usize) -> Option<T>,
    ) -> impl Iterator<Item = (T, PrefixTreeVertex)> {
        let depth = vertex.depth;
        let end = vertex.indices.end;
        let mut start = vertex.indices.start
            + self.games_of(vertex).partition_point(|&game| token(game, depth).is_none());
        std::iter::from_fn(move || {
            let rest = &self.order[start..end];
            let first = token(*rest.first()?, depth)?;
            let indices =
                start..start + rest.partition_point(|&game| token(game, depth) == Some(first));
            start = indices.end;
            Some((first, PrefixTreeVertex { depth: depth + 1, indices }))
        })
    }

    /// Calls `visit` with each vertex down to `depth` that two or more games share, and with the
    /// sizes of its children. Children come first. The root is always visited, except in a shard.
    pub fn for_each_shared(&self, depth: usize, mut visit: impl FnMut(PrefixTreeVertex, &[u32])) {
        // `open` holds the start of each unfinished vertex, in the sorted games and in `sizes`.
        let mut open = vec![(0, 0)];
        let mut sizes = Vec::new();
        for index in 0..self.order.len() {
            let with_next =
                self.shared.get(index + 1).map_or(0, |&shared| (shared as usize).min(depth));
            open.resize(open.len().max(with_next + 1), (index, sizes.len()));
            if self.lengths[index] as usize >= open.len() && open.len() <= depth {
                sizes.push(1);
            }
            while open.len() > with_next + 1
                && let Some((start, first_child)) = open.pop()
            {
                if self.excluded_depth(start) < Some(open.len()) {
                    let vertex = PrefixTreeVertex { depth: open.len(), indices: start..index + 1 };
                    visit(vertex, &sizes[first_child..]);
                }
                sizes.truncate(first_child);
                sizes.push((index + 1 - start) as u32);
            }
        }
        if self.excluded_depths.is_none() {
            visit(self.root(), &sizes);
        }
    }

    /// Returns, for each sorted game, the depth of its deepest shared vertex and the game's length.
    pub fn shared_depths(&self) -> impl Iterator<Item = (usize, usize)> {
        let shared = |index: usize| self.shared.get(index).copied().unwrap_or(0);
        (0..self.order.len()).map(move |index| {
            let here = shared(index).max(shared(index + 1)) as usize;
            (here.max(self.excluded_depth(index).unwrap_or(0)), self.lengths[index] as usize)
        })
    }

    /// Returns a histogram of the number of games per vertex for each depth from 1 to `depth`.
    pub fn popularity(&self, depth: usize) -> Vec<Histogram> {
        let mut levels = vec![Histogram::default(); depth + 1];
        self.for_each_shared(depth, |vertex, _| levels[vertex.depth].add(vertex.games() as u64, 1));
        let mut change = vec![0i64; depth + 1];
        for (shared, length) in self.shared_depths() {
            change[shared.min(depth)] += 1;
            change[length.min(depth)] -= 1;
        }
        let mut alone = 0;
        for (level, change) in levels[1..].iter_mut().zip(change) {
            alone += change;
            level.add(1, alone as u64);
        }
        levels.split_off(1)
    }
}
