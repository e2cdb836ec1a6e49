//! Tests of free text, such as a player's name, with a cache of their results for stored games.

use moveweave_rules::WildcardPattern;
use moveweave_rules::names::PlayerAliases;

use crate::condition::batch::GamesWithPassFlags;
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

/// The results of one test on the texts of one store, indexed by text id.
#[derive(Debug, Clone, Default)]
pub struct TextConditionCache {
    by_id: Vec<Option<bool>>,
    tag_hint: HeaderIndexHint,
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
    pub fn mark_passing(
        &self,
        mut batch: GamesWithPassFlags<'_, impl GameView>,
        cache: &mut TextConditionCache,
    ) {
        let TextConditionCache { by_id, tag_hint } = cache;
        // A loop for each key is twice as fast as one loop that calls `TextConditionKey::of`.
        match &self.key {
            TextConditionKey::Player(sides) => {
                for &side in *sides {
                    batch.pass_if(|game| self.passes(game.player(side), by_id));
                }
            }
            TextConditionKey::Event => batch.pass_if(|game| self.passes(game.event(), by_id)),
            TextConditionKey::File => batch.pass_if(|game| self.passes(Some(game.file()), by_id)),
            TextConditionKey::Tag(name) => {
                batch.pass_if(|game| self.passes(game.tag(name, tag_hint), by_id))
            }
        }
    }

    #[inline(always)]
    fn passes(&self, text: Option<GameHeaderText<'_>>, by_id: &mut Vec<Option<bool>>) -> bool {
        let Some(text) = text else { return false };
        let known = text.id().and_then(|id| *by_id.get(id.index())?);
        known.unwrap_or_else(|| self.test_and_cache(text, by_id))
    }

    #[inline(never)]
    fn test_and_cache(&self, text: GameHeaderText<'_>, by_id: &mut Vec<Option<bool>>) -> bool {
        let passes = self.accepts(text.value());
        if let Some(id) = text.id() {
            by_id.resize(by_id.len().max((id.index() + 1).next_power_of_two()), None);
            by_id[id.index()] = Some(passes);
        }
        passes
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
