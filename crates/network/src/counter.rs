//! Counting a network: a fold over games, whose partial results add up.

use std::sync::{Mutex, PoisonError};

use moveweave_progress::{Cancelled, Progress};
use moveweave_rules::{Game, GameStore};
use rayon::prelude::*;

use crate::{Definition, Links, Network, Node, Trace};

/// Links that a thread gathers before it sorts them into the total: 32 MB.
const PAIRS_HELD: usize = 4 << 20;

/// One thread's counts. They go into a shared total, so memory grows little with the threads.
pub struct Counter {
    part: Network,
    pairs: Vec<(Node, Node)>,
    trace: Trace,
}

impl Counter {
    pub fn new(definition: Definition) -> Self {
        Self {
            part: Network::empty(definition),
            pairs: Vec::with_capacity(PAIRS_HELD),
            trace: Trace::default(),
        }
    }

    pub fn count(&mut self, game: &Game, total: &Mutex<Network>) {
        self.trace.follow_game(&self.part.definition, game);
        self.add_trace(total);
    }

    fn add_trace(&mut self, total: &Mutex<Network>) {
        if self.pairs.len() + self.trace.links.len() > PAIRS_HELD {
            self.flush(total);
        }
        self.part.games += 1;
        self.trace.counted_nodes().for_each(|node| self.part.counts[node as usize] += 1);
        self.pairs.extend(self.trace.node_links());
    }

    pub fn flush(&mut self, total: &Mutex<Network>) {
        let empty = Network::empty(self.part.definition.clone());
        let mut part = std::mem::replace(&mut self.part, empty);
        part.links = Links::from_pairs(part.counts.len(), &self.pairs);
        self.pairs.clear();
        total.lock().unwrap_or_else(PoisonError::into_inner).add(part);
    }
}

/// The network of some games of a store.
pub fn count_store(
    definition: &Definition,
    store: &GameStore,
    games: &[u32],
    progress: &Progress,
) -> Result<Network, Cancelled> {
    let total = Mutex::new(Network::empty(definition.clone()));
    games.par_chunks(games.len().div_ceil(rayon::current_num_threads()).max(256)).try_for_each(
        |games| {
            let mut counter = Counter::new(definition.clone());
            for &game in games {
                progress.check()?;
                counter.trace.follow_stored(definition, store, game);
                counter.add_trace(&total);
            }
            counter.flush(&total);
            Ok(())
        },
    )?;
    Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
}
