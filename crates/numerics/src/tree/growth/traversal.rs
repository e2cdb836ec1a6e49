//! Replays the growth of a tree one vertex at a time.
//!
//! What happens at a vertex depends only on the order in which its own games arrive. So each vertex
//! splits its games among its children, and a game that is alone needs no more work.

use std::ops::Range;

use moveweave_progress::{Cancelled, Progress};

use super::TreeGrowthMeasures;
use crate::tree::PrefixTree;

/// The value that stands in for the child of a game that ends at the vertex.
const GAME_ENDS: u32 = u32::MAX;

/// The point at which a game first left the tree of all earlier games.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct TreeExitPoint {
    /// The number of tokens shared with an earlier game, or the game's length if it added nothing.
    pub depth: u32,
    /// The number of earlier games that had reached the vertex where this game left the tree.
    pub predecessors: u32,
    /// The number of later games that took the same new step.
    pub followers: u32,
}

#[derive(Clone, Copy, Default)]
struct ChildVertexGameCounts {
    /// The number of unmeasured games at first, and later the index where the next game is written.
    games: u32,
    measured: u32,
    first_game: u32,
    predecessors: u32,
}

/// Calls `note_exit` for each game that is the first to take a step, shallowest step first.
///
/// `games` are in their order of arrival, and those before `first_measured` only shape the tree.
/// Vertices at the depth `deepest` are not split.
///
/// `split` receives a vertex's depth, index range and games in order of arrival. It writes each
/// game's child, numbered from 0, and returns the number of children. Indices follow the sorted
/// tree: first come the games that end at a vertex, and then the games of each child.
pub fn traverse(
    games: Vec<u32>,
    first_measured: u32,
    deepest: usize,
    mut split: impl FnMut(usize, Range<usize>, &[u32], &mut [u32]) -> usize,
    mut note_exit: impl FnMut(u32, TreeExitPoint),
    measures: &mut TreeGrowthMeasures,
    progress: &Progress,
) -> Result<(), Cancelled> {
    // Even and odd depths alternate between two buffers, and a subtree keeps its index range.
    let count = games.len();
    let mut buffers = [games, vec![0; count]];
    let mut choices = vec![0; count];
    let mut children = Vec::new();
    let mut pending = vec![(0, 0..count)];
    while let Some((depth, indices)) = pending.pop() {
        if indices.len() > 1000 {
            progress.check()?;
        }
        let [even, odd] = &mut buffers;
        let (current, sorted) = if depth % 2 == 0 { (even, odd) } else { (odd, even) };
        let arrivals = &current[indices.clone()];
        let choices = &mut choices[..arrivals.len()];
        let child_count = split(depth, indices.clone(), arrivals, choices);
        children.clear();
        children.resize(child_count, ChildVertexGameCounts::default());
        let unmeasured = if first_measured == 0 {
            0
        } else {
            arrivals.partition_point(|&game| game < first_measured)
        };
        choices[..unmeasured].iter().for_each(|&choice| children[choice as usize].games += 1);
        let mut start = indices.start;
        let measured_depth = measures.depth_at(depth);
        measures.note_vertex(measured_depth, arrivals.len() - unmeasured);
        let measured = arrivals[unmeasured..].iter().zip(&choices[unmeasured..]);
        for (seen, (&game, &choice)) in (0..).zip(measured) {
            let Some(child) = children.get_mut(choice as usize) else {
                measures.note_ending(measured_depth, seen);
                start += 1;
                continue;
            };
            if child.measured == 0 {
                (child.first_game, child.predecessors) = (game, seen);
            }
            measures.note_step(measured_depth, seen, child.measured);
            child.measured += 1;
        }
        for child in &mut children {
            if child.measured > 0 {
                let ChildVertexGameCounts { first_game, predecessors, .. } = *child;
                let followers = child.measured - 1;
                let exit = TreeExitPoint { depth: depth as u32, predecessors, followers };
                note_exit(first_game, exit);
            }
            let end = start + (child.games + child.measured) as usize;
            if child.measured > 1 && depth + 1 < deepest {
                pending.push((depth + 1, start..end));
            }
            (child.games, start) = (start as u32, end);
        }
        for (&game, &choice) in arrivals.iter().zip(choices.iter()) {
            if let Some(child) = children.get_mut(choice as usize) {
                sorted[child.games as usize] = game;
                child.games += 1;
            }
        }
    }
    Ok(())
}

impl TreeGrowthMeasures {
    /// Measures a tree's growth as its games arrive in the order of `arrivals`, and calls `note`
    /// with each game's exit point. The sorted tree shows where games part, without tokens.
    pub fn of_tree(
        tree: &PrefixTree,
        arrivals: &[u32],
        depth: usize,
        note: &mut dyn FnMut(u32, TreeExitPoint),
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        Self::of_tree_below(0, tree, arrivals, depth, note, progress)
    }

    /// Measures as [`Self::of_tree`] does, in a tree whose first `start_depth` tokens are given and
    /// not chosen. Those are no steps, and count in no depth but that of an exit point.
    pub fn of_tree_below(
        start_depth: usize,
        tree: &PrefixTree,
        arrivals: &[u32],
        depth: usize,
        note: &mut dyn FnMut(u32, TreeExitPoint),
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let arrivals = tree.sorted_indices(arrivals);
        let note = &mut |index, exit| note(tree.order[index as usize], exit);
        Self::of_sorted_arrivals(start_depth, tree, &|| arrivals.clone(), depth, note, progress)
    }

    /// Measures as [`Self::of_tree_below`] does, but names each game by its index in sorted order.
    /// `list_arrivals` is called twice, which saves keeping the list during the traversal.
    pub(super) fn of_sorted_arrivals(
        start_depth: usize,
        tree: &PrefixTree,
        list_arrivals: &dyn Fn() -> Vec<u32>,
        depth: usize,
        note: &mut dyn FnMut(u32, TreeExitPoint),
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let arrivals = list_arrivals();
        let height = tree.height().saturating_sub(start_depth);
        let mut measures = Self::new(depth.min(height), arrivals.len());
        measures.start_depth = start_depth;
        let below_start = |level: u32| level.saturating_sub(start_depth as u32);
        let mut branchings = vec![u32::MAX; arrivals.len()];
        let note_first = |index: u32, exit: TreeExitPoint| {
            if branchings[index as usize] == u32::MAX {
                branchings[index as usize] = below_start(exit.depth);
                note(index, exit);
            }
        };

        // The traversal identifies a game by its sorted index, so a subtree's games are adjacent.
        let mut children = Vec::new();
        let split = move |depth: usize, range: Range<usize>, games: &[u32], choices: &mut [u32]| {
            children.clear();
            children.reserve_exact(range.len());
            let numbered = tree.numbered_vertices(range.clone(), depth + 1);
            children.extend(numbered.map(|child| child.unwrap_or(GAME_ENDS)));
            for (choice, &index) in choices.iter_mut().zip(games) {
                *choice = children[index as usize - range.start];
            }
            children.last().filter(|&&last| last != GAME_ENDS).map_or(0, |&last| last as usize + 1)
        };
        traverse(arrivals, 0, usize::MAX, split, note_first, &mut measures, progress)?;

        let arrivals = list_arrivals();
        let branchings = Vec::from_iter(arrivals.iter().map(|&index| branchings[index as usize]));
        let mut lengths = arrivals;
        lengths.iter_mut().for_each(|it| *it = below_start(tree.lengths[*it as usize]));
        measures.note_games(&branchings, Some(&lengths));
        Ok(measures)
    }
}
