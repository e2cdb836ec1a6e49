//! What follows the conditions, on a stream and on a shelf alike: repeats, then the sample.

use std::collections::BTreeMap;

use moveweave_rules::Kind;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::repeats::SeenGames;
use crate::{RepeatKey, Tally};

/// Which of the games that meet the conditions are used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Choice {
    pub keep_repeats: bool,
    pub sample: Option<Sample>,
    /// Whether only the commonest kind of game is wanted, so that a sample is drawn from it alone.
    pub one_kind: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sample {
    pub size: u64,
    pub seed: u64,
}

/// A game's claim to a place in a sample. The lowest win.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket {
    luck: u64,
    place_in_input: u64,
}

/// Is offered the games in input order, as values of any type, and counts what becomes of them.
pub struct Chooser<G> {
    choice: Choice,
    seen: SeenGames,
    /// The best games so far: of each kind, or under `None` of all.
    samples: BTreeMap<Option<Kind>, BTreeMap<Ticket, G>>,
}

impl<G> Chooser<G> {
    /// Games with the `earlier` keys are repeats from the start.
    pub fn new(choice: Choice, earlier: &[RepeatKey]) -> Self {
        let mut seen = SeenGames::default();
        seen.are_repeats(earlier);
        Self { choice, seen, samples: BTreeMap::new() }
    }

    /// For each of the games that are offered next, whether it is a repeat.
    pub fn are_repeats(&mut self, keys: impl Iterator<Item = RepeatKey>) -> Vec<bool> {
        self.seen.are_repeats(&Vec::from_iter(keys))
    }

    /// Gives the game back if it is to be used now. Those of a sample come from [`Self::finish`].
    #[inline]
    pub fn offer(&mut self, game: G, kind: Kind, is_repeat: bool, tally: &mut Tally) -> Option<G> {
        tally.matching += 1;
        tally.repeats += u64::from(is_repeat);
        if is_repeat && !self.choice.keep_repeats {
            return None;
        }

        let of_its_kind = tally.kinds.entry(kind).or_default();
        *of_its_kind += 1;
        let Some(sample) = self.choice.sample else { return Some(game) };

        // Luck ignores games that were not selected, so a corpus gives the sample of its sources.
        let drawn = [*of_its_kind, kind.size().map_or(0, u64::from)].map(u64::to_le_bytes);
        let luck = xxh3_64_with_seed(drawn.as_flattened(), sample.seed);
        let best = self.samples.entry(self.choice.one_kind.then_some(kind)).or_default();
        best.insert(Ticket { luck, place_in_input: tally.matching }, game);
        if best.len() as u64 > sample.size {
            best.pop_last();
        }
        None
    }

    /// The distinct games so far.
    pub fn keys(&self) -> Vec<RepeatKey> {
        self.seen.keys().collect()
    }

    /// The sample, if one was asked for, in input order.
    pub fn finish(mut self, tally: &mut Tally) -> Vec<G> {
        let kind = tally.commonest_kind().filter(|_| self.choice.one_kind);
        let available = kind.map_or(tally.kinds.values().sum(), |kind| tally.kinds[&kind]);
        tally.selected = self.choice.sample.map_or(available, |sample| sample.size.min(available));

        let mut sample = Vec::from_iter(self.samples.remove(&kind).unwrap_or_default());
        sample.sort_unstable_by_key(|(ticket, _)| ticket.place_in_input);
        sample.into_iter().map(|(_, game)| game).collect()
    }
}
