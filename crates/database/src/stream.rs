//! Counting networks while reading, with no games kept. Stored games go through the same sums.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};

use moveweave_network::{Counter, Definition, Network, Total};
use moveweave_records::{ReadError, Reader, Record, Tally};
use moveweave_rules::Kind;

/// Which kind of game is the commonest shows only at the end, so each that `define` gives a
/// definition for is counted.
pub fn count_each_kind(
    reader: &Reader,
    define: impl Fn(Kind) -> Option<Definition> + Sync,
) -> Result<(BTreeMap<Kind, Network>, Tally), ReadError> {
    let totals = Totals {
        by_kind: Mutex::default(),
        feeder: (rayon::current_num_threads() > 1).then(|| thread::current().id()),
    };
    let (mut threads, tally) = reader.fold(BTreeMap::<Kind, Share>::new, |shares, records| {
        for Record { game, .. } in records {
            let share = match shares.entry(game.kind) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => match define(game.kind) {
                    Some(definition) => new.insert(totals.share(definition)),
                    None => continue,
                },
            };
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

struct Totals {
    by_kind: Mutex<BTreeMap<Kind, Arc<Total>>>,
    /// The thread that reads feeds the others, which would run dry while it sorted.
    feeder: Option<ThreadId>,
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
        let hands_over = self.feeder == Some(thread::current().id());
        Share { counter: total.counter(hands_over), total: total.clone() }
    }
}
