//! Measures one part of a tree, and adds up the measures of all parts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use moveweave_numerics::tree::{
    BranchingStatistics, HALVES, PopularityHistograms, PrefixTree, RandomGameHalves, SAMPLES,
};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameKind, Move, WinDrawCounts};
use moveweave_store::scores::{ResultAndExpectation, ScoreGainSums, ScoreModelAndPlayerRanks};
use serde::{Deserialize, Serialize};

use super::partitioner::TreePartitioner;
use crate::batch::PackedOpeningLines;
use crate::statistics::{count_popularity, halves_of, most_played, shared_groups};
use crate::{LineId, PopularOpening, TreeStatistics, TreeStatisticsOptions, scoring_side};

/// The statistics of some parts of a tree, whose size does not grow with the number of games.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PartialTreeStatistics {
    popularity: PopularityHistograms,
    shape: BranchingStatistics,
    openings: Vec<PopularOpening>,
    /// The counts at the heavy vertices, which the parts share, by the moves that lead to them.
    heavy_vertices: BTreeMap<Vec<Move>, SharedTreeVertexCounts>,
}

impl PartialTreeStatistics {
    pub fn of(
        part: &OpeningTreePartition<'_>,
        options: &TreeStatisticsOptions,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let tree = &part.tree;

        let heavy_vertices = part.count_heavy_vertices(options, progress)?;
        let popularity = count_popularity(tree, &part.halves, options, progress)?;
        let shape = BranchingStatistics::of(tree, options.depth_in(tree));
        let openings =
            most_played(shared_groups(tree, options), options.top, |group, depth| PopularOpening {
                moves: part.path(group, depth),
                results: part.results(group),
                gain: part.gain_sums(group, depth).gain(),
            });
        Ok(Self { popularity, shape, openings, heavy_vertices })
    }

    pub fn merge(&mut self, other: Self, options: &TreeStatisticsOptions) {
        self.popularity.merge(&other.popularity);
        self.shape.merge(&other.shape);

        self.openings.extend(other.openings);
        self.keep_most_played(options.top);

        for (path, vertex) in other.heavy_vertices {
            self.heavy_vertices.entry(path).or_default().merge(vertex);
        }
    }

    /// Returns the statistics of the whole tree, once every part has been merged in.
    pub fn finish(
        mut self,
        options: &TreeStatisticsOptions,
        halves_give_errors: bool,
        progress: &Progress,
    ) -> Result<TreeStatistics, Cancelled> {
        let mut games = 0;
        for (path, vertex) in std::mem::take(&mut self.heavy_vertices) {
            let SharedTreeVertexCounts { results, gain, in_samples, children } = vertex;
            self.shape.add_vertex(results.games, children.into_values());

            if path.is_empty() {
                games = results.games as usize;
            } else {
                self.popularity.add_vertex(path.len(), &in_samples);
                self.openings.push(PopularOpening { moves: path, results, gain: gain.gain() });
            }
        }

        self.keep_most_played(options.top);
        let laws = options.fit_laws(self.popularity, halves_give_errors, progress)?;
        Ok(TreeStatistics::new(games, laws, self.shape, self.openings, options))
    }

    fn keep_most_played(&mut self, top: usize) {
        self.openings.sort_by(|a, b| listing_order(a).cmp(&listing_order(b)));
        let levels = self.openings.chunk_by(|a, b| a.moves.len() == b.moves.len());
        self.openings = levels.flat_map(|level| level.iter().take(top)).cloned().collect();
    }
}

/// Returns a key that sorts by depth, then most played first, then by moves, as a whole tree does.
fn listing_order(opening: &PopularOpening) -> (usize, Reverse<u64>, &[Move]) {
    (opening.moves.len(), Reverse(opening.results.games), &opening.moves)
}

/// The counts of some parts of a tree at a heavy vertex, whose lines are in several parts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct SharedTreeVertexCounts {
    results: WinDrawCounts,
    gain: ScoreGainSums,
    /// The number of the vertex's lines in each of the samples that give the errors of the fits.
    in_samples: [u64; SAMPLES],
    /// The number of lines that continue with each move.
    children: BTreeMap<Move, u64>,
}

