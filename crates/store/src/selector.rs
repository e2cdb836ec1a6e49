//! Drops duplicates and draws a sample, by the same code for streamed and for stored games.

use std::collections::BTreeMap;

use moveweave_formats::GameRecord;
use moveweave_rules::GameKind;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::ReadCounts;

/// The settings that decide which of the games that meet the conditions are used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct DedupAndSampling {
    pub keep_repeats: bool,
    pub sample: Option<SampleSettings>,
    /// Whether only the commonest kind of game is wanted, so that a sample is drawn from it alone.
    pub one_kind: bool,
}

impl DedupAndSampling {
    /// The settings of an analysis for which the user has chosen nothing else.
    pub const DEFAULT_OF_ANALYSES: Self =
        Self { keep_repeats: false, sample: None, one_kind: true };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SampleSettings {
    pub size: u64,
    pub seed: u64,
}

/// A game's sort key for sampling. The games with the lowest keys form the sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SamplingSortKey {
    hash: u64,
    input_order: u64,
}

/// Applies [`DedupAndSampling`] to games of any type, which must be offered in input order.
pub struct GameSelector<G> {
    choice: DedupAndSampling,
    /// The sample so far for each kind of game, or under `None` for all kinds together.
    samples: BTreeMap<Option<GameKind>, BTreeMap<SamplingSortKey, G>>,
}

impl<G> GameSelector<G> {
    pub fn new(choice: DedupAndSampling) -> Self {
        Self { choice, samples: BTreeMap::new() }
    }

    /// Returns the game if it is to be used now. A sample's games come from [`Self::finish`].
    #[inline]
    pub fn offer(
        &mut self,
        game: G,
        kind: GameKind,
        is_repeat: bool,
        counts: &mut ReadCounts,
    ) -> Option<G> {
        let of_its_kind = self.count(kind, is_repeat, counts)?;
        let Some(sample) = self.choice.sample else { return Some(game) };

        // The hash ignores unselected games, so a corpus gives the same sample as its sources.
        let drawn = [of_its_kind, kind.size().map_or(0, u64::from)].map(u64::to_le_bytes);
        let hash = xxh3_64_with_seed(drawn.as_flattened(), sample.seed);
        let best = self.samples.entry(self.choice.one_kind.then_some(kind)).or_default();
        best.insert(SamplingSortKey { hash, input_order: counts.matching }, game);
        if best.len() as u64 > sample.size {
            best.pop_last();
        }
        None
    }

    /// Counts a game, and returns the number of games of its kind so far, unless it is dropped.
    #[inline]
    fn count(&self, kind: GameKind, is_repeat: bool, counts: &mut ReadCounts) -> Option<u64> {
        counts.matching += 1;
        counts.repeats += u64::from(is_repeat);
        if is_repeat && !self.choice.keep_repeats {
            return None;
        }
        let of_its_kind = counts.kinds.entry(kind).or_default();
        *of_its_kind += 1;
        Some(*of_its_kind)
    }

    /// Returns the sample, if one was asked for, in input order.
    pub fn finish(mut self, counts: &mut ReadCounts) -> Vec<G> {
        let kind = counts.commonest_kind().filter(|_| self.choice.one_kind);
        let available = kind.map_or(counts.kinds.values().sum(), |kind| counts.kinds[&kind]);
        counts.selected = self.choice.sample.map_or(available, |sample| sample.size.min(available));

        let mut sample = Vec::from_iter(self.samples.remove(&kind).unwrap_or_default());
        sample.sort_unstable_by_key(|(key, _)| key.input_order);
        sample.into_iter().map(|(_, game)| game).collect()
    }
}

impl GameSelector<GameRecord> {
    /// Offers consecutive games, and returns those to use now. `is_repeat` takes a game's index.
    pub fn offer_all(
        &mut self,
        mut records: Vec<GameRecord>,
        is_repeat: impl Fn(usize) -> bool,
        counts: &mut ReadCounts,
    ) -> Vec<GameRecord> {
        let mut repeats = (0..records.len()).map(is_repeat);
        if self.choice.sample.is_none() {
            // Records are large, so they are filtered in place.
            records.retain(|record| {
                self.count(record.game.kind, repeats.next() == Some(true), counts).is_some()
            });
            return records;
        }
        for (record, is_repeat) in records.into_iter().zip(repeats) {
            let kind = record.game.kind;
            self.offer(record, kind, is_repeat, counts);
        }
        Vec::new()
    }
}
