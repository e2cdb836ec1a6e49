//! Growing a tree a vertex at a time.
//!
//! What happens at a vertex depends only on the order of its own arrivals. So each vertex splits
//! its arrivals among its children, and a game that is alone needs no more work.

use std::ops::Range;

use moveweave_progress::{Cancelled, Progress};

use super::GrowthMeasures;

/// The child of a game that ends at the vertex.
pub const ENDS: u32 = u32::MAX;

/// Where a game left the tree that the games before it had made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FirstNewVertex {
    /// How many tokens it shared with an earlier game. All of them, if it brought nothing new.
    pub depth: u32,
    /// The earlier games that had reached that vertex.
    pub predecessors: u32,
    /// The later games that took the same new step.
    pub followers: u32,
}

pub struct Walk {
    /// In their order of arrival.
    pub games: Vec<u32>,
    /// Games before this one shape the tree and are not measured.
    pub first_measured: u32,
    /// No vertex this deep is split.
    pub deepest: usize,
}

/// What a vertex knows of one child.
#[derive(Clone, Copy, Default)]
struct Child {
    /// Its unmeasured games; later, where its next arrival goes.
    games: u32,
    measured: u32,
    pioneer: u32,
    predecessors: u32,
}

impl Walk {
    /// `novelty` hears of each game that is the first on a step. It hears first of the shallowest.
    ///
    /// `split` is given a depth, a vertex's places and its games in order of arrival. It writes
    /// each one's child, numbering the children from 0, and returns how many there are. Places are
    /// those of a sorted tree: first the games that end at a vertex, and then each child's.
    pub fn run(
        self,
        mut split: impl FnMut(usize, Range<usize>, &[u32], &mut [u32]) -> usize,
        mut novelty: impl FnMut(u32, FirstNewVertex),
        measures: &mut GrowthMeasures,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        // A depth's arrivals lie in one buffer and its children's in the other, at the same places.
        let games = self.games.len();
        let mut buffers = [self.games, vec![0; games]];
        let mut choices = vec![0; games];
        let mut children = Vec::new();
        let mut pending = vec![(0, 0..games)];
        while let Some((depth, places)) = pending.pop() {
            if places.len() > 1000 {
                progress.check()?;
            }
            let [even, odd] = &mut buffers;
            let (arrivals, sorted) = if depth % 2 == 0 {
                (&even[places.clone()], odd)
            } else {
                (&odd[places.clone()], even)
            };
            let choices = &mut choices[..arrivals.len()];
            children.clear();
            children.resize(split(depth, places.clone(), arrivals, choices), Child::default());
            let unmeasured = if self.first_measured == 0 {
                0
            } else {
                arrivals.partition_point(|&game| game < self.first_measured)
            };
            choices[..unmeasured].iter().for_each(|&choice| children[choice as usize].games += 1);
            let mut start = places.start;
            measures.note_vertex(depth, arrivals.len() - unmeasured);
            for (seen, (&game, &choice)) in
                (0..).zip(arrivals[unmeasured..].iter().zip(&choices[unmeasured..]))
            {
                let Some(child) = children.get_mut(choice as usize) else {
                    measures.note_ending(depth, seen);
                    start += 1;
                    continue;
                };
                if child.measured == 0 {
                    (child.pioneer, child.predecessors) = (game, seen);
                }
                measures.note_step(depth, seen, child.measured);
                child.measured += 1;
            }
            for child in &mut children {
                if child.measured > 0 {
                    novelty(
                        child.pioneer,
                        FirstNewVertex {
                            depth: depth as u32,
                            predecessors: child.predecessors,
                            followers: child.measured - 1,
                        },
                    );
                }
                let end = start + (child.games + child.measured) as usize;
                if child.measured > 1 && depth + 1 < self.deepest {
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
}
