//! Tests of free text, such as a player's name, with a cache of their results for stored games.

use moveweave_rules::WildcardPattern;
use moveweave_rules::names::PlayerAliases;

use crate::columns::TextColumn;
use crate::condition::batch::GameBatch;
use crate::condition::key::TextConditionKey;
use crate::condition::range::ValueRange;
use crate::{GameHeaderText, GameView, HeaderIndexHint};

#[derive(Debug, Clone, PartialEq)]
pub struct TextCondition {
    pub key: TextConditionKey,
    value: String,
    pattern: WildcardPattern,
    /// The range that the value gives, if the key is a tag and the value contains `..`.
    range: Option<ValueRange<String>>,
}

#[derive(Debug, Clone, Default)]
pub struct TextConditionCache {
    results: ResultsByText,
    tag_hint: HeaderIndexHint,
}

/// The results of one test on the texts of one column: a store's players, or a segment's texts.
#[derive(Debug, Clone, Default)]
struct ResultsByText {
    column_address: usize,
    by_number: Vec<Option<bool>>,
}

impl TextCondition {
    pub fn parse(key: TextConditionKey, value: &str) -> Result<Self, String> {
        let pattern = match key {
            TextConditionKey::File => WildcardPattern::new(&with_slashes(value)),
            _ => WildcardPattern::new(value),
        };
        let is_range = matches!(key, TextConditionKey::Tag(_)) && value.contains("..");
        let range = is_range.then(|| ValueRange::parse(value, |end| Ok(end.to_lowercase())));
        Ok(Self { key, value: value.into(), pattern, range: range.transpose()? })
    }

    /// Returns the name that the test asks for, if its key is a player.
    pub fn player(&self) -> Option<&str> {
        matches!(self.key, TextConditionKey::Player(_)).then_some(&self.value)
    }

    pub fn follow(&mut self, aliases: &PlayerAliases) {
        if let Some(name) = self.player() {
            self.value = aliases.player(name);
            self.pattern = WildcardPattern::new(&self.value);
        }
    }

    #[inline]
    pub fn mark_passing(&self, batch: &mut impl GameBatch, cache: &mut TextConditionCache) {
        let TextConditionCache { results, tag_hint } = cache;
        // A loop for each key is twice as fast as one loop that calls `TextConditionKey::of`.
        match &self.key {
            TextConditionKey::Player(sides) => {
                for &side in *sides {
                    batch.pass_if(|game| self.passes(game.player(side), results));
                }
            }
            TextConditionKey::Event => batch.pass_if(|game| self.passes(game.event(), results)),
            TextConditionKey::File => batch.pass_if(|game| self.passes(Some(game.file()), results)),
            TextConditionKey::Tag(name) => {
                batch.pass_if(|game| self.passes(game.tag(name, tag_hint), results))
            }
        }
    }

    #[inline(always)]
    fn passes(&self, text: Option<GameHeaderText<'_>>, results: &mut ResultsByText) -> bool {
        match text {
            None => false,
            Some(GameHeaderText::Plain(text)) => self.accepts(text),
            Some(GameHeaderText::Stored { texts, number }) => {
                let is_cached = results.column_address == std::ptr::from_ref(texts).addr();
                let known = is_cached.then(|| results.by_number[number]).flatten();
                known.unwrap_or_else(|| self.test_and_cache(texts, number, results))
            }
        }
    }

    #[inline(never)]
    fn test_and_cache(
        &self,
        texts: &TextColumn,
        number: usize,
        results: &mut ResultsByText,
    ) -> bool {
        let column_address = std::ptr::from_ref(texts).addr();
        if results.column_address != column_address {
            *results = ResultsByText { column_address, by_number: vec![None; texts.len()] };
        }
        *results.by_number[number].insert(self.accepts(texts.get(number)))
    }

    fn accepts(&self, text: &str) -> bool {
        match self.key {
            TextConditionKey::File => self.pattern.matches(&with_slashes(text)),
            TextConditionKey::Tag(_) => {
                let value = text.trim();
                self.pattern.matches(value)
                    || self.range.as_ref().is_some_and(|range| is_in_range(value, range))
            }
            TextConditionKey::Player(_) | TextConditionKey::Event => self.pattern.matches(text),
        }
    }
}

/// Replaces the backslashes that Windows puts in paths, even in a corpus or a zip file.
fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

/// Compares a value with a range: as numbers if the ends are numbers, and otherwise as text.
fn is_in_range(value: &str, range: &ValueRange<String>) -> bool {
    match [&range.low, &range.high].map(|end| end.as_deref().map(str::parse::<f64>).transpose()) {
        [Ok(low), Ok(high)] => {
            value.parse().is_ok_and(|value| ValueRange { low, high }.contains(&value))
        }
        _ => range.contains(&value.to_lowercase()),
    }
}
