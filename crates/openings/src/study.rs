//! The statistics of a finished tree, and its most played lines.

use std::cmp::Reverse;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Move, Results};
use moveweave_tree::{Law, Laws, Popularity, Shape, Tree};

use crate::Lines;
use crate::positions::Positions;

/// What a [`Study`] measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct StudyPlan {
    /// Follow the games for this many plies.
    pub depth: usize,
    /// Lines listed at each depth.
    pub top: usize,
    /// Count positions in place of sequences, for popularity and the openings.
    pub transpositions: bool,
    /// Samples for each bootstrap p-value; 0 for none.
    pub bootstrap: u32,
    pub seed: u64,
}

impl StudyPlan {
    /// The depth to measure: no deeper than the longest game.
    pub(crate) fn depth_in(&self, tree: &Tree) -> usize {
        self.depth.min(tree.height())
    }
}

/// A line, or with transpositions a position under its most played line.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Opening {
    pub moves: Vec<Move>,
    pub results: Results,
}

/// The statistics of a finished tree.
#[derive(Debug, Clone)]
pub struct Study {
    pub games: usize,
    pub laws: Laws,
    pub shape: Shape,
    pub out_degree_law: Option<Law>,
    /// By depth, and then most played first.
    pub openings: Vec<Opening>,
}

impl Study {
    /// What any sequences have: all but the openings.
    pub fn of_tree(tree: &Tree, plan: &StudyPlan, progress: &Progress) -> Result<Self, Cancelled> {
        let popularity = count_popularity(tree, u64::from, plan, progress)?;
        let shape = Shape::of(tree, plan.depth_in(tree));
        Self::fitted(tree.order.len(), popularity, shape, Vec::new(), plan, progress)
    }

    pub fn of_games(
        lines: &Lines,
        tree: &Tree,
        plan: &StudyPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        if plan.transpositions {
            return Self::of_positions(lines, tree, plan, progress);
        }

        let openings = most_played(shared_groups(tree, plan), plan.top, |group, depth| Opening {
            moves: lines.moves(group[0])[..depth].to_vec(),
            results: lines.results(group),
        });
        Ok(Self { openings, ..Self::of_tree(tree, plan, progress)? })
    }

    /// Popularity and the openings count positions. The shape is still that of the tree.
    fn of_positions(
        lines: &Lines,
        tree: &Tree,
        plan: &StudyPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let depth = plan.depth_in(tree);
        let levels = Positions::by_depth(lines, depth);

        let popularity = Popularity::count(
            |keep| levels.iter().map(|level| level.popularity(|game| keep(game.into()))).collect(),
            plan.seed,
            progress,
        )?;

        let groups = levels.iter().map(|level| level.groups().collect());
        let openings = most_played(groups, plan.top, |group, depth| Opening {
            moves: commonest_path(lines, group, depth),
            results: lines.results(group),
        });

        let shape = Shape::of(tree, depth);
        Self::fitted(tree.order.len(), popularity, shape, openings, plan, progress)
    }

    /// The deepest level that was measured.
    pub fn depth(&self) -> usize {
        self.laws.depths.len()
    }

    /// The listed openings of one depth, most played first.
    pub fn openings_at(&self, depth: usize) -> impl Iterator<Item = &Opening> {
        self.openings.iter().filter(move |opening| opening.moves.len() == depth)
    }

    /// The median depth at which a game is first alone.
    pub fn median_uniqueness(&self) -> Option<u64> {
        self.shape.uniqueness.quantile(0.5)
    }

    pub(crate) fn fitted(
        games: usize,
        popularity: Popularity,
        shape: Shape,
        openings: Vec<Opening>,
        plan: &StudyPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Ok(Self {
            games,
            laws: Laws::fit(popularity, plan.bootstrap, plan.seed, progress)?,
            out_degree_law: Law::of(&shape.out_degree, plan.bootstrap, plan.seed),
            shape,
            openings,
        })
    }
}

/// `number` gives a game's place in the whole input, which decides the samples that it is in.
pub(crate) fn count_popularity(
    tree: &Tree,
    number: impl Fn(u32) -> u64 + Sync,
    plan: &StudyPlan,
    progress: &Progress,
) -> Result<Popularity, Cancelled> {
    let depth = plan.depth_in(tree);
    Popularity::count(
        |keep| tree.subset(|game| keep(number(game))).popularity(depth),
        plan.seed,
        progress,
    )
}

/// For each depth from 1, the games of the vertices that could be listed, in the order of their
/// moves.
pub(crate) fn shared_groups<'a>(tree: &'a Tree, plan: &StudyPlan) -> Vec<Vec<&'a [u32]>> {
    let deepest = plan.depth_in(tree);
    let mut levels = vec![Vec::new(); deepest];
    tree.for_each_shared(deepest, |branch, _| {
        if branch.depth > 0 {
            levels[branch.depth - 1].push(tree.games_of(&branch));
        }
    });

    // Lines played once fill the lists of a small collection.
    for (depth, groups) in (1..).zip(&mut levels) {
        if groups.len() < plan.top {
            groups.extend(games_alone_at(tree, depth).take(plan.top));
        }
    }
    levels
}

/// The games that have a vertex at `depth` to themselves, each as a group of one.
fn games_alone_at(tree: &Tree, depth: usize) -> impl Iterator<Item = &[u32]> {
    tree.company()
        .zip(tree.order.chunks(1))
        .filter(move |&((shared, length), _)| shared < depth && depth <= length)
        .map(|(_, game)| game)
}

/// The `top` largest groups of each depth from 1.
pub(crate) fn most_played<'a>(
    levels: impl IntoIterator<Item = Vec<&'a [u32]>>,
    top: usize,
    describe: impl Fn(&[u32], usize) -> Opening,
) -> Vec<Opening> {
    let mut openings = Vec::new();
    for (depth, mut groups) in (1..).zip(levels) {
        groups.sort_by_key(|group| Reverse(group.len()));
        openings.extend(groups.into_iter().take(top).map(|group| describe(group, depth)));
    }
    openings
}

/// The order of moves by which most of these lines reached their position at `depth`.
fn commonest_path(lines: &Lines, group: &[u32], depth: usize) -> Vec<Move> {
    let mut paths: Vec<_> = group.iter().map(|&line| &lines.moves(line)[..depth]).collect();
    paths.sort_unstable();

    let commonest = paths.chunk_by(|a, b| a == b).min_by_key(|run| Reverse(run.len()));
    commonest.map_or_else(Vec::new, |run| run[0].to_vec())
}
