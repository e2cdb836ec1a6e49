//! Counting networks while reading, with no games kept. Stored games go through the same sums.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use moveweave_network::{Counter, Definition, Network, Total};
use moveweave_records::{ReadError, Reader, Record, Tally};
use moveweave_rules::Kind;

/// Of each kind that `define` gives a definition for.
pub fn count_each_kind(
    reader: &Reader,
    define: &(dyn Fn(Kind) -> Option<Definition> + Sync),
) -> Result<(BTreeMap<Kind, Network>, Tally), ReadError> {
    let totals = Totals::default();
    let (mut threads, tally) =
        reader.fold(|shares: &mut BTreeMap<Kind, Share>, records, worker| {
            for Record { game, .. } in records {
                let share = match shares.entry(game.kind) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => match define(game.kind) {
                        Some(definition) => new.insert(totals.share(definition)),
                        None => continue,
                    },
                };
                share.counter.hands_over = worker.is_feeding;
                share.counter.count(game, &share.total);
            }
        })?;

    let mut networks = BTreeMap::new();
    for (kind, total) in totals.by_kind.into_inner().unwrap_or_else(PoisonError::into_inner) {
        let shares = threads.iter_mut().filter_map(|shares| shares.remove(&kind));
        networks.insert(kind, total.finish(shares.map(|share| share.counter).collect()));
    }
    Ok((networks, tally))
}

#[derive(Default)]
struct Totals {
    by_kind: Mutex<BTreeMap<Kind, Arc<Total>>>,
}

/// One thread's part in counting one kind of game.
struct Share {
    counter: Counter,
    total: Arc<Total>,
}

impl Totals {
    fn share(&self, definition: Definition) -> Share {
        let mut by_kind = self.by_kind.lock().unwrap_or_else(PoisonError::into_inner);
        let total = by_kind.entry(definition.kind).or_insert_with(|| Total::new(definition).into());
        Share { counter: total.counter(), total: total.clone() }
    }
}
