//! The statistics of a finished tree, and its most played lines.

use std::cmp::Reverse;

use moveweave_numerics::tree::{
    BranchingStatistics, PopularityFits, PopularityHistograms, PrefixTree, RandomGameHalves,
    TestedPowerLaw,
};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Move, WinDrawCounts};
use moveweave_store::scores::{Gain, ResultAndExpectation, ScoreModelAndPlayerRanks, ScoredGames};

use crate::positions::OpeningLinesByPosition;
use crate::{LineId, Lines, scoring_side};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct TreeStatisticsOptions {
    /// The number of plies for which the games are followed.
    pub depth: usize,
    /// The number of lines that are listed at each depth.
    pub top: usize,
    /// Whether popularity and the listed openings count positions instead of move sequences.
    pub transpositions: bool,
    /// The number of samples for each bootstrap p-value, or 0 for no p-values.
    pub bootstrap: u32,
    pub seed: u64,
}

impl TreeStatisticsOptions {
    /// Returns the depth to measure, which is at most the length of the longest line.
    pub(crate) fn depth_in(&self, tree: &PrefixTree) -> usize {
        self.depth.min(tree.height())
    }

    pub(crate) fn fit_laws(
        &self,
        popularity: PopularityHistograms,
        halves_give_errors: bool,
        progress: &Progress,
    ) -> Result<PopularityFits, Cancelled> {
        PopularityFits::fit(popularity, halves_give_errors, self.bootstrap, self.seed, progress)
    }
}

/// One of a tree's most played openings. With transpositions, a position under its commonest line.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct PopularOpening {
    pub moves: Vec<Move>,
    pub results: WinDrawCounts,
    /// The gain of the line's [`scoring_side`].
    pub gain: Option<Gain>,
}

#[derive(Debug, Clone)]
pub struct TreeStatistics {
    pub games: usize,
    pub laws: PopularityFits,
    pub shape: BranchingStatistics,
    pub out_degree_law: Option<TestedPowerLaw>,
    /// The most played openings, by depth and then most played first.
    pub openings: Vec<PopularOpening>,
}

impl TreeStatistics {
    /// Measures a tree of any sequences, and leaves `openings` empty.
    pub fn of_tree(
        tree: &PrefixTree,
        halves: &RandomGameHalves,
        options: &TreeStatisticsOptions,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let popularity = count_popularity(tree, halves, options, progress)?;
        let laws = options.fit_laws(popularity, halves.give_errors, progress)?;
        let shape = BranchingStatistics::of(tree, options.depth_in(tree));
        Ok(Self::new(tree.order.len(), laws, shape, Vec::new(), options))
    }

    /// Measures a tree of games. With transpositions, popularity and the openings count positions,
    /// but the shape is still that of the tree of move sequences.
    pub fn of_games(
        lines: &Lines,
        tree: &PrefixTree,
        scored: &ScoredGames,
        options: &TreeStatisticsOptions,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let games = lines.games.iter().map(|&game| &scored[game]);
        let halves = halves_of(games, &scored.scoring, options.seed);
        let opening = |group: &[LineId], moves: Vec<Move>| {
            let gain = lines.gain(group, scoring_side(lines.kind(), moves.len()), scored);
            PopularOpening { moves, results: lines.results(group), gain }
        };
        if !options.transpositions {
            let openings =
                most_played(shared_groups(tree, options), options.top, |group, depth| {
                    opening(group, lines.moves(group[0])[..depth].to_vec())
                });
            return Ok(Self { openings, ..Self::of_tree(tree, &halves, options, progress)? });
        }

        let depth = options.depth_in(tree);
        let levels = OpeningLinesByPosition::by_depth(lines, depth);
        let popularity = PopularityHistograms::count(
            |keep| levels.iter().map(|level| level.popularity(keep)).collect(),
            &halves,
            progress,
        )?;
        let groups = levels.iter().map(|level| level.groups().collect());
        let openings = most_played(groups, options.top, |group, depth| {
            opening(group, commonest_path(lines, group, depth))
        });
        let laws = options.fit_laws(popularity, halves.give_errors, progress)?;
        Ok(Self::new(
            tree.order.len(),
            laws,
            BranchingStatistics::of(tree, depth),
            openings,
            options,
        ))
    }

