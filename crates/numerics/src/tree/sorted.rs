//! A tree as its games in sorted order: memory for each game, none for a vertex.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::Histogram;

pub trait Token: Copy + Ord + Hash + Send + Sync {}
impl<T: Copy + Ord + Hash + Send + Sync> Token for T {}

/// A vertex: the run of sorted games that share their first `depth` tokens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TreeVertex {
    pub depth: usize,
    pub places: Range<usize>,
}

impl TreeVertex {
    pub fn games(&self) -> usize {
        self.places.len()
    }
}

/// The order of some games. Methods that need their tokens take the same `games` again.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Tree {
    /// The game at each place. Equal games keep their order.
    pub order: Vec<u32>,
    /// How many tokens each place shares with the one before.
    shared: Vec<u32>,
    lengths: Vec<u32>,
    /// For a part of a larger tree: down to what depth each game's vertices are counted elsewhere.
    #[serde(skip)]
    trunk_depths: Option<Arc<[u32]>>,
}

impl Tree {
    pub fn new<T: Token>(games: &[&[T]]) -> Self {
        let mut sorted: Vec<(&[T], u32)> = games.iter().copied().zip(0..).collect();
        sorted.par_sort_unstable();
        let with_previous = |place: usize| {
            place.checked_sub(1).map_or(0, |previous| {
                sorted[previous].0.iter().zip(sorted[place].0).take_while(|(a, b)| a == b).count()
            })
        };
        let shared =
            (0..sorted.len()).into_par_iter().map(|place| with_previous(place) as u32).collect();
        let (order, lengths) =
            sorted.iter().map(|&(tokens, game)| (game, tokens.len() as u32)).unzip();
        Self { order, shared, lengths, trunk_depths: None }
    }

    pub fn with_capacity(games: usize) -> Self {
        let [order, shared, lengths] = [(); 3].map(|()| Vec::with_capacity(games));
        Self { order, shared, lengths, trunk_depths: None }
    }

    /// Adds games that sort after these, the first of which shares so many tokens with our last.
    pub fn append(&mut self, later: &Self, shared: usize) {
        self.order.extend_from_slice(&later.order);
        self.lengths.extend_from_slice(&later.lengths);
        self.shared.extend(later.shared.first().map(|_| shared as u32));
        self.shared.extend(later.shared.iter().skip(1));
    }

    /// Leaves each game's vertices down to its depth here out of all statistics. They must be ones
    /// that other games share, here or elsewhere.
    #[must_use]
    pub fn without_trunk(self, depths: Arc<[u32]>) -> Self {
        Self { trunk_depths: Some(depths), ..self }
    }

    fn trunk_depth(&self, place: usize) -> Option<usize> {
        Some(self.trunk_depths.as_ref()?[*self.order.get(place)? as usize] as usize)
    }

    /// The tree of some of the games, without sorting again.
    pub fn subset(&self, keep: impl Fn(u32) -> bool) -> Self {
        let mut subset = Self {
            trunk_depths: self.trunk_depths.clone(),
            ..Self::with_capacity(self.order.len())
        };
        let mut shared = 0;
        for (place, &game) in self.order.iter().enumerate() {
            shared = shared.min(self.shared[place]);
            if keep(game) {
                subset.order.push(game);
                subset.lengths.push(self.lengths[place]);
                subset.shared.push(std::mem::replace(&mut shared, u32::MAX));
            }
        }
        subset
    }

    pub fn root(&self) -> TreeVertex {
        TreeVertex { depth: 0, places: 0..self.order.len() }
    }

    /// The length of the longest game.
    pub fn height(&self) -> usize {
        self.lengths.iter().max().map_or(0, |&length| length as usize)
    }

    pub fn games_of(&self, branch: &TreeVertex) -> &[u32] {
        &self.order[branch.places.clone()]
    }

    pub(crate) fn length_at(&self, place: u32) -> u32 {
        self.lengths[place as usize]
    }

    /// For each of these places, the number from 0 of its vertex at `depth`, if it has one.
    #[inline]
    pub(crate) fn numbered_vertices(
        &self,
        places: Range<usize>,
        depth: usize,
    ) -> impl Iterator<Item = Option<u32>> {
        let mut vertices = 0;
        self.shared[places.clone()].iter().zip(&self.lengths[places]).map(
            move |(&shared, &length)| {
                let reaches = length as usize >= depth;
                vertices += u32::from(reaches & ((vertices == 0) | ((shared as usize) < depth)));
                reaches.then(|| vertices - 1)
            },
        )
    }

    /// A vertex's children, in the order of their tokens.
    pub fn children<T: Token>(
        &self,
        branch: &TreeVertex,
        token: impl Fn(u32, usize) -> Option<T>,
    ) -> impl Iterator<Item = (T, TreeVertex)> {
        let depth = branch.depth;
        let end = branch.places.end;
        let mut start = branch.places.start
            + self.games_of(branch).partition_point(|&game| token(game, depth).is_none());
        std::iter::from_fn(move || {
            let rest = &self.order[start..end];
            let first = token(*rest.first()?, depth)?;
            let places =
                start..start + rest.partition_point(|&game| token(game, depth) == Some(first));
            start = places.end;
            Some((first, TreeVertex { depth: depth + 1, places }))
        })
    }

    /// Calls `visit` for each vertex down to `depth` that two or more games share, children first.
    /// The root of a whole tree is always visited. With each come the sizes of its children.
    pub fn for_each_shared(&self, depth: usize, mut visit: impl FnMut(TreeVertex, &[u32])) {
        // Where each open vertex starts: in the games, and in `sizes`.
        let mut open = vec![(0, 0)];
        let mut sizes = Vec::new();
        for place in 0..self.order.len() {
            let with_next =
                self.shared.get(place + 1).map_or(0, |&shared| (shared as usize).min(depth));
            open.resize(open.len().max(with_next + 1), (place, sizes.len()));
            if self.lengths[place] as usize >= open.len() && open.len() <= depth {
                sizes.push(1);
            }
            while open.len() > with_next + 1
                && let Some((start, first_child)) = open.pop()
            {
                if self.trunk_depth(start) < Some(open.len()) {
                    let branch = TreeVertex { depth: open.len(), places: start..place + 1 };
                    visit(branch, &sizes[first_child..]);
                }
                sizes.truncate(first_child);
                sizes.push((place + 1 - start) as u32);
            }
        }
        if self.trunk_depths.is_none() {
            visit(self.root(), &sizes);
        }
    }

    /// For each place, the deepest vertex that it shares with another game, and its length.
    pub fn company(&self) -> impl Iterator<Item = (usize, usize)> {
        let shared = |place: usize| self.shared.get(place).copied().unwrap_or(0);
        (0..self.order.len()).map(move |place| {
            let here = shared(place).max(shared(place + 1)) as usize;
            (here.max(self.trunk_depth(place).unwrap_or(0)), self.lengths[place] as usize)
        })
    }

    /// How many vertices have each popularity, at depths 1 to `depth`.
    pub fn popularity(&self, depth: usize) -> Vec<Histogram> {
        let mut levels = vec![Histogram::default(); depth + 1];
        self.for_each_shared(depth, |branch, _| levels[branch.depth].add(branch.games() as u64, 1));
        let mut change = vec![0i64; depth + 1];
        for (shared, length) in self.company() {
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
