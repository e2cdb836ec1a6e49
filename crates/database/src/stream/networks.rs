//! Counting networks while reading, with no games kept. Stored games go through the same sums.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use moveweave_network::{Counter, Definition, Network, Total};
use moveweave_records::{Fields, ReadError, Reader, Record, Tally};
use moveweave_rules::Kind;

/// Of each kind that `define` gives a definition for.
pub fn count_each_kind(
    reader: &Reader,
    define: &(dyn Fn(Kind) -> Option<Definition> + Sync),
) -> Result<(BTreeMap<Kind, Network>, Tally), ReadError> {
    let totals = Totals::default();
    let fields = Fields { neighbourhoods: true, digest: true, ..Fields::PLAY };
    let (mut threads, tally) =
        reader.fold(fields, |counters: &mut BTreeMap<Kind, ThreadCounter>, records, worker| {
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
        })?;

    let mut networks = BTreeMap::new();
    for (kind, total) in totals.by_kind.into_inner().unwrap_or_else(PoisonError::into_inner) {
        let counters = threads.iter_mut().filter_map(|counters| counters.remove(&kind));
        networks.insert(kind, total.finish(counters.map(|own| own.counter).collect()));
    }
    Ok((networks, tally))
}

#[derive(Default)]
struct Totals {
    by_kind: Mutex<BTreeMap<Kind, Arc<Total>>>,
}

/// One thread's part in counting one kind of game.
struct ThreadCounter {
    counter: Counter,
    total: Arc<Total>,
}

impl Totals {
    fn counter(&self, definition: Definition) -> ThreadCounter {
        let mut by_kind = self.by_kind.lock().unwrap_or_else(PoisonError::into_inner);
        let total = by_kind.entry(definition.kind).or_insert_with(|| Total::new(definition).into());
        ThreadCounter { counter: total.counter(), total: total.clone() }
    }
}
