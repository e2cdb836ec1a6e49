//! Looks up the players that the user named, and suggests similar names and other spellings.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strsim::jaro_winkler;

use super::{agree, fold, plain_words};
use crate::WildcardPattern;

const MAX_SUGGESTIONS: usize = 5;
/// The lowest similarity, in percent, of a name that is suggested. Unrelated names reach about 70.
const MIN_SIMILARITY: u32 = 78;
/// A name is not suggested if its similarity is more than this far below the best name's.
const SIMILARITY_SPREAD: u32 = 8;
/// The number of leading characters by which long names are compared.
const MAX_LETTERS: usize = 60;

/// The result of looking up a player name that the user gave, in which `*` matches any text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerLookupResult {
    pub name: String,
    pub is_found: bool,
    /// The most similar names with their game counts, best first, if the player was not found.
    pub nearest: Vec<(String, u64)>,
    /// Other spellings of the name that the user did not ask for, with the most games first.
    pub other_spellings: Vec<(String, u64)>,
}

impl PlayerLookupResult {
    /// Merges in the result of looking up the same player in other games.
    pub fn merge(&mut self, other: Self) {
        let summed = |ours: &[(String, u64)], theirs: Vec<(String, u64)>| {
            let mut counts = GamesPerPlayerName(ours.iter().cloned().collect());
            counts.merge(GamesPerPlayerName(theirs.into_iter().collect()));
            PlayerNameIndex::from(counts)
        };
        self.is_found |= other.is_found;
        let nearest = summed(&self.nearest, other.nearest);
        self.nearest = if self.is_found { Vec::new() } else { nearest.nearest(&self.name) };
        let spellings = summed(&self.other_spellings, other.other_spellings);
        self.other_spellings = by_games(spellings.0.iter());
    }
}

#[derive(Debug, Default)]
pub struct GamesPerPlayerName(HashMap<String, u64>);

impl GamesPerPlayerName {
    pub fn of<'a>(games: impl IntoIterator<Item = [Option<&'a str>; 2]>) -> Self {
        let mut counts = Self::default();
        games.into_iter().for_each(|players| counts.add(players));
        counts
    }

    pub fn add(&mut self, players: [Option<&str>; 2]) {
        for name in players.into_iter().flatten() {
            match self.0.get_mut(name) {
                Some(games) => *games += 1,
                None => _ = self.0.insert(name.into(), 1),
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(name, games)| *self.0.entry(name).or_default() += games);
    }
}

/// A searchable list of the player names in some games.
#[derive(Debug)]
pub struct PlayerNameIndex(Vec<IndexedPlayerName>);

#[derive(Debug)]
struct IndexedPlayerName {
    name: String,
    folded: String,
    games: u64,
}

/// Returns the players with their numbers of games, the most games first.
fn by_games<'a>(entries: impl Iterator<Item = &'a IndexedPlayerName>) -> Vec<(String, u64)> {
    let mut players = Vec::from_iter(entries.map(|entry| (entry.name.clone(), entry.games)));
    players.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    players
}

/// Collects distinct names, each with its number of games.
impl<S: Into<String>> FromIterator<(S, u64)> for PlayerNameIndex {
    fn from_iter<I: IntoIterator<Item = (S, u64)>>(players: I) -> Self {
        let entries = players.into_iter().map(|(name, games)| {
            let name = name.into();
            IndexedPlayerName { folded: fold(&name), name, games }
        });
        Self(entries.collect())
    }
}

impl From<GamesPerPlayerName> for PlayerNameIndex {
    fn from(counts: GamesPerPlayerName) -> Self {
        counts.0.into_iter().collect()
    }
}

impl PlayerNameIndex {
    /// Looks up each name. `A|B` counts as two names, unless a player has exactly that name.
    pub fn seek(&self, names: &[&str]) -> Vec<PlayerLookupResult> {
        let is_one = |name: &str| !name.contains('|') || self.0.iter().any(|it| it.name == name);
        let parts = names.iter().flat_map(|&name| match is_one(name) {
            true => vec![name],
            false => name.split('|').map(str::trim).collect(),
        });
        let sought: Vec<_> = parts.map(|name| (name, WildcardPattern::new(name))).collect();
        let is_asked_for = |entry: &IndexedPlayerName| {
            sought.iter().any(|(_, pattern)| pattern.matches_folded(&entry.folded))
        };

        let players = sought.iter().map(|(name, pattern)| {
            let is_found = self.0.iter().any(|entry| pattern.matches_folded(&entry.folded));
            let spellings = self.agreeing(name).filter(|entry| !is_asked_for(entry));
            PlayerLookupResult {
                name: name.to_string(),
                is_found,
                nearest: if is_found { Vec::new() } else { self.nearest(name) },
                other_spellings: by_games(spellings),
            }
        });
        players.collect()
    }