impl SharedTreeVertexCounts {
    fn merge(&mut self, other: Self) {
        self.results.merge(other.results);
        self.gain.merge(&other.gain);
        for (games, more) in self.in_samples.iter_mut().zip(other.in_samples) {
            *games += more;
        }
        for (mv, games) in other.children {
            *self.children.entry(mv).or_default() += games;
        }
    }
}

/// The tree of the lines of one part, which are numbered as in the part's batch.
pub struct OpeningTreePartition<'a> {
    kind: GameKind,
    moves: Vec<&'a [Move]>,
    /// The number of each line's first moves that lead to heavy vertices.
    heavy_depths: Vec<u32>,
    scored: Vec<ResultAndExpectation>,
    halves: RandomGameHalves,
    tree: PrefixTree,
}

impl<'a> OpeningTreePartition<'a> {
    /// Builds the tree of a part. `batch` must have every line that the partitioner gave the part.
    pub fn new(
        batch: &'a PackedOpeningLines,
        kind: GameKind,
        partitioner: &TreePartitioner,
        scoring: &ScoreModelAndPlayerRanks,
        seed: u64,
    ) -> Self {
        let moves = batch.sequences();
        let heavy_depths: Vec<u32> =
            moves.iter().map(|line| partitioner.heavy_depth(line) as u32).collect();
        let tree = PrefixTree::new(&moves).without_heavy_vertices(heavy_depths.as_slice().into());

        let scored = Vec::from_iter(batch.lines.iter().map(|line| scoring.score(&line.pairing)));
        let halves = halves_of(scored.iter(), scoring, seed);
        Self { kind, moves, heavy_depths, scored, halves, tree }
    }

    /// Sums the gain of the side that made these lines' move to `depth`.
    fn gain_sums(&self, lines: &[LineId], depth: usize) -> ScoreGainSums {
        if depth == 0 {
            return ScoreGainSums::default();
        }
        let mover = scoring_side(self.kind, depth);
        lines.iter().map(|&line| (&self.scored[line as usize], mover)).collect()
    }

    fn results(&self, lines: &[LineId]) -> WinDrawCounts {
        WinDrawCounts::of(lines.iter().map(|&line| self.scored[line as usize].winner))
    }

    /// Returns the first `depth` moves, which these lines must share.
    fn path(&self, lines: &[LineId], depth: usize) -> Vec<Move> {
        lines.first().map_or_else(Vec::new, |&line| self.moves[line as usize][..depth].to_vec())
    }

    /// Counts this part's lines at each heavy vertex, by the moves that lead to the vertex.
    fn count_heavy_vertices(
        &self,
        options: &TreeStatisticsOptions,
        progress: &Progress,
    ) -> Result<BTreeMap<Vec<Move>, SharedTreeVertexCounts>, Cancelled> {
        let mut vertices = BTreeMap::new();
        let mut pending = vec![self.tree.root()];
        while let Some(vertex) = pending.pop() {
            progress.check()?;

            let mut children = BTreeMap::new();
            if vertex.depth < options.depth {
                let move_at = |line, depth: usize| self.moves[line as usize].get(depth).copied();
                for (mv, child) in self.tree.children(&vertex, move_at) {
                    children.insert(mv, child.games() as u64);
                    let line = self.tree.games_of(&child)[0];
                    if child.depth <= self.heavy_depths[line as usize] as usize {
                        pending.push(child);
                    }
                }
            }

            let lines = self.tree.games_of(&vertex);
            let counts = SharedTreeVertexCounts {
                results: self.results(lines),
                gain: self.gain_sums(lines, vertex.depth),
                in_samples: self.count_in_samples(lines),
                children,
            };
            vertices.insert(self.path(lines, vertex.depth), counts);
        }
        Ok(vertices)
    }

    fn count_in_samples(&self, lines: &[LineId]) -> [u64; SAMPLES] {
        let members = Vec::from_iter(lines.iter().map(|&line| self.halves.members[line as usize]));
        let mut counts = [lines.len() as u64; SAMPLES];
        for half in 0..HALVES {
            counts[1 + half] = members.iter().map(|bits| u64::from(bits >> half & 1)).sum();
        }
        counts
    }
}
