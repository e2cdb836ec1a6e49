//! Tests of free text, and the verdicts that a shelf's shared texts let us keep.

use moveweave_rules::TextPattern;
use moveweave_rules::names::Aliases;

use crate::condition::batch::Batch;
use crate::condition::bounds::Bounds;
use crate::condition::key::TextKey;
use crate::{GameView, TagCursor, Text};

#[derive(Debug, Clone, PartialEq)]
pub struct TextTest {
    pub key: TextKey,
    value: String,
    pattern: TextPattern,
    /// For a tag, whose value may also be a range.
    range: Option<Bounds<String>>,
}

/// One test's verdict on each text of one shelf that it has met.
#[derive(Debug, Clone, Default)]
pub struct TextVerdicts {
    by_id: Vec<Option<bool>>,
    tag_place: TagCursor,
}

impl TextTest {
    pub fn parse(key: TextKey, value: &str) -> Result<Self, String> {
        let pattern = match key {
            TextKey::File => TextPattern::new(&with_slashes(value)),
            _ => TextPattern::new(value),
        };
        let is_range = matches!(key, TextKey::Tag(_)) && value.contains("..");
        let range = is_range.then(|| Bounds::parse(value, |end| Ok(end.to_lowercase())));
        Ok(Self { key, value: value.into(), pattern, range: range.transpose()? })
    }

    /// The name that it asks for, if it is a player's.
    pub fn player(&self) -> Option<&str> {
        matches!(self.key, TextKey::Player(_)).then_some(&self.value)
    }

    pub fn follow(&mut self, aliases: &Aliases) {
        if let Some(name) = self.player() {
            self.value = aliases.player(name);
            self.pattern = TextPattern::new(&self.value);
        }
    }

    #[inline]
    pub fn judge(&self, mut batch: Batch<'_, impl GameView>, verdicts: &mut TextVerdicts) {
        let TextVerdicts { by_id, tag_place } = verdicts;
        // Not through `TextKey::of`: a loop for each key is twice as fast.
        match &self.key {
            TextKey::Player(sides) => {
                for &side in *sides {
                    batch.pass_if(|game| self.verdict(game.player(side), by_id));
                }
            }
            TextKey::Event => batch.pass_if(|game| self.verdict(game.event(), by_id)),
            TextKey::File => batch.pass_if(|game| self.verdict(Some(game.file()), by_id)),
            TextKey::Tag(name) => {
                batch.pass_if(|game| self.verdict(game.tag(name, tag_place), by_id))
            }
        }
    }

    #[inline(always)]
    fn verdict(&self, text: Option<Text<'_>>, by_id: &mut Vec<Option<bool>>) -> bool {
        let Some(text) = text else { return false };
        let known = text.id().and_then(|id| *by_id.get(id.index())?);
        known.unwrap_or_else(|| self.first_verdict(text, by_id))
    }

    #[inline(never)]
    fn first_verdict(&self, text: Text<'_>, by_id: &mut Vec<Option<bool>>) -> bool {
        let verdict = self.accepts(text.value());
        if let Some(id) = text.id() {
            by_id.resize(by_id.len().max((id.index() + 1).next_power_of_two()), None);
            by_id[id.index()] = Some(verdict);
        }
        verdict
    }

    fn accepts(&self, text: &str) -> bool {
        match self.key {
            TextKey::File => self.pattern.matches(&with_slashes(text)),
            TextKey::Tag(_) => {
                let value = text.trim();
                self.pattern.matches(value)
                    || self.range.as_ref().is_some_and(|range| is_in_range(value, range))
            }
            TextKey::Player(_) | TextKey::Event => self.pattern.matches(text),
        }
    }
}

/// Windows parts folders with backslashes, also in what it stores in a corpus or a zip.
fn with_slashes(path: &str) -> String {
    path.replace('\\', "/")
}

/// Ends that are numbers compare as numbers; others, like ECO codes, as text.
fn is_in_range(value: &str, range: &Bounds<String>) -> bool {
    match [&range.low, &range.high].map(|end| end.as_deref().map(str::parse::<f64>).transpose()) {
        [Ok(low), Ok(high)] => {
            value.parse().is_ok_and(|value| Bounds { low, high }.contains(&value))
        }
        _ => range.contains(&value.to_lowercase()),
    }
}
