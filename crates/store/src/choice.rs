//! What follows the conditions, on a stream and on a shelf alike: repeats, then the sample.

use std::collections::BTreeMap;

use moveweave_formats::Record;
use moveweave_rules::GameKind;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::ReadCounts;

/// Which of the games that meet the conditions are used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SelectionPlan {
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
pub struct GameChooser<G> {
    choice: SelectionPlan,
    /// The best games so far: of each kind, or under `None` of all.
    samples: BTreeMap<Option<GameKind>, BTreeMap<Ticket, G>>,
}

impl<G> GameChooser<G> {
    pub fn new(choice: SelectionPlan) -> Self {
        Self { choice, samples: BTreeMap::new() }
    }

    /// Gives the game back if it is to be used now. Those of a sample come from [`Self::finish`].
    #[inline]
    pub fn offer(
        &mut self,
        game: G,
        kind: GameKind,
        is_repeat: bool,
        tally: &mut ReadCounts,
    ) -> Option<G> {
        let of_its_kind = self.count(kind, is_repeat, tally)?;
        let Some(sample) = self.choice.sample else { return Some(game) };

        // Luck ignores games that were not selected, so a corpus gives the sample of its sources.
        let drawn = [of_its_kind, kind.size().map_or(0, u64::from)].map(u64::to_le_bytes);
        let luck = xxh3_64_with_seed(drawn.as_flattened(), sample.seed);
        let best = self.samples.entry(self.choice.one_kind.then_some(kind)).or_default();
        best.insert(Ticket { luck, place_in_input: tally.matching }, game);
        if best.len() as u64 > sample.size {
            best.pop_last();
        }
        None
    }

    /// Counts a game. Unless it is dropped, returns how many of its kind there now are.
    #[inline]
    fn count(&self, kind: GameKind, is_repeat: bool, tally: &mut ReadCounts) -> Option<u64> {
        tally.matching += 1;
        tally.repeats += u64::from(is_repeat);
        if is_repeat && !self.choice.keep_repeats {
            return None;
        }
        let of_its_kind = tally.kinds.entry(kind).or_default();
        *of_its_kind += 1;
        Some(*of_its_kind)
    }

    /// The sample, if one was asked for, in input order.
    pub fn finish(mut self, tally: &mut ReadCounts) -> Vec<G> {
        let kind = tally.commonest_kind().filter(|_| self.choice.one_kind);
        let available = kind.map_or(tally.kinds.values().sum(), |kind| tally.kinds[&kind]);
        tally.selected = self.choice.sample.map_or(available, |sample| sample.size.min(available));

        let mut sample = Vec::from_iter(self.samples.remove(&kind).unwrap_or_default());
        sample.sort_unstable_by_key(|(ticket, _)| ticket.place_in_input);
        sample.into_iter().map(|(_, game)| game).collect()
    }
}

impl GameChooser<Record> {
    /// Offers consecutive games, and returns those to use now. `is_repeat` takes a place among
    /// them.
    pub fn offer_all(
        &mut self,
        mut records: Vec<Record>,
        is_repeat: impl Fn(usize) -> bool,
        tally: &mut ReadCounts,
    ) -> Vec<Record> {
        let mut repeats = (0..records.len()).map(is_repeat);
        if self.choice.sample.is_none() {
            // Records are large, so those that stay are not moved.
            records.retain(|record| {
                self.count(record.game.kind, repeats.next() == Some(true), tally).is_some()
            });
            return records;
        }
        for (record, is_repeat) in records.into_iter().zip(repeats) {
            let kind = record.game.kind;
            self.offer(record, kind, is_repeat, tally);
        }
        Vec::new()
    }
}
