//! What one part of a tree measures, and how the parts add up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use moveweave_numerics::tree::{
    BranchingStatistics, HALVES, Halves, Popularity, SAMPLES, Tree, TreeVertex,
};
use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{GameKind, GameMoves, Move, ResultCounts};
use moveweave_store::scores::{GainSums, ScoredGame, Scoring};
use serde::{Deserialize, Serialize};

use super::{Batch, Trunk};
use crate::study::{count_popularity, halves_of, most_played, shared_groups};
use crate::{PopularLine, StatisticsPlan, TreeStatistics};

/// The statistics of some parts of a tree. Their size does not grow with the games.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PartMeasures {
    popularity: Popularity,
    shape: BranchingStatistics,
    openings: Vec<PopularLine>,
    /// By path.
    trunk: BTreeMap<Vec<Move>, TrunkVertex>,
}

impl PartMeasures {
    pub fn of(
        part: &Part<'_>,
        plan: &StatisticsPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let tree = &part.tree;

        let trunk = part.count_trunk(plan, progress)?;
        let popularity = count_popularity(tree, &part.halves, plan, progress)?;
        let shape = BranchingStatistics::of(tree, plan.depth_in(tree));
        let openings =
            most_played(shared_groups(tree, plan), plan.top, |group, depth| PopularLine {
                moves: part.path(group, depth),
                results: part.results(group),
                gain: part.gain_sums(group, depth).gain(),
            });
        Ok(Self { popularity, shape, openings, trunk })
    }

    pub fn merge(&mut self, other: Self, plan: &StatisticsPlan) {
        self.popularity.merge(&other.popularity);
        self.shape.merge(&other.shape);

        self.openings.extend(other.openings);
        self.keep_most_played(plan.top);

        for (path, vertex) in other.trunk {
            self.trunk.entry(path).or_default().merge(vertex);
        }
    }

    /// The study of the whole tree, once every part has been merged in.
    pub fn finish(
        mut self,
        plan: &StatisticsPlan,
        halves_give_errors: bool,
        progress: &Progress,
    ) -> Result<TreeStatistics, Cancelled> {
        let mut games = 0;
        for (path, vertex) in std::mem::take(&mut self.trunk) {
            let TrunkVertex { results, gain, in_samples, children } = vertex;
            self.shape.add_vertex(results.games, children.into_values());

            let is_root = path.is_empty();
            if is_root {
                games = results.games as usize;
            } else {
                self.popularity.add_vertex(path.len(), &in_samples);
                self.openings.push(PopularLine { moves: path, results, gain: gain.gain() });
            }
        }

        self.keep_most_played(plan.top);
        let laws = plan.fit_laws(self.popularity, halves_give_errors, progress)?;
        Ok(TreeStatistics::new(games, laws, self.shape, self.openings, plan))
    }

    fn keep_most_played(&mut self, top: usize) {
        self.openings.sort_by(|a, b| listing_order(a).cmp(&listing_order(b)));
        let levels = self.openings.chunk_by(|a, b| a.moves.len() == b.moves.len());
        self.openings = levels.flat_map(|level| level.iter().take(top)).cloned().collect();
    }
}

/// By depth, then most played first, and then by the moves, as in a whole tree.
fn listing_order(opening: &PopularLine) -> (usize, Reverse<u64>, &[Move]) {
    (opening.moves.len(), Reverse(opening.results.games), &opening.moves)
}

/// What some parts of a tree have counted at a vertex of the trunk.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct TrunkVertex {
    results: ResultCounts,
    gain: GainSums,
    /// Its games in each of the samples that give the errors of the fits.
    in_samples: [u64; SAMPLES],
    /// The games that go on with each move.
    children: BTreeMap<Move, u64>,
}

impl TrunkVertex {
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

/// The lines of one part as a tree. Its games are numbered as in the batch.
pub struct Part<'a> {
    kind: GameKind,
    moves: Vec<&'a [Move]>,
    /// How many of each game's moves stay in the trunk.
    trunk_depths: Vec<u32>,
    scored: Vec<ScoredGame>,
    halves: Halves,
    tree: Tree,
}

impl<'a> Part<'a> {
    /// `batch` has every line that [`Batch::split`] gave to one part.
    pub fn new(
        batch: &'a Batch,
        kind: GameKind,
        trunk: &Trunk,
        scoring: &Scoring,
        seed: u64,
    ) -> Self {
        let moves = batch.sequences();
        let trunk_depths: Vec<u32> = moves.iter().map(|game| trunk.depth_of(game) as u32).collect();
        let tree = Tree::new(&moves).without_trunk(trunk_depths.as_slice().into());

        let scored = Vec::from_iter(batch.lines.iter().map(|line| scoring.score(&line.pairing)));
        let halves = halves_of(scored.iter(), scoring, seed);
        Self { kind, moves, trunk_depths, scored, halves, tree }
    }

    /// Sums the gain of the side that made these games' move to `depth`.
    fn gain_sums(&self, games: &[u32], depth: usize) -> GainSums {
        let Some(index) = depth.checked_sub(1) else { return GainSums::default() };
        let mover = GameMoves::from_start(self.kind, &[]).mover(index);
        games.iter().map(|&game| (&self.scored[game as usize], mover)).collect()
    }

    fn results(&self, games: &[u32]) -> ResultCounts {
        let mut results = ResultCounts::default();
        for &game in games {
            results.add(self.scored[game as usize].winner);
        }
        results
    }

    /// The first `depth` moves, which these games share.
    fn path(&self, games: &[u32], depth: usize) -> Vec<Move> {
        match games.first() {
            Some(&game) => self.moves[game as usize][..depth].to_vec(),
            None => Vec::new(),
        }
    }

    fn children(&self, branch: &TreeVertex) -> impl Iterator<Item = (Move, TreeVertex)> {
        self.tree.children(branch, |game, depth| self.moves[game as usize].get(depth).copied())
    }

    fn is_in_trunk(&self, branch: &TreeVertex) -> bool {
        let game = self.tree.games_of(branch)[0];
        branch.depth <= self.trunk_depths[game as usize] as usize
    }

    /// This part's share of each vertex of the trunk, by path.
    fn count_trunk(
        &self,
        plan: &StatisticsPlan,
        progress: &Progress,
    ) -> Result<BTreeMap<Vec<Move>, TrunkVertex>, Cancelled> {
        let mut vertices = BTreeMap::new();
        let mut pending = vec![self.tree.root()];
        while let Some(branch) = pending.pop() {
            progress.check()?;

            let mut children = BTreeMap::new();
            if branch.depth < plan.depth {
                for (mv, child) in self.children(&branch) {
                    children.insert(mv, child.games() as u64);
                    if self.is_in_trunk(&child) {
                        pending.push(child);
                    }
                }
            }

            let games = self.tree.games_of(&branch);
            let vertex = TrunkVertex {
                results: self.results(games),
                gain: self.gain_sums(games, branch.depth),
                in_samples: self.count_in_samples(games),
                children,
            };
            vertices.insert(self.path(games, branch.depth), vertex);
        }
        Ok(vertices)
    }

    fn count_in_samples(&self, games: &[u32]) -> [u64; SAMPLES] {
        let members = Vec::from_iter(games.iter().map(|&game| self.halves.members[game as usize]));
        let mut counts = [games.len() as u64; SAMPLES];
        for half in 0..HALVES {
            counts[1 + half] = members.iter().map(|bits| u64::from(bits >> half & 1)).sum();
        }
        counts
    }
}
