//! Which of an import's records the corpus has, has lost, or never had.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::fingerprint::Fingerprint;
use super::survey::Surveyed;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    New,
    Held,
    /// It belongs in the lost part of this index.
    Lost(usize),
}

/// The copies of each record in a corpus that an import has not met yet.
#[derive(Default)]
pub struct Copies {
    held: HashMap<Fingerprint, u32>,
    /// For a record of which some copy is lost, all copies in order. An import of the same sources
    /// meets them in that order, and so puts each back where it was.
    partly_lost: HashMap<Fingerprint, VecDeque<Claim>>,
}

impl Copies {
    /// Takes the fingerprints out of `parts`.
    pub fn of(parts: &mut [Surveyed]) -> Self {
        let lost =
            parts.iter().filter(|part| !part.state.is_sound()).flat_map(|part| &part.fingerprints);
        let mut copies = Self {
            partly_lost: lost.map(|&each| (each, VecDeque::new())).collect(),
            ..Self::default()
        };
        for (index, part) in parts.iter_mut().enumerate() {
            let claim = if part.state.is_sound() { Claim::Held } else { Claim::Lost(index) };
            for fingerprint in std::mem::take(&mut part.fingerprints) {
                match copies.partly_lost.get_mut(&fingerprint) {
                    Some(claims) => claims.push_back(claim),
                    None => *copies.held.entry(fingerprint).or_default() += 1,
                }
            }
        }
        copies
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty() && self.partly_lost.is_empty()
    }

    pub fn has(&self, fingerprint: &Fingerprint) -> bool {
        self.held.get(fingerprint).is_some_and(|&left| left > 0)
            || self.partly_lost.get(fingerprint).is_some_and(|claims| !claims.is_empty())
    }

    /// Matches a record with the next copy of it.
    pub fn claim(&mut self, fingerprint: &Fingerprint) -> Claim {
        if let Some(left @ 1..) = self.held.get_mut(fingerprint) {
            *left -= 1;
            return Claim::Held;
        }
        self.partly_lost.get_mut(fingerprint).and_then(VecDeque::pop_front).unwrap_or(Claim::New)
    }
}
