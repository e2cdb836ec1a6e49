//! Counting while reading, with no games kept.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use moveweave_network::{Counter, Network, Total};
use moveweave_records::{Reader, Record, Tally};
use moveweave_rules::Kind;

use super::DefinitionOptions;
use crate::Error;

/// Which kind of game is the commonest shows only at the end, so each that suits the options is counted.
pub(crate) fn count_each_kind(
    reader: &Reader,
    options: &DefinitionOptions,
    seed: u64,
) -> Result<(BTreeMap<Kind, Network>, Tally), Error> {
    let totals = Mutex::new(BTreeMap::<Kind, Arc<Total>>::new());
    // The thread that reads feeds the others, which would run dry while it sorted.
    let feeder = (rayon::current_num_threads() > 1).then(|| thread::current().id());
    let count = |counters: &mut BTreeMap<Kind, (Counter, Arc<Total>)>, records: &[Record]| {
        for Record { game, .. } in records {
            let (counter, total) = match counters.entry(game.kind) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let Ok(definition) = options.resolve(game.kind, seed) else { continue };
                    let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
                    let total =
                        totals.entry(game.kind).or_insert_with(|| Total::new(definition).into());
                    new.insert((
                        total.counter(feeder == Some(thread::current().id())),
                        total.clone(),
                    ))
                }
            };
            counter.count(game, total);
        }
    };
    let (mut parts, tally) = reader.fold(BTreeMap::new, count)?;
    let finish = |(kind, total): (Kind, Arc<Total>)| {
        let counters = parts.iter_mut().filter_map(|part| Some(part.remove(&kind)?.0));
        (kind, total.finish(counters.collect()))
    };
    let totals = totals.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok((totals.into_iter().map(finish).collect(), tally))
}
