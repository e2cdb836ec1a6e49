//! Counting while reading, with no games kept.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::{Arc, Mutex, PoisonError};

use moveweave_network::{Counter, Network};
use moveweave_records::{Reader, Record, Tally};
use moveweave_rules::Kind;
use rayon::prelude::*;

use super::DefinitionOptions;
use crate::Error;

/// Which kind of game is the commonest shows only at the end, so each that suits the options is counted.
pub(crate) fn count_each_kind(
    reader: &Reader,
    options: &DefinitionOptions,
) -> Result<(BTreeMap<Kind, Network>, Tally), Error> {
    type Total = Arc<Mutex<Network>>;
    let totals = Mutex::new(BTreeMap::<Kind, Total>::new());
    let count = |counters: &mut BTreeMap<Kind, (Counter, Total)>, records: &[Record]| {
        for Record { game, .. } in records {
            let (counter, total) = match counters.entry(game.kind) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let Ok(definition) = options.resolve(game.kind, reader.seed) else { continue };
                    let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
                    let total = totals
                        .entry(game.kind)
                        .or_insert_with(|| Arc::new(Network::empty(definition.clone()).into()));
                    new.insert((Counter::new(definition), total.clone()))
                }
            };
            counter.count(game, total);
        }
    };
    let (parts, tally) = reader.fold(BTreeMap::new, count)?;
    parts.into_par_iter().flatten().for_each(|(_, (mut counter, total))| counter.flush(&total));
    let totals = totals.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter();
    let networks = totals.filter_map(|(kind, total)| {
        Some((kind, Arc::into_inner(total)?.into_inner().unwrap_or_else(PoisonError::into_inner)))
    });
    Ok((networks.collect(), tally))
}
