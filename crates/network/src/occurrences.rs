//! Where each node is played.

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::GameStore;

use crate::communities::Occurrence;
use crate::{Definition, Trace};

const GAMES_A_NODE: usize = 10;

/// For each node, its first occurrence in each of the last few games that have it.
pub fn occurrences(
    definition: &Definition,
    store: &GameStore,
    progress: &Progress,
) -> Result<Vec<Vec<Occurrence>>, Cancelled> {
    let mut by_node = vec![Vec::<Occurrence>::new(); definition.pattern.catalogue().size()];
    let mut trace = Trace::default();
    for game in store.all().into_iter().rev() {
        progress.check()?;
        trace.follow_stored(definition, store, game);
        for (&index, node) in trace.counted.iter().zip(trace.counted_nodes()) {
            let known = &mut by_node[node as usize];
            if known.len() < GAMES_A_NODE && known.last().is_none_or(|last| last.game != game) {
                known.push(Occurrence { game, index });
            }
        }
    }
    Ok(by_node)
}