    fn agreeing(&self, name: &str) -> impl Iterator<Item = &IndexedPlayerName> {
        // Names that agree share a surname, and testing for a shared word first is much faster.
        let mut words = if name.contains('*') { Vec::new() } else { plain_words(name) };
        words.retain(|word| word.len() > 1);
        let mut letters = String::new();
        let shares_a_word = move |entry: &&IndexedPlayerName| {
            letters.clear();
            let folded = if words.is_empty() { "" } else { &entry.folded };
            letters.extend(folded.chars().filter(|c| c.is_alphanumeric()));
            words.iter().any(|word| letters.contains(word))
        };
        self.0.iter().filter(shares_a_word).filter(move |entry| agree(name, &entry.name))
    }

    fn nearest(&self, name: &str) -> Vec<(String, u64)> {
        let players = by_games(self.0.iter());
        let indices = nearest_words(name, players.iter().map(|(name, _)| name.as_str()));
        indices.into_iter().map(|index| players[index].clone()).collect()
    }
}

/// Returns the indices of the few `names` that are most similar to `sought`, best first.
pub fn nearest_words<'a>(sought: &str, names: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let sought = comparable_words(sought);
    let mut ranked: Vec<_> =
        names.map(|name| similarity(&sought, &comparable_words(name))).enumerate().collect();
    let best = ranked.iter().map(|&(_, similarity)| similarity).max().unwrap_or(0);
    let least = MIN_SIMILARITY.max(best.saturating_sub(SIMILARITY_SPREAD));
    ranked.retain(|&(_, similarity)| similarity >= least);
    ranked.sort_by_key(|&(_, similarity)| Reverse(similarity));
    ranked.into_iter().take(MAX_SUGGESTIONS).map(|(index, _)| index).collect()
}

fn comparable_words(name: &str) -> Vec<String> {
    plain_words(&name.chars().take(MAX_LETTERS).collect::<String>())
}

/// Returns the similarity of two names in percent. Each sought word is compared with its closest
/// word, so word order is ignored. The joined names are compared too, in case their spaces differ.
fn similarity(sought: &[String], name: &[String]) -> u32 {
    let mut sum = 0.0;
    let mut letters = 0.0;
    for word in sought {
        let nearest = name.iter().map(|other| word_similarity(word, other)).fold(0.0, f64::max);
        sum += nearest * word.len() as f64;
        letters += word.len() as f64;
    }
    let whole = jaro_winkler(&sought.concat(), &name.concat());
    (100.0 * whole.max(sum / letters)) as u32
}

fn word_similarity(sought: &str, other: &str) -> f64 {
    const FOR_SUBSTRING: f64 = 0.9;
    const FOR_INITIAL: f64 = 0.92;
    let least = match () {
        () if other.contains(sought) => FOR_SUBSTRING,
        () if other.len() <= 2 && sought.starts_with(other) => FOR_INITIAL,
        () => 0.0,
    };
    jaro_winkler(sought, other).max(least)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seek(sought: &str) -> Vec<PlayerLookupResult> {
        let names = [
            "Carlsen,M",
            "Karpov, Anatoly",
            "Karpov,A",
            "Karpov, Anatoly",
            "Lee Sedol",
            "Hübner, Robert",
            "Caruana,F",
        ];
        PlayerNameIndex::from(GamesPerPlayerName::of(names.map(|name| [Some(name), None])))
            .seek(&[sought])
    }

    #[test]
    fn a_slip_an_order_or_an_initial_leads_to_the_player() {
        let nearest = |sought| seek(sought)[0].nearest.first().map(|(name, _)| name.clone());
        assert_eq!(nearest("Magnus Carlsen").as_deref(), Some("Carlsen,M"));
        assert_eq!(nearest("Karpow").as_deref(), Some("Karpov, Anatoly"));
        assert_eq!(nearest("Lee Se-dol").as_deref(), Some("Lee Sedol"));
        assert_eq!(nearest("Zugzwang"), None);
        assert_eq!(nearest("hubner*"), None, "he is there");
    }

    #[test]
    fn another_spelling_is_counted_unless_it_was_asked_for() {
        assert_eq!(seek("Karpov,A")[0].other_spellings, [("Karpov, Anatoly".into(), 2)]);
        let both = seek("Karpov,A|Karpov, Anatoly");
        assert!(both.iter().all(|player| player.is_found && player.other_spellings.is_empty()));
    }
}
