//! Matching of imported records to those that a corpus holds or has lost.

use std::collections::VecDeque;

use foldhash::HashMap;
use moveweave_rules::Game;

use super::fingerprint::{Fingerprint, fingerprint};
use super::fingerprint_counts::FingerprintCounts;
use super::inspect::InspectedCorpusPart;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GamePresenceInCorpus {
    New,
    /// The corpus has the record, and this many more with its fingerprint after it.
    Held(u32),
    /// The record belongs in the lost part that has this index.
    Lost(usize),
}

/// The records of a corpus that the current import has not matched yet, counting duplicates.
#[derive(Default)]
pub struct CorpusGamesNotYetSeen {
    held: FingerprintCounts,
    /// All duplicates, in order, of each record that has at least one lost duplicate. An import of
    /// the same sources meets them in that order, and so puts each back where it was.
    partly_lost: HashMap<Fingerprint, VecDeque<GamePresenceInCorpus>>,
}

impl CorpusGamesNotYetSeen {
    /// Collects the records of a corpus, taking the fingerprints out of `parts`.
    pub fn of(parts: &mut [InspectedCorpusPart]) -> Self {
        let lost =
            parts.iter().filter(|part| !part.state.is_intact()).flat_map(|part| &part.fingerprints);
        let mut partly_lost = HashMap::from_iter(lost.map(|&each| (each, VecDeque::new())));
        let held = parts.iter_mut().enumerate().map(|(index, part)| {
            let presence = if part.state.is_intact() {
                GamePresenceInCorpus::Held(0)
            } else {
                GamePresenceInCorpus::Lost(index)
            };
            let mut held = std::mem::take(&mut part.fingerprints);
            held.retain(|each| {
                partly_lost.get_mut(each).map(|it| it.push_back(presence)).is_none()
            });
            held
        });
        Self { held: FingerprintCounts::of(held.collect()), partly_lost }
    }

    pub fn has(&mut self, fingerprint: &Fingerprint) -> bool {
        self.held.contains(fingerprint)
            || self.partly_lost.get(fingerprint).is_some_and(|presences| !presences.is_empty())
    }

    /// Matches an imported record with the next unmatched record that has its fingerprint.
    pub fn claim(&mut self, game: &Game) -> GamePresenceInCorpus {
        if self.held.was_always_empty() && self.partly_lost.is_empty() {
            return GamePresenceInCorpus::New;
        }
        let fingerprint = &fingerprint(game);
        if let Some(left) = self.held.remove_one(fingerprint) {
            return GamePresenceInCorpus::Held(left);
        }
        let Some(presences) = self.partly_lost.get_mut(fingerprint) else {
            return GamePresenceInCorpus::New;
        };
        match presences.pop_front() {
            Some(GamePresenceInCorpus::Held(_)) => {
                GamePresenceInCorpus::Held(presences.len() as u32)
            }
            next => next.unwrap_or(GamePresenceInCorpus::New),
        }
    }
}