    /// Returns the deepest level that was measured.
    pub fn depth(&self) -> usize {
        self.laws.depths.len()
    }

    /// Returns the listed openings of one depth, most played first.
    pub fn openings_at(&self, depth: usize) -> impl Iterator<Item = &PopularOpening> {
        self.openings.iter().filter(move |opening| opening.moves.len() == depth)
    }

    /// Returns the median depth at which a line first differs from all other lines.
    pub fn median_uniqueness(&self) -> Option<u64> {
        self.shape.uniqueness.quantile(0.5)
    }

    pub(crate) fn new(
        games: usize,
        laws: PopularityFits,
        shape: BranchingStatistics,
        openings: Vec<PopularOpening>,
        options: &TreeStatisticsOptions,
    ) -> Self {
        let out_degree_law = TestedPowerLaw::of(&shape.out_degree, options.bootstrap, options.seed);
        Self { games, laws, shape, out_degree_law, openings }
    }
}

/// Assigns the lines to random halves by player. `games` has each line's game.
pub(crate) fn halves_of<'a>(
    games: impl Iterator<Item = &'a ResultAndExpectation>,
    scoring: &ScoreModelAndPlayerRanks,
    seed: u64,
) -> RandomGameHalves {
    let members = games.map(|game| scoring.halves(game, seed) as u16).collect();
    RandomGameHalves { members, give_errors: scoring.has_enough_players() }
}

pub(crate) fn count_popularity(
    tree: &PrefixTree,
    halves: &RandomGameHalves,
    options: &TreeStatisticsOptions,
    progress: &Progress,
) -> Result<PopularityHistograms, Cancelled> {
    let depth = options.depth_in(tree);
    PopularityHistograms::count(|keep| tree.subset(keep).popularity(depth), halves, progress)
}

/// Returns the lines of each vertex that could be listed, by depth from 1 and then by moves.
pub(crate) fn shared_groups<'a>(
    tree: &'a PrefixTree,
    options: &TreeStatisticsOptions,
) -> Vec<Vec<&'a [LineId]>> {
    let deepest = options.depth_in(tree);
    let mut levels = vec![Vec::new(); deepest];
    tree.for_each_shared(deepest, |vertex, _| {
        if vertex.depth > 0 {
            levels[vertex.depth - 1].push(tree.games_of(&vertex));
        }
    });

    // In a small database, lines that were played only once fill up the lists.
    for (depth, groups) in (1..).zip(&mut levels) {
        if groups.len() < options.top {
            groups.extend(lines_alone_at(tree, depth).take(options.top));
        }
    }
    levels
}

/// Returns the lines that have a vertex at `depth` to themselves, each as a group of one.
fn lines_alone_at(tree: &PrefixTree, depth: usize) -> impl Iterator<Item = &[LineId]> {
    tree.shared_depths()
        .zip(tree.order.chunks(1))
        .filter(move |&((shared, length), _)| shared < depth && depth <= length)
        .map(|(_, line)| line)
}

/// Describes the `top` largest groups of lines at each depth from 1.
pub(crate) fn most_played<'a>(
    levels: impl IntoIterator<Item = Vec<&'a [LineId]>>,
    top: usize,
    describe: impl Fn(&[LineId], usize) -> PopularOpening,
) -> Vec<PopularOpening> {
    let mut openings = Vec::new();
    for (depth, mut groups) in (1..).zip(levels) {
        groups.sort_by_key(|group| Reverse(group.len()));
        openings.extend(groups.into_iter().take(top).map(|group| describe(group, depth)));
    }
    openings
}

/// Returns the order of moves by which most of these lines reached their position at `depth`.
fn commonest_path(lines: &Lines, group: &[LineId], depth: usize) -> Vec<Move> {
    let mut paths: Vec<_> = group.iter().map(|&line| &lines.moves(line)[..depth]).collect();
    paths.sort_unstable();

    let commonest = paths.chunk_by(|a, b| a == b).min_by_key(|run| Reverse(run.len()));
    commonest.map_or_else(Vec::new, |run| run[0].to_vec())
}
