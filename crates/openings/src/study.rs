//! The statistics of a finished tree, and its most played lines.

use std::cmp::Reverse;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Move;
use moveweave_tree::{Law, Laws, Shape, Tree};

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
#[derive(Debug, Clone, PartialEq, Eq)]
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
        let depth = plan.depth.min(tree.height());
        let laws = Laws::fit(
            |keep| tree.subset(keep).popularity(depth),
            plan.bootstrap,
            plan.seed,
            progress,
        )?;
        Ok(Self::with_laws(tree, laws, plan))
    }

    pub fn of_games(
        lines: &Lines,
        tree: &Tree,
        plan: &StudyPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let depth = plan.depth.min(tree.height());
        let describe =
            |(depth, groups): (usize, Vec<&[u32]>)| most_played(lines, depth, groups, plan.top);
        if plan.transpositions {
            let levels = Positions::by_depth(lines, depth);
            let laws = Laws::fit(
                |keep| levels.iter().map(|level| level.popularity(keep)).collect(),
                plan.bootstrap,
                plan.seed,
                progress,
            )?;
            let openings = (1..)
                .zip(levels.iter().map(|level| level.groups().collect()))
                .flat_map(describe)
                .collect();
            return Ok(Self { openings, ..Self::with_laws(tree, laws, plan) });
        }
        let mut levels = vec![Vec::new(); depth + 1];
        tree.for_each_shared(depth, |branch, _| levels[branch.depth].push(tree.games_of(&branch)));
        // Lines played once fill the lists of a small collection.
        for (depth, groups) in
            levels.iter_mut().enumerate().filter(|(_, groups)| groups.len() < plan.top)
        {
            let alone = tree
                .company()
                .zip(tree.order.chunks(1))
                .filter(|&((shared, length), _)| shared < depth && depth <= length);
            groups.extend(alone.map(|(_, line)| line).take(plan.top));
        }
        Ok(Self {
            openings: levels.into_iter().enumerate().skip(1).flat_map(describe).collect(),
            ..Self::of_tree(tree, plan, progress)?
        })
    }

    fn with_laws(tree: &Tree, laws: Laws, plan: &StudyPlan) -> Self {
        let shape = Shape::of(tree, laws.depths.len());
        Self {
            games: tree.order.len(),
            out_degree_law: Law::of(&shape.out_degree, plan.bootstrap, plan.seed),
            shape,
            laws,
            openings: Vec::new(),
        }
    }
}

fn most_played(lines: &Lines, depth: usize, mut groups: Vec<&[u32]>, top: usize) -> Vec<Opening> {
    groups.sort_by_key(|group| Reverse(group.len()));
    let describe = |group: &[u32]| {
        let mut paths: Vec<_> = group.iter().map(|&line| &lines.moves(line)[..depth]).collect();
        paths.sort_unstable();
        let commonest = paths.chunk_by(|a, b| a == b).min_by_key(|run| Reverse(run.len()));
        Opening {
            moves: commonest.map_or_else(Vec::new, |run| run[0].to_vec()),
            results: lines.results(group),
        }
    };
    groups.into_iter().take(top).map(describe).collect()
}
