use std::cmp::Reverse;
use std::collections::BTreeMap;

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::Move;
use moveweave_tree::popularity::{SAMPLES, sample};
use moveweave_tree::{Popularity, Shape, Tree};
use serde::{Deserialize, Serialize};

use super::{Batch, Trunk};
use crate::study::{measure, most_played, shared_groups};
use crate::{Opening, Results, Study, StudyPlan};

/// What some parts of a tree have counted at a vertex of the trunk.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Vertex {
    results: Results,
    in_samples: [u64; SAMPLES],
    children: BTreeMap<Move, u64>,
}

impl Vertex {
    fn merge(&mut self, other: Self) {
        self.results.merge(other.results);
        self.in_samples.iter_mut().zip(other.in_samples).for_each(|(games, more)| *games += more);
        for (mv, games) in other.children {
            *self.children.entry(mv).or_default() += games;
        }
    }
}

/// The statistics of some parts of a tree. Their size does not grow with the games.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PartMeasures {
    popularity: Popularity,
    shape: Shape,
    openings: Vec<Opening>,
    /// By path.
    trunk: BTreeMap<Vec<Move>, Vertex>,
}

impl PartMeasures {
    /// `part` has every line that [`Batch::split`] gave to one part.
    pub fn of(
        part: &Batch,
        trunk: &Trunk,
        plan: &StudyPlan,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let games = part.sequences();
        let depths: Vec<u32> = games.iter().map(|moves| trunk.depth_of(moves) as u32).collect();
        let tree = Tree::new(&games).without_trunk(depths.as_slice().into());
        let number = |game: u32| part.lines[game as usize].number;
        let results = |group: &[u32]| {
            let mut results = Results::default();
            group.iter().for_each(|&game| results.add(part.lines[game as usize].winner));
            results
        };
        let path = |group: &[u32], depth: usize| {
            group.first().map_or_else(Vec::new, |&game| games[game as usize][..depth].to_vec())
        };
        let (mut vertices, mut pending) = (BTreeMap::new(), vec![tree.root()]);
        while let Some(branch) = pending.pop() {
            progress.check()?;
            let (group, mut children) = (tree.games_of(&branch), BTreeMap::new());
            let token = |game: u32, depth| games[game as usize].get(depth).copied();
            for (mv, child) in tree.children(&branch, token).filter(|_| branch.depth < plan.depth) {
                children.insert(mv, child.games() as u64);
                let is_trunk = child.depth <= depths[tree.games_of(&child)[0] as usize] as usize;
                pending.extend(is_trunk.then_some(child));
            }
            let in_samples = std::array::from_fn(|index| {
                let has = sample(index, plan.seed);
                group.iter().filter(|&&game| has(number(game))).count() as u64
            });
            let vertex = Vertex { results: results(group), in_samples, children };
            vertices.insert(path(group, branch.depth), vertex);
        }
        let (popularity, shape) = measure(&tree, number, plan, progress)?;
        let openings = most_played(shared_groups(&tree, plan), plan.top, |group, depth| Opening {
            moves: path(group, depth),
            results: results(group),
        });
        Ok(Self { popularity, shape, openings, trunk: vertices })
    }

    pub fn merge(&mut self, other: Self, plan: &StudyPlan) {
        self.popularity.merge(&other.popularity);
        self.shape.merge(&other.shape);
        self.openings.extend(other.openings);
        self.keep_most_played(plan.top);
        for (path, vertex) in other.trunk {
            self.trunk.entry(path).or_default().merge(vertex);
        }
    }

    fn keep_most_played(&mut self, top: usize) {
        let order = |opening: &Opening| (opening.moves.len(), Reverse(opening.results.games));
        self.openings.sort_by(|a, b| order(a).cmp(&order(b)).then_with(|| a.moves.cmp(&b.moves)));
        let levels = self.openings.chunk_by(|a, b| a.moves.len() == b.moves.len());
        self.openings = levels.flat_map(|level| level.iter().take(top)).cloned().collect();
    }

    /// The study of the whole tree, once every part has been merged in.
    pub fn finish(mut self, plan: &StudyPlan, progress: &Progress) -> Result<Study, Cancelled> {
        let mut games = 0;
        for (moves, Vertex { results, in_samples, children }) in std::mem::take(&mut self.trunk) {
            self.shape.add_vertex(results.games, children.into_values());
            if moves.is_empty() {
                games = results.games as usize;
            } else {
                self.popularity.add_vertex(moves.len(), &in_samples);
                self.openings.push(Opening { moves, results });
            }
        }
        self.keep_most_played(plan.top);
        Study::fitted(games, self.popularity, self.shape, self.openings, plan, progress)
    }
}
