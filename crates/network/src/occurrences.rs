//! Finds games in which each node is played.

use moveweave_progress::{Cancelled, Progress};
use moveweave_store::Selection;
use rayon::prelude::*;

use crate::communities::MoveOccurrence;
use crate::{GameNodesAndLinks, NetworkDefinition, Node};

/// The search for one node replays this many games at first, and then as many as it has so far.
const FIRST_BATCH: usize = 24;
const LARGEST_BATCH: usize = 4096;

/// Returns each node's first occurrence in each of the last `most` games that have the node.
pub fn occurrences(
    definition: &NetworkDefinition,
    selection: &Selection,
    most: usize,
    progress: &Progress,
) -> Result<Vec<Vec<MoveOccurrence>>, Cancelled> {
    let mut by_node = vec![Vec::<MoveOccurrence>::new(); definition.catalogue().size()];
    let mut trace = GameNodesAndLinks::default();
    for &game in selection.ids().iter().rev() {
        progress.check()?;
        trace.trace_stored(definition, selection, game);
        for (&index, node) in trace.counted.iter().zip(trace.counted_nodes()) {
            let known = &mut by_node[node as usize];
            if known.len() < most && known.last().is_none_or(|last| last.game != game) {
                known.push(MoveOccurrence { game, index });
            }
        }
    }
    Ok(by_node)
}

/// Returns the list of [`occurrences`] for one node, and replays only the games that it needs.
pub fn last_occurrences(
    definition: &NetworkDefinition,
    selection: &Selection,
    node: Node,
    most: usize,
    progress: &Progress,
) -> Result<Vec<MoveOccurrence>, Cancelled> {
    let (mut found, mut left) = (Vec::new(), selection.ids());
    while found.len() < most && !left.is_empty() {
        progress.check()?;
        let size = (selection.len() - left.len()).clamp(FIRST_BATCH, LARGEST_BATCH);
        let (earlier, batch) = left.split_at(left.len().saturating_sub(size));
        left = earlier;
        let firsts = batch.par_iter().rev().map_init(GameNodesAndLinks::default, |trace, &game| {
            trace.trace_stored(definition, selection, game);
            let index = *trace.counted.iter().find(|&&it| trace.nodes[it as usize] == node)?;
            Some(MoveOccurrence { game, index })
        });
        found.par_extend(firsts.flatten());
    }
    found.truncate(most);
    Ok(found)
}
