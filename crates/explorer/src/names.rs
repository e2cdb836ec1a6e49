//! Suggests names of players, events and openings while the user types.

use std::cmp::Reverse;
use std::sync::OnceLock;

use foldhash::HashMap;
use moveweave_rules::names::fold;
use moveweave_rules::{WildcardPattern, named_enum};
use moveweave_store::search::chess::all_openings;
use moveweave_store::{SelectedSegment, Selection};

named_enum! {
    /// A key of `--where` whose values are names.
    pub enum NameConditionKey {
        Player = "player",
        Event = "event",
        OpeningName = "opening_name",
    }
}

/// A list of names for each [`NameConditionKey`], made on first use.
#[derive(Default)]
pub struct NameSuggestions([OnceLock<Vec<AutocompleteName>>; NameConditionKey::ALL.len()]);

struct AutocompleteName {
    text: String,
    folded: String,
}

impl NameSuggestions {
    /// Returns the names that contain every word of `typed`, ignoring case and accents, the
    /// commonest first. A star stands for any text, as in a filter.
    pub fn containing(
        &self,
        selection: &Selection,
        key: NameConditionKey,
        typed: &str,
    ) -> impl Iterator<Item = &str> {
        let words: Vec<_> = typed.split([' ', ',', '*']).map(fold).collect();
        let all = self.all(selection, key);
        let fitting =
            all.iter().filter(move |name| words.iter().all(|word| name.folded.contains(word)));
        fitting.map(|name| &name.text[..])
    }

    /// Returns whether a filter with this text finds any name.
    pub fn has_whole(&self, selection: &Selection, key: NameConditionKey, text: &str) -> bool {
        let pattern = WildcardPattern::new(text);
        self.all(selection, key).iter().any(|name| pattern.matches_folded(&name.folded))
    }

    fn all(&self, selection: &Selection, key: NameConditionKey) -> &[AutocompleteName] {
        self.0[key as usize].get_or_init(|| list(selection, key))
    }
}

fn list(selection: &Selection, key: NameConditionKey) -> Vec<AutocompleteName> {
    match key {
        NameConditionKey::Player => commonest_first(selection.games_of_each_player()),
        NameConditionKey::Event => {
            let games = selection.segments().flat_map(SelectedSegment::games);
            commonest_first(counted(games.filter_map(|game| game.event_name())))
        }
        NameConditionKey::OpeningName if selection.kind().is_chess() => {
            commonest_first(counted(all_openings().iter().map(|opening| opening.name)))
        }
        NameConditionKey::OpeningName => Vec::new(),
    }
}

fn counted<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<(&'a str, u64)> {
    let mut counts = HashMap::<&str, u64>::default();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    Vec::from_iter(counts)
}

fn commonest_first(mut counted: Vec<(&str, u64)>) -> Vec<AutocompleteName> {
    counted.sort_unstable_by_key(|&(text, count)| (Reverse(count), text));
    let names = counted.into_iter().map(|(text, _)| text);
    names.map(|text| AutocompleteName { text: text.into(), folded: fold(text) }).collect()
}
