//! The statistics of a finished tree, and its most played lines.

use std::cmp::Reverse;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Move;
use moveweave_tree::{Law, Laws, Popularity, Shape, Tree};

use crate::positions::Positions;
use crate::{Lines, Results};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StudyPlan {
    pub depth: usize,
    /// Lines listed at each depth.
    pub top: usize,
    pub transpositions: bool,
    /// Samples for each bootstrap p-value; 0 for none.
    pub bootstrap: u32,
    pub seed: u64,
}

/// A line, or with transpositions a position under its most played line.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Opening {
    pub moves: Vec<Move>,
    pub results: Results,
}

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
        let (popularity, shape) = measure(tree, |game| game.into(), plan, progress)?;
        Self::fitted(tree.order.len(), popularity, shape, Vec::new(), plan, progress)
    }

    pub fn of_games(
        lines: &Lines,
        tree: &Tree,
        plan: &StudyPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let depth = plan.depth.min(tree.height());
        let describe = |group: &[u32], depth| Opening {
            moves: commonest_path(lines, group, depth),
            results: lines.results(group),
        };
        if !plan.transpositions {
            let openings = most_played(shared_groups(tree, plan), plan.top, |group, depth| {
                let moves = lines.moves(group[0])[..depth].to_vec();
                Opening { moves, results: lines.results(group) }
            });
            return Ok(Self { openings, ..Self::of_tree(tree, plan, progress)? });
        }
        let levels = Positions::by_depth(lines, depth);
        let popularity = Popularity::count(
            |keep| levels.iter().map(|level| level.popularity(|game| keep(game.into()))).collect(),
            plan.seed,
            progress,
        )?;
        let groups = levels.iter().map(|level| level.groups().collect());
        let openings = most_played(groups, plan.top, describe);
        Self::fitted(tree.order.len(), popularity, Shape::of(tree, depth), openings, plan, progress)
    }

    /// The deepest level that was measured.
    pub fn depth(&self) -> usize {
        self.laws.depths.len()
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
pub(crate) fn measure(
    tree: &Tree,
    number: impl Fn(u32) -> u64 + Sync,
    plan: &StudyPlan,
    progress: &Progress,
) -> Result<(Popularity, Shape), Cancelled> {
    let depth = plan.depth.min(tree.height());
    let popularity = Popularity::count(
        |keep| tree.subset(|game| keep(number(game))).popularity(depth),
        plan.seed,
        progress,
    )?;
    Ok((popularity, Shape::of(tree, depth)))
}

/// For each depth from 1, the games of the vertices that could be listed, in the order of their moves.
pub(crate) fn shared_groups<'a>(tree: &'a Tree, plan: &StudyPlan) -> Vec<Vec<&'a [u32]>> {
    let depth = plan.depth.min(tree.height());
    let mut levels = vec![Vec::new(); depth + 1];
    tree.for_each_shared(depth, |branch, _| levels[branch.depth].push(tree.games_of(&branch)));
    // Lines played once fill the lists of a small collection.
    for (depth, groups) in
        levels.iter_mut().enumerate().skip(1).filter(|(_, groups)| groups.len() < plan.top)
    {
        let alone = tree
            .company()
            .zip(tree.order.chunks(1))
            .filter(|&((shared, length), _)| shared < depth && depth <= length);
        groups.extend(alone.map(|(_, line)| line).take(plan.top));
    }
    levels.split_off(1)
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

fn commonest_path(lines: &Lines, group: &[u32], depth: usize) -> Vec<Move> {
    let mut paths: Vec<_> = group.iter().map(|&line| &lines.moves(line)[..depth]).collect();
    paths.sort_unstable();
    let commonest = paths.chunk_by(|a, b| a == b).min_by_key(|run| Reverse(run.len()));
    commonest.map_or_else(Vec::new, |run| run[0].to_vec())
}
