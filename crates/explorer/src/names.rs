//! Suggests names of players, events and openings while the user types.

use std::cmp::Reverse;
use std::sync::OnceLock;

use foldhash::HashMap;
use moveweave_rules::named_enum;
use moveweave_store::Selection;
use moveweave_store::search::chess::all_openings;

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
    lower_case: String,
}

impl NameSuggestions {
    /// Returns the names that contain every word of `typed`, ignoring case, the commonest first. A
    /// star stands for any text, as in a filter.
    pub fn containing(
        &self,
        selection: &Selection,
        key: NameConditionKey,
        typed: &str,
    ) -> impl Iterator<Item = &str> {
        let words: Vec<_> = typed.split([' ', ',', '*']).map(str::to_lowercase).collect();
        let all = self.0[key as usize].get_or_init(|| list(selection, key));
        let fitting =
            all.iter().filter(move |name| words.iter().all(|word| name.lower_case.contains(word)));
        fitting.map(|name| &name.text[..])
    }
}

fn list(selection: &Selection, key: NameConditionKey) -> Vec<AutocompleteName> {
    match key {
        NameConditionKey::Player => {
            commonest_first(selection.iter().flat_map(|game| game.players()).flatten())
        }
        NameConditionKey::Event => {
            commonest_first(selection.iter().filter_map(|game| game.event_name()))
        }
        NameConditionKey::OpeningName if selection.kind().is_chess() => {
            commonest_first(all_openings().iter().map(|opening| opening.name))
        }
        NameConditionKey::OpeningName => Vec::new(),
    }
}

fn commonest_first<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<AutocompleteName> {
    let mut counts = HashMap::<&str, u32>::default();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);

    let mut counted = Vec::from_iter(counts);
    counted.sort_unstable_by_key(|&(text, count)| (Reverse(count), text));
    let names = counted.into_iter().map(|(text, _)| text);
    names
        .map(|text| AutocompleteName { text: text.into(), lower_case: text.to_lowercase() })
        .collect()
}
