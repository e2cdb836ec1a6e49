//! Whether the players that the user named are there, and if not, whose names are nearest.

use std::cmp::Reverse;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strsim::jaro_winkler;

use super::plain_words;
use crate::TextPattern;

const MOST_NEAREST: usize = 5;
/// In hundredths, as is every likeness. Unrelated names reach about 70.
const LEAST_LIKENESS: u32 = 78;
/// Names that are this much less alike than the nearest would only distract from it.
const LIKENESS_SPREAD: u32 = 8;
/// Longer words are compared by their starts.
const MOST_LETTERS: usize = 60;

/// A name that the user gave, in any case and with `*` for any text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SoughtPlayer {
    pub name: String,
    pub is_found: bool,
    /// With their games. It is empty for a player who was found.
    nearest: Vec<(String, u64)>,
}

impl SoughtPlayer {
    /// The nearest first.
    pub fn nearest(&self) -> impl Iterator<Item = &str> {
        self.nearest.iter().map(|(name, _)| name.as_str())
    }

    /// Adds what the search for the same player in other games found.
    pub fn merge(&mut self, other: Self) {
        self.is_found |= other.is_found;
        let mut games = HashMap::default();
        for (name, more) in std::mem::take(&mut self.nearest).into_iter().chain(other.nearest) {
            *games.entry(name).or_default() += more;
        }
        self.choose_nearest(&games);
    }

    fn choose_nearest(&mut self, games: &HashMap<String, u64>) {
        if self.is_found {
            return;
        }
        let sought = comparable_words(&self.name);
        let mut ranked: Vec<_> = games
            .iter()
            .map(|(name, &games)| (likeness(&sought, &comparable_words(name)), games, name))
            .collect();

        let best = ranked.iter().map(|&(likeness, ..)| likeness).max().unwrap_or(0);
        let least = LEAST_LIKENESS.max(best.saturating_sub(LIKENESS_SPREAD));
        ranked.retain(|&(likeness, ..)| likeness >= least);
        ranked.sort_unstable_by_key(|&(likeness, games, name)| (Reverse((likeness, games)), name));
        ranked.truncate(MOST_NEAREST);
        self.nearest = ranked.into_iter().map(|(_, games, name)| (name.clone(), games)).collect();
    }
}

/// Hears the names of games' players until every sought one has answered.
#[derive(Debug, Default)]
pub struct RollCall {
    sought: Vec<(SoughtPlayer, TextPattern)>,
    games: HashMap<String, u64>,
}

impl RollCall {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let sought = names.into_iter().map(|name| {
            let player = SoughtPlayer { name: name.into(), is_found: false, nearest: Vec::new() };
            (player, TextPattern::new(name))
        });
        Self { sought: sought.collect(), games: HashMap::default() }
    }

    /// The whole call, over the players of some games.
    pub fn among<'a>(
        mut self,
        games: impl IntoIterator<Item = [Option<&'a str>; 2]>,
    ) -> Vec<SoughtPlayer> {
        for players in games {
            if self.is_over() {
                break;
            }
            self.hear(players);
        }
        self.finish()
    }

    pub fn is_over(&self) -> bool {
        self.sought.iter().all(|(player, _)| player.is_found)
    }

    pub fn hear(&mut self, players: [Option<&str>; 2]) {
        for name in players.into_iter().flatten() {
            if let Some(games) = self.games.get_mut(name) {
                *games += 1;
                continue;
            }
            self.games.insert(name.into(), 1);
            for (player, pattern) in &mut self.sought {
                player.is_found |= pattern.matches(name);
            }
        }
    }

    pub fn finish(self) -> Vec<SoughtPlayer> {
        let mut players: Vec<_> = self.sought.into_iter().map(|(player, _)| player).collect();
        players.iter_mut().for_each(|player| player.choose_nearest(&self.games));
        players
    }
}

fn comparable_words(name: &str) -> Vec<String> {
    plain_words(&name.chars().take(MOST_LETTERS).collect::<String>())
}

/// Each sought word is held against the nearest of the name's, so that their order is free. The
/// whole is compared too, for names whose spaces differ.
fn likeness(sought: &[String], name: &[String]) -> u32 {
    let mut sum = 0.0;
    let mut letters = 0.0;
    for word in sought {
        let nearest = name.iter().map(|other| word_likeness(word, other)).fold(0.0, f64::max);
        sum += nearest * word.len() as f64;
        letters += word.len() as f64;
    }
    let whole = jaro_winkler(&sought.concat(), &name.concat());
    (100.0 * whole.max(sum / letters)) as u32
}

fn word_likeness(sought: &str, other: &str) -> f64 {
    const OF_A_PART: f64 = 0.9;
    const OF_AN_INITIAL: f64 = 0.92;
    let least = match () {
        () if other.contains(sought) => OF_A_PART,
        () if other.len() <= 2 && sought.starts_with(other) => OF_AN_INITIAL,
        () => 0.0,
    };
    jaro_winkler(sought, other).max(least)
}

#[test]
fn a_slip_an_order_or_an_initial_leads_to_the_player() {
    let names = ["Carlsen,M", "Karpov, Anatoly", "Lee Sedol", "Hübner, Robert", "Caruana,F"];
    let nearest = |sought| {
        let [player] = &RollCall::new([sought]).among(names.map(|name| [Some(name), None]))[..]
        else {
            panic!("one was sought")
        };
        player.nearest().next().map(String::from)
    };
    assert_eq!(nearest("Magnus Carlsen").as_deref(), Some("Carlsen,M"));
    assert_eq!(nearest("Karpow").as_deref(), Some("Karpov, Anatoly"));
    assert_eq!(nearest("Lee Se-dol").as_deref(), Some("Lee Sedol"));
    assert_eq!(nearest("hubner*").as_deref(), Some("Hübner, Robert"));
    assert_eq!(nearest("Zugzwang"), None);
    assert_eq!(nearest("carlsen*"), None, "he is there");
}
