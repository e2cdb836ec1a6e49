//! Counts networks while the games are read, without keeping the games.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use moveweave_formats::{GameRecord, NeededFields, ReadError};
use moveweave_network::{Network, NetworkDefinition, NodeAndLinkCounter, SharedLinkCounts};
use moveweave_rules::GameKind;
use moveweave_store::{GameReader, ReadCounts};

/// One thread's counter for each kind of game, and the shared total that it adds to.
type CountersOfThread = BTreeMap<GameKind, (NodeAndLinkCounter, Arc<SharedLinkCounts>)>;

/// Counts a network for each kind of game for which `define` returns a definition.
pub fn count_each_kind(
    reader: &GameReader,
    define: &(dyn Fn(GameKind) -> Option<NetworkDefinition> + Sync),
) -> Result<(BTreeMap<GameKind, Network>, ReadCounts), ReadError> {
    let totals = Mutex::<BTreeMap<GameKind, Arc<SharedLinkCounts>>>::default();
    let new_counter = |definition: NetworkDefinition| {
        let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
        let total = totals
            .entry(definition.kind)
            .or_insert_with(|| SharedLinkCounts::new(definition).into());
        (total.counter(), total.clone())
    };
    let fields = NeededFields { neighbourhoods: true, digest: true, ..NeededFields::PLAY };
    let (mut threads, counts) = reader.fold_on_each_thread(
        fields,
        |counters: &mut CountersOfThread, records, worker| {
            for GameRecord { game, .. } in records {
                let (counter, total) = match counters.entry(game.kind) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => match define(game.kind) {
                        Some(definition) => new.insert(new_counter(definition)),
                        None => continue,
                    },
                };
                counter.hands_over = worker.is_feeding;
                counter.count(game, total);
            }
        },
    )?;

    let mut networks = BTreeMap::new();
    for (kind, total) in totals.into_inner().unwrap_or_else(PoisonError::into_inner) {
        let counters = threads.iter_mut().filter_map(|counters| counters.remove(&kind));
        networks.insert(kind, total.finish(counters.map(|(counter, _)| counter).collect()));
    }
    Ok((networks, counts))
}
