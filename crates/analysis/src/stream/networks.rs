//! Counting networks while reading, with no games kept. Stored games go through the same sums.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use moveweave_formats::{NeededFields, ReadError, Record};
use moveweave_network::{Network, NetworkCounter, NetworkDefinition, NetworkTotal};
use moveweave_rules::GameKind;
use moveweave_store::{ReadCounts, Reader};

/// Of each kind that `define` gives a definition for.
pub fn count_each_kind(
    reader: &Reader,
    define: &(dyn Fn(GameKind) -> Option<NetworkDefinition> + Sync),
) -> Result<(BTreeMap<GameKind, Network>, ReadCounts), ReadError> {
    let totals = Totals::default();
    let fields = NeededFields { neighbourhoods: true, digest: true, ..NeededFields::PLAY };
    let (mut threads, tally) = reader.fold_on_each_thread(
        fields,
        |counters: &mut BTreeMap<GameKind, ThreadCounter>, records, worker| {
            for Record { game, .. } in records {
                let own = match counters.entry(game.kind) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => match define(game.kind) {
                        Some(definition) => new.insert(totals.counter(definition)),
                        None => continue,
                    },
                };
                own.counter.hands_over = worker.is_feeding;
                own.counter.count(game, &own.total);
            }
        },
    )?;

    let mut networks = BTreeMap::new();
    for (kind, total) in totals.by_kind.into_inner().unwrap_or_else(PoisonError::into_inner) {
        let counters = threads.iter_mut().filter_map(|counters| counters.remove(&kind));
        networks.insert(kind, total.finish(counters.map(|own| own.counter).collect()));
    }
    Ok((networks, tally))
}

#[derive(Default)]
struct Totals {
    by_kind: Mutex<BTreeMap<GameKind, Arc<NetworkTotal>>>,
}

/// One thread's part in counting one kind of game.
struct ThreadCounter {
    counter: NetworkCounter,
    total: Arc<NetworkTotal>,
}

impl Totals {
    fn counter(&self, definition: NetworkDefinition) -> ThreadCounter {
        let mut by_kind = self.by_kind.lock().unwrap_or_else(PoisonError::into_inner);
        let total =
            by_kind.entry(definition.kind).or_insert_with(|| NetworkTotal::new(definition).into());
        ThreadCounter { counter: total.counter(), total: total.clone() }
    }
}
